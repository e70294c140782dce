"""`minijudge power`: how many speakers and sets a design needs."""

import json
import re
import sys
from pathlib import Path
from typing import Any

import click

from analysis.stats.curves import EFFECT_SIZES, RUNS_HELP
from experiments.design.lists import FactorPlan, ListPlan
from experiments.limits import MOST_CONDITIONS, MOST_FACTORS
from experiments.tasks import TASKS

from .statistics import as_json, compiling_notice

SIZE = click.IntRange(1, 5000)


def _levels(_context: Any, _parameter: Any, design: str) -> list[int]:
    parts = design.lower().replace("×", "x").split("x")
    if len(parts) > MOST_FACTORS or not all(part.isdecimal() and 2 <= int(part) <= MOST_CONDITIONS for part in parts):
        raise click.BadParameter(f"give the levels of up to {MOST_FACTORS} factors, as in 2 or 2x3.")
    return [int(part) for part in parts]


def _effect(_context: Any, _parameter: Any, effect: Any) -> float:
    if effect not in EFFECT_SIZES and not re.fullmatch(r"\d?\.?\d+", effect):
        raise click.BadParameter("give small, medium, large, or a value of Cohen's d such as 0.5.")
    return EFFECT_SIZES.get(effect) or float(effect)


@click.command(context_settings={"show_default": True})
@click.option("--task", type=click.Choice(list(TASKS)), default="yes-no")
@click.option(
    "--design", default="2", callback=_levels, help="The levels of each factor, as in 2x2. They are F, G and H."
)
@click.option("--distribution", type=click.Choice(["all", "latin-square", "between", "snap"]), default="all")
@click.option("--between-speakers", multiple=True, type=click.Choice(list("FGH")), help="A factor that varies so.")
@click.option("--between-sets", multiple=True, type=click.Choice(list("FGH")), help="A factor that varies so.")
@click.option("--speakers", multiple=True, type=SIZE, help="Repeat it for a curve. The default is 6 to 48, or to 96.")
@click.option("--sets", multiple=True, type=SIZE, help="Repeat it for several curves. The default is 8 and 16.")
@click.option("--effect", default="medium", callback=_effect, help="small, medium, large, or a value of Cohen's d.")
@click.option("--pilot", type=click.Path(path_type=Path), help="A judgments CSV to take the effect and variances from.")
@click.option("--factor", "factors", multiple=True, help="The pilot's column for each factor, in order.")
@click.option("--contrast", help="Which of the pilot's contrasts to use, if it has several.")
@click.option("--scale-points", type=click.IntRange(2, 11), default=7)
@click.option("--runs", type=click.IntRange(1, 100_000), help=RUNS_HELP)
@click.option("--seed", type=click.IntRange(0), default=1)
@click.option(
    "--figure", type=click.Path(dir_okay=False, path_type=Path), help="Draw the curve to an svg, pdf or png file."
)
@as_json
def power(**options: Any) -> None:
    """Simulate a design, to see how many speakers and sets it needs."""
    import msgspec

    from analysis.planning.pilot_files import read_pilot
    from analysis.planning.power import PowerStudy
    from analysis.words.plans import curve_table, power_sentences

    snap, figure = options["distribution"] == "snap", options["figure"]
    task: Any = "forced-choice" if snap else options["task"]
    factors = [
        FactorPlan(
            name, list(map(str, range(levels))), name in options["between_speakers"], name in options["between_sets"]
        )
        for name, levels in zip("FGH", options["design"], strict=False)
    ]
    plan = ListPlan(factors, options["distribution"], task == "forced-choice")
    if len(plan.conditions) > (2 if snap else MOST_CONDITIONS) or (plan.compares and options["design"][0] != 2):
        raise click.UsageError(
            f"A design has at most {MOST_CONDITIONS} conditions, SNAP has 2, and a choice is between 2."
        )
    if absent := {*options["between_speakers"], *options["between_sets"]} - {
        one.name for one in factors[plan.compares :]
    }:
        raise click.UsageError(f"{min(absent)} is not a factor of this design that can vary between speakers or sets.")
    if figure and figure.suffix not in (".svg", ".pdf", ".png"):
        raise click.UsageError("The figure's name must end in .svg, .pdf or .png.")
    effect = (
        read_pilot(options["pilot"], task, options["factors"], options["contrast"])
        if options["pilot"]
        else options["effect"]
    )
    study = PowerStudy(plan, task, [], effect, options["scale_points"], options["seed"])
    curve = study.usual_curve((5, 5) if snap else (24, 8), options["speakers"], options["sets"], options["runs"])

    run = study.runner()
    with compiling_notice(), click.progressbar(length=100, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        while curve.progress < 1:
            curve.advance(run, 0.5)
            bar.update(int(100 * curve.progress) - bar.pos)
    if figure:
        _draw(curve, figure)
    if options["as_json"]:
        return click.echo(json.dumps(msgspec.to_builtins(curve), indent=2))
    click.echo("\n".join([*power_sentences(curve), "", curve_table(curve).as_text()]))


def _draw(curve: Any, path: Path) -> None:
    from analysis.exports.images import as_image
    from analysis.plots.figures import curve_figure
    from analysis.stats.curves import WANTED_POWER

    kind: Any = path.suffix[1:]
    try:
        path.write_bytes(as_image(curve_figure(curve, WANTED_POWER).svg, kind))
    except OSError as error:
        raise click.UsageError(f"Can't write {path}: {error.strerror}.") from None
