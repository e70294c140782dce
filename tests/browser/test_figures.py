from xml.etree import ElementTree

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from analysis.plots.axes import Axis
from analysis.plots.charts import Point, histograms_chart, ranked_chart, rows_chart, scatter_chart
from analysis.plots.conditions import conditions_figure
from analysis.plots.options import FigureOptions
from analysis.stats.results import Interval

from ..analysis.made_up_results import contrast_of, scatter_of
from ..server import finished_analysis
from ..studies import GAP, THAT, design, noisy

LABELS = {
    "short": "ab",
    "English": "a wh-island with a long and unhelpful name",
    "capitals": "WWW_MMM_EMBEDDED_QUESTION",
    "Russian": "подлежащее в придаточном предложении",
    "Chinese": "从句主语位置的提取与复杂名词短语",
    "Arabic": "استخراج الفاعل من الجملة الفرعية",
    "Hindi": "आश्रित उपवाक्य से कर्ता का निष्कर्षण",
    "Tamil": "துணைவாக்கியத்திலிருந்து எழுவாய்",
    "Thai": "การย้ายประธานออกจากอนุประโยค",
    "Burmese": "ဝါကျခွဲမှကတ္တားကိုထုတ်ယူခြင်း",
    "endless": "unbroken" * 40,
}
# The labels that leave the figure, or touch another label or a line of the grid. A label's box is its type's height.
COLLISIONS = """(svg) => {
  const size = Number(svg.getAttribute("font-size"));
  const labels = [...svg.querySelectorAll("text")].map((text) => {
    const { x, width } = text.getBBox();
    return { name: text.textContent, x, width, y: text.y.baseVal[0].value - 0.8 * size, height: size };
  });
  const grids = [...svg.querySelectorAll(".stroke-rule")].map((grid) => grid.getBBox());
  const touch = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  const { width, height } = svg.viewBox.baseVal;
  const leaves = (a) => a.x < 0 || a.y < 0 || a.x + a.width > width || a.y + a.height > height;
  const collides = (label) => [...labels, ...grids].some((other) => other !== label && touch(label, other));
  return labels.filter((label) => leaves(label) || collides(label)).map((label) => label.name);
}"""


def charts_labelled(text):
    names = [f"{text}{number}" for number in range(3)]
    contrast = contrast_of(dict.fromkeys(names, names[:2]))
    points = [Point(name, Interval(number, -1, 3), highlighted=True) for number, name in enumerate(names)]
    axis = Axis(-12_000, 12_000, text)
    return [
        conditions_figure(contrast).chart,
        conditions_figure(contrast, FigureOptions(show="distribution")).chart,
        rows_chart("", points, axis, 0),
        ranked_chart("", points, text, axis, 0),
        histograms_chart("", {name: [1] * 10 for name in names}, ["1,000"] * 10, text),
        scatter_chart("", scatter_of(names, 5), apart=True),
        scatter_chart("", scatter_of(names, 5), apart=False),
    ]


@pytest.mark.parametrize("width", [50, 85, 175])
def test_no_label_overprints_another_or_the_grid(browser, width):
    svgs = [chart.svg(FigureOptions(width=width)) for text in LABELS.values() for chart in charts_labelled(text)]
    with browser.new_page() as page:
        page.set_content("".join(svgs))
        assert page.locator("svg").evaluate_all(f"(all) => all.flatMap({COLLISIONS})") == []


def test_a_figure_follows_the_choices_and_so_do_its_files(researcher, site):
    study = site.survey(design(participants=4, sets=2, factors=[THAT, GAP], task="likert"))
    study.take(noisy("likert"), 4)
    finished_analysis(study)
    page = researcher
    page.goto(f"/experiments/{study.id}/results/")
    page.get_by_role("link", name="Adjust the figure: By condition").click()
    page.wait_for_url("**/figures/1/conditions/")
    figure = page.locator("#figure svg")

    page.get_by_label("On the axis").select_option("Gap")
    expect(page.get_by_label("In colour")).to_have_value(THAT["name"])
    expect(figure).to_contain_text(f"{THAT['name']}: ")
    page.get_by_label("In panels").select_option("Gap")
    expect(page.get_by_label("On the axis")).to_have_value(THAT["name"])
    expect(figure).to_contain_text("Gap: object")

    page.get_by_label("The distribution of ratings").check()
    page.get_by_label("Greyscale").check()
    page.get_by_label("Width").select_option("Another width")
    page.get_by_label("Millimetres").fill("9")
    expect(page.get_by_role("alert")).to_contain_text("from 50 to 300")
    page.get_by_label("Millimetres").fill("110")
    expect(figure).to_have_attribute("width", "110mm")
    assert figure.bounding_box()["width"] == pytest.approx(110 / 25.4 * 96, abs=1)

    page.reload()
    expect(page.get_by_label("Millimetres")).to_have_value("110")
    expect(page.get_by_label("Greyscale")).to_be_checked()
    expect(page.get_by_label("In panels")).to_have_value("Gap")
    assert not Axe().run(page).response["violations"]
    with page.expect_download() as download:
        page.get_by_role("link", name="SVG").click()
    svg = ElementTree.parse(download.value.path()).getroot()
    assert svg.get("width") == "110mm"
    assert {"Share of the ratings", "Gap: object"} <= set(svg.itertext())
