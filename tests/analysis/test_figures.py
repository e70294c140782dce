import io
import re
from dataclasses import replace
from datetime import date
from itertools import product
from xml.etree import ElementTree

import pytest
from PIL import Image

from analysis.exports.documents import Findings, make_file
from analysis.models import Analysis
from analysis.plots.conditions import conditions_figure
from analysis.plots.labels import text_width, wrapped
from analysis.plots.options import FigureOptions, OptionError, read_options
from analysis.plots.scatters import scatter_figures
from analysis.stats.results import Result
from analysis.stats.scales import AnswerScale
from analysis.words.names import END_ISOLATE, ISOLATE, named

from ..studies import GAP, THAT, noisy
from .made_up_results import contrast_of, result_with, scatter_of

CROSSED = {"That": ["absent", "present"], "Gap": ["object", "subject"], "Verb": ["think", "say"]}


def drawn(figure, **options):
    return ElementTree.fromstring(figure.with_options(FigureOptions(**options)).svg)


def texts(svg):
    return [element.text for element in svg.findall("{*}text")]


def tips(svg):
    return [element.text for element in svg.findall(".//{*}title")]


def test_three_factors_get_panels_unasked():
    labels = texts(drawn(conditions_figure(contrast_of(CROSSED))))
    assert labels.count("absent") == 2
    assert labels.index("Verb: say") < labels.index("That") < labels.index("Gap: object")


@pytest.mark.parametrize("roles", [{"axis": "Verb", "colour": "That"}, {"colour": "That", "panels": "Gap"}])
def test_moving_factors_draws_what_a_design_in_that_order_would(roles):
    contrast = contrast_of(CROSSED)
    that, gap, verb = contrast.factors
    conditions = [replace(one, levels=[one.levels[2], *one.levels[:2]]) for one in contrast.conditions]
    reordered = replace(contrast, factors=[verb, that, gap], conditions=conditions)
    for show in ("means", "distribution"):
        moved = conditions_figure(contrast).with_options(FigureOptions(show=show, **roles))
        assert moved.svg == conditions_figure(reordered, FigureOptions(show=show)).svg
        assert moved.svg != conditions_figure(contrast, FigureOptions(show=show)).svg


def test_a_bar_is_divided_by_the_share_of_each_rating():
    contrast = contrast_of({"Gap": ["object"]})
    contrast.conditions[0].counts[:] = [1, 0, 0, 3, 0, 0, 4]
    svg = drawn(conditions_figure(contrast), show="distribution")
    assert tips(svg) == ["1: 12%", "4: 38%", "7: 50%"]
    lowest, middle, highest = (float(box.get("width")) for box in svg.findall("{*}rect")[:3])
    assert (middle / lowest, highest / lowest) == pytest.approx((3, 4), rel=0.01)


@pytest.mark.parametrize(
    ("scale", "bins", "first", "last"),
    [
        (AnswerScale("slider", (0, 100)), 10, "0 to 10", "90 to 100"),
        (AnswerScale("likert", (0, 20)), 21, "0 to 1", "20"),
        (AnswerScale("likert", (-3, 3)), 7, "−3", "3"),
    ],
)
def test_the_legend_names_the_ratings_that_were_counted(scale, bins, first, last):
    contrast = replace(contrast_of({"Gap": ["object"]}), answer_scale=scale)
    contrast.conditions[0].counts[:] = [1] * bins
    names = [tip.partition(":")[0] for tip in tips(drawn(conditions_figure(contrast), show="distribution"))]
    assert (names[0], names[-1]) == (first, last)


def test_greyscale_has_no_colour_and_tells_lines_apart_by_their_dashes():
    figure = conditions_figure(contrast_of({"Gap": ["object", "subject"], "Verb": list("abcdef")}))
    for show in figure.views:
        svg = figure.with_options(FigureOptions(greyscale=True, show=show)).svg
        assert all(red == green == blue for red, green, blue in re.findall(r'"#(..)(..)(..)"', svg))
    assert (
        len({path.get("stroke-dasharray") for path in drawn(figure, greyscale=True).findall("{*}path")} - {None}) == 6
    )


@pytest.mark.parametrize(("width", "millimetres"), [("one-column", 85), ("two-columns", 175), ("60mm", 60)])
def test_files_have_the_width_asked_for_and_type_of_eight_points(width, millimetres):
    findings = Findings("Study", date.today(), result_with([contrast_of(CROSSED)]), "")
    svg, pdf, png = (
        make_file(findings, f"figure-1-conditions.{kind}", read_options({"width": width}))
        for kind in ("svg", "pdf", "png")
    )
    root = ElementTree.fromstring(svg)
    points = millimetres / 25.4 * 72
    assert root.get("width") == f"{millimetres}mm"
    assert float(root.get("font-size")) * points / float(root.get("viewBox").split()[2]) == pytest.approx(8, abs=0.01)
    assert float(re.search(rb"/MediaBox ?\[0 0 ([\d.]+)", pdf)[1]) == pytest.approx(points, abs=0.05)
    image = Image.open(io.BytesIO(png))
    assert image.info["dpi"][0] == pytest.approx(600, abs=0.1)
    assert image.width == pytest.approx(millimetres / 25.4 * 600, abs=1)


