"""`minijudge power`: how many speakers and sets a design needs."""

import json
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import click

from analysis.stats.curves import EFFECT_SIZES, RUNS_HELP, WANTED_POWER, Curve, CurvePoint
from experiments.design.document import Factor
from experiments.design.lists import ListPlan
from experiments.limits import MOST_CONDITIONS, MOST_FACTORS
from experiments.tasks import TASKS, Task, YesNo
from experiments.tasks.distributions import ALL, DISTRIBUTIONS, Distribution

from .statistics import as_json, compiling_notice

SIMULATED_TASKS = [name for name, task in TASKS.items() if task.can_be_simulated]
SIZE = click.IntRange(1, 5000)
FACTOR_NAMES = ["F", "G", "H"]
IMAGE_KINDS: dict[str, Literal["svg", "pdf", "png"]] = {".svg": "svg", ".pdf": "pdf", ".png": "png"}
# The speakers and sets that a curve is drawn around.
USUAL_SIZE = (24, 8)
USUAL_SIZE_WITH_ONE_SET_EACH = (5, 5)


@dataclass(frozen=True)
class PowerOptions:
    task: str
    design: list[int]  # how many levels each factor has
    distribution: str
    between_speakers: tuple[str, ...]
    between_sets: tuple[str, ...]
    speakers: tuple[int, ...]
    sets: tuple[int, ...]
    effect: float
    pilot: Path | None
    factors: tuple[str, ...]
    contrast: str | None
    scale_points: int
    runs: int | None
    seed: int
    figure: Path | None
    as_json: bool


def _levels(_context: click.Context, _parameter: click.Parameter, design: str) -> list[int]:
    parts = design.lower().replace("×", "x").split("x")
    if len(parts) > MOST_FACTORS or not all(part.isdecimal() and 2 <= int(part) <= MOST_CONDITIONS for part in parts):
        raise click.BadParameter(f"give the levels of up to {MOST_FACTORS} factors, as in 2 or 2x3.")
    return [int(part) for part in parts]


def _effect(_context: click.Context, _parameter: click.Parameter, effect: str) -> float:
    if effect not in EFFECT_SIZES and not re.fullmatch(r"\d?\.?\d+", effect):
        raise click.BadParameter("give small, medium, large, or a value of Cohen's d such as 0.5.")
    return EFFECT_SIZES.get(effect) or float(effect)


@click.command(context_settings={"show_default": True})
@click.option("--task", type=click.Choice(SIMULATED_TASKS), default=YesNo.name)
@click.option(
    "--design", default="2", callback=_levels, help="The levels of each factor, as in 2x2. They are F, G and H."
)
@click.option("--distribution", type=click.Choice(list(DISTRIBUTIONS)), default=ALL.name)
@click.option("--between-speakers", multiple=True, type=click.Choice(FACTOR_NAMES), help="A factor that varies so.")
@click.option("--between-sets", multiple=True, type=click.Choice(FACTOR_NAMES), help="A factor that varies so.")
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
def power(**given: Any) -> None:
    """Simulate a design, to see how many speakers and sets it needs."""
    import msgspec

    from analysis.planning.pilot_files import read_pilot
    from analysis.planning.power import PowerStudy
    from analysis.stats.study import Study
    from analysis.words.plans import curve_table, power_sentences

    options = PowerOptions(**given)
    distribution = DISTRIBUTIONS[options.distribution]
    task = distribution.task or TASKS[options.task]
    plan = _plan(options, distribution, task)
    if options.figure and options.figure.suffix not in IMAGE_KINDS:
        raise click.UsageError("The figure's name must end in .svg, .pdf or .png.")
    effect: float | Study = options.effect
    if options.pilot:
        effect = read_pilot(options.pilot, task.name, options.factors, options.contrast)

    study = PowerStudy(plan, task.name, [], effect, options.scale_points, options.seed)
    planned = USUAL_SIZE_WITH_ONE_SET_EACH if distribution.one_set_each else USUAL_SIZE
    curve = study.usual_curve(planned, options.speakers, options.sets, options.runs)
    _fill(curve, study.runner())

    if options.figure:
        _draw(curve, options.figure)
    if options.as_json:
        click.echo(json.dumps(msgspec.to_builtins(curve), indent=2))
    else:
        click.echo("\n".join([*power_sentences(curve), "", curve_table(curve).as_text()]))


def _plan(options: PowerOptions, distribution: Distribution, task: type[Task]) -> ListPlan:
    factors = []
    for name, level_count in zip(FACTOR_NAMES, options.design, strict=False):
        levels = [str(level) for level in range(level_count)]
        factors.append(Factor(name, levels, name in options.between_speakers, name in options.between_sets))
    plan = ListPlan(factors, distribution.name, task.compares)

    most_conditions = 2 if distribution.one_set_each else MOST_CONDITIONS
    if len(plan.conditions) > most_conditions or (task.compares and options.design[0] != 2):
        raise click.UsageError(
            f"A design has at most {MOST_CONDITIONS} conditions, SNAP has 2, and a choice is between 2."
        )
    can_vary = factors[1:] if task.compares else factors
    absent = {*options.between_speakers, *options.between_sets} - {factor.name for factor in can_vary}
    if absent:
        raise click.UsageError(f"{min(absent)} is not a factor of this design that can vary between speakers or sets.")
    return plan


def _fill(curve: Curve, run: Callable[[CurvePoint], bool]) -> None:
    with compiling_notice(), click.progressbar(length=100, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        while curve.progress < 1:
            curve.advance(run, seconds=0.5)
            bar.update(int(100 * curve.progress) - bar.pos)


def _draw(curve: Curve, path: Path) -> None:
    from analysis.exports.images import as_image
    from analysis.plots.figures import curve_figure

    image = as_image(curve_figure(curve, WANTED_POWER).svg, IMAGE_KINDS[path.suffix])
    try:
        path.write_bytes(image)
    except OSError as error:
        raise click.UsageError(f"Can't write {path}: {error.strerror}.") from None
