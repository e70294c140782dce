"""A figure as PDF or PNG. Typst sets the labels, as it shapes every script and finds a font for each."""

import json
from typing import Literal, cast
from xml.etree import ElementTree

import typst

from ..plots.canvas import FONT_SIZE

ImageKind = Literal["svg", "pdf", "png"]
DOTS_PER_POINT = 4
SHARE_LEFT_OF_ANCHOR = {"start": 0, "middle": 0.5, "end": 1}
# Labels arrive as data, so nothing in them is ever read as Typst's markup.
_PAGE = b"""
#let plot = json(bytes(sys.inputs.plot))
#set page(width: plot.width * 1pt, height: plot.height * 1pt, margin: 0pt, fill: white)
#set text(font: ("Helvetica", "Arial", "Liberation Sans", "Noto Sans"), size: plot.size * 0.95pt)
#set text(top-edge: "baseline", bottom-edge: "baseline")
#place(image(bytes(plot.shapes), format: "svg", width: 100%))
#for item in plot.labels {
  let body = text(fill: rgb(item.fill), item.text)
  context place(dx: item.x * 1pt - measure(body).width * item.shift, dy: item.y * 1pt, box(width: 200%, body))
}
"""


def as_image(svg: str, kind: ImageKind) -> bytes:
    if kind == "svg":
        return svg.encode()
    root = ElementTree.fromstring(svg)
    labels = root.findall("{*}text")
    for label in labels:
        root.remove(label)
    plot = {
        "width": float(root.attrib["width"]),
        "height": float(root.attrib["height"]),
        "size": FONT_SIZE,
        "labels": [_described(label) for label in labels],
        "shapes": ElementTree.tostring(root, "unicode"),
    }
    image = typst.compile(_PAGE, format=kind, ppi=72 * DOTS_PER_POINT, sys_inputs={"plot": json.dumps(plot)})
    return cast(bytes, image)  # Several pages would give a list.


def _described(label: ElementTree.Element) -> dict[str, str | float]:
    return {
        "text": label.text or "",
        "fill": label.attrib["fill"],
        "shift": SHARE_LEFT_OF_ANCHOR[label.attrib["text-anchor"]],
        "x": float(label.attrib["x"]),
        "y": float(label.attrib["y"]),
    }