def test_a_factor_with_many_levels_goes_on_the_axis_and_never_in_colour():
    figure = conditions_figure(contrast_of({"Gap": ["object"], "Verb": list("abcdefghijklm")}))
    assert figure.options.axis == "Verb"
    with pytest.raises(OptionError, match="too many for colour"):
        drawn(figure, colour="Verb")


def test_lines_break_between_letters_and_keep_their_direction():
    accented = wrapped("e\u0301" * 30, 60)
    assert "".join(accented.lines) == "e\u0301" * 30
    assert all(line.startswith("e") and text_width(line) <= 60 for line in accented.lines)
    arabic = wrapped(named("جملة عربية طويلة جدا"), 70).lines
    assert len(arabic) > 1
    assert all(line.startswith(ISOLATE) and line.endswith(END_ISOLATE) for line in arabic)
    assert wrapped("word " * 100, 60).lines[-1].endswith("…")


def test_markup_and_control_characters_stay_text():
    figure = conditions_figure(contrast_of({"Gap": ["<b>&\x07x", "#panic()"]}))
    assert {"<b>& x", "#panic()"} <= set(texts(drawn(figure)))


def test_a_scatter_of_many_points_stays_small_and_keeps_its_outlier():
    scatter = scatter_of(["young"], 50_000)
    scatter.series[0].x.append(40)
    scatter.series[0].y.append(4)
    (figure,) = scatter_figures(result_with([], [scatter]))
    assert len(figure.svg) < 120_000
    assert max(int(x) for x in re.findall(r"M(\d+),\d+h0", figure.svg)) > 360
    assert "one spot" in figure.caption


@pytest.mark.parametrize(("points", "show"), list(product([0, 1, 20], ["together", "apart"])))
def test_a_scatter_draws_each_point_and_names_each_series(points, show):
    (figure,) = scatter_figures(result_with([], [scatter_of(["young", "old"], points)]))
    svg = drawn(figure, show=show)
    assert {"young", "old", "Age", "Rating"} <= set(texts(svg))
    clouds = [path.get("d") for path in svg.findall("{*}path[@opacity='0.55']")]
    assert [cloud.count("M") for cloud in clouds] == [points, points]


@pytest.fixture
def study(survey, results):
    study = survey(participants=4, sets=2, factors=[THAT, GAP], task="likert")
    study.take(noisy("likert"), 4)
    results(study)
    study.job = study.researcher.post(f"{study.url}analyses/").json()["id"]
    return study


def test_the_api_takes_options_and_names_what_is_wrong_with_them(study):
    files = f"analyses/{study.job}/"
    svg = ElementTree.fromstring(study.download(f"{files}figure-1-conditions.svg?panels=Gap&width=one-column"))
    assert svg.get("width") == "85mm"
    assert texts(svg).count(THAT["levels"][0]) == 2
    refusals = {
        "conditions.svg?axis=Verb": "not “Verb”",
        "conditions.pdf?axis=Gap&colour=Gap": "only one of",
        f"conditions.svg?colour=Gap&panels={THAT['name']}": "left for the axis",
        "conditions.png?width=9000": "from 50 to 300",
        "conditions.svg?width=nan": "from 50 to 300",
        "conditions.svg?greyscale=maybe": "1 or 0",
        "conditions.svg?color=Gap": "The options are axis, colour",
        "conditions.svg?show=violin": "means or distribution",
        "speakers.svg?axis=Gap": "no factors to arrange",
        "speakers.svg?show=means": "Leave out the option show",
    }
    for name, cause in refusals.items():
        response = study.researcher.get(f"{study.url}{files}figure-1-{name}")
        assert response.status_code == 400
        assert cause in response.json()["detail"]
    page = f"/experiments/{study.id}/results/{study.job}/figures/1/"
    assert "from 50 to 300" in study.researcher.get(f"{page}conditions/?width=1").text
    assert study.researcher.get(f"{page}nothing/").status_code == 404


def test_scatters_are_on_the_page_and_in_the_report(study):
    job = Analysis.objects.get(pk=study.job)
    job.result = replace(Result.from_json(job.result), scatters=[scatter_of(["<young>", "old"], 5)]).to_json()
    job.save()
    page = study.researcher.get(f"/experiments/{study.id}/results/").text
    for html in (page, study.download(f"analyses/{study.job}/report.html").decode()):
        assert "Rating by Age" in html
        assert "&lt;young&gt;" in html
    assert "figure-0-scatter-1.pdf" in page
    assert study.download(f"analyses/{study.job}/figure-0-scatter-1.pdf?show=apart").startswith(b"%PDF")
