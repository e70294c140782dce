"""A figure as PDF or PNG. Typst sets the labels, as it shapes every script and finds a font for each."""

import io
import json
from typing import Literal, cast
from xml.etree import ElementTree

import typst
from PIL import Image

from ..plots.canvas import PRINTED_TYPE_POINTS
from ..plots.labels import FONT_SIZE, text_width

ImageKind = Literal["svg", "pdf", "png"]
DOTS_PER_INCH = 288
PRINTED_DOTS_PER_INCH = 600
SHARE_LEFT_OF_ANCHOR = {"start": 0, "middle": 0.5, "end": 1}
# Labels arrive as data, so nothing in them is ever read as Typst's markup.
_PAGE = b"""
#let plot = json(bytes(sys.inputs.plot))
#let unit = plot.unit * 1pt
#set page(width: plot.width * unit, height: plot.height * unit, margin: 0pt, fill: white)
#set text(font: ("Helvetica", "Arial", "Liberation Sans", "Noto Sans"), size: plot.size * unit)
#set text(top-edge: "baseline", bottom-edge: "baseline")
#place(image(bytes(plot.shapes), format: "svg", width: 100%))
#for item in plot.labels {
  let body = text(fill: rgb(item.fill), item.text)
  context {
    // A font that is wider than the layout allowed for is set smaller.
    let natural = measure(body).width
    let width = calc.min(natural, item.room * unit)
    let fitted = if width < natural { text(size: width / natural * 1em, body) } else { body }
    place(dx: item.x * unit - width * item.shift, dy: item.y * unit, box(width: 200%, fitted))
  }
}
"""


def as_image(svg: str, kind: ImageKind) -> bytes:
    if kind == "svg":
        return svg.encode()
    root = ElementTree.fromstring(svg)
    labels = root.findall("{*}text")
    for label in labels:
        root.remove(label)
    _, _, width, height = map(float, root.attrib["viewBox"].split())
    is_for_print = root.attrib["width"].endswith("mm")
    plot = {
        "unit": PRINTED_TYPE_POINTS / FONT_SIZE if is_for_print else 1,  # in points
        "width": width,
        "height": height,
        "size": FONT_SIZE,
        "labels": [_described(label) for label in labels],
        "shapes": ElementTree.tostring(root, "unicode"),
    }
    resolution = PRINTED_DOTS_PER_INCH if is_for_print else DOTS_PER_INCH
    pages = typst.compile(_PAGE, format=kind, ppi=resolution, sys_inputs={"plot": json.dumps(plot)})
    image = cast(bytes, pages)  # Several would give a list.
    return _with_resolution(image, resolution) if kind == "png" and is_for_print else image


def _with_resolution(png: bytes, dots_per_inch: int) -> bytes:
    """A word processor then places it at its true width, and a journal's checks can read it."""
    stamped = io.BytesIO()
    Image.open(io.BytesIO(png)).convert("RGB").save(stamped, "png", dpi=(dots_per_inch, dots_per_inch))
    return stamped.getvalue()


def _described(label: ElementTree.Element) -> dict[str, str | float]:
    return {
        "text": label.text or "",
        "room": text_width(label.text or "") + 2,
        "fill": label.attrib["fill"],
        "shift": SHARE_LEFT_OF_ANCHOR[label.attrib["text-anchor"]],
        "x": float(label.attrib["x"]),
        "y": float(label.attrib["y"]),
    }
