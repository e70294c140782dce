"""From a table of judgments to a result."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from experiments.tasks import YesNo

from .answer_kinds import analyse_portion
from .baselines import baselines, filler_rows
from .comparisons import holm
from .covariate_scatters import scatters_of
from .exact import claims_test
from .inputs import Claim, DataError, task_named
from .items import describe_items
from .layout import Layout
from .placing import design_of, judgments_in, placed
from .portions import Portion, portions_of, portions_of_flat_list
from .results import USUAL_SMALLEST_EFFECT, ClaimCount, ContrastDesign, ContrastResult, Result, StudyFactor
from .scales import AnswerScale
from .scatter import Scatter
from .scoring import observed_range, scored
from .table import claims_in, refuse_pooling, standard_table

ProgressCallback = Callable[[float], None]  # is given the share of the work that is done


def analyze(
    data: pd.DataFrame,
    *,
    response: str,
    participant: str,
    set: str | None = None,
    factors: Sequence[str] = (),
    task: str = YesNo.name,
    order: str | None = None,
    contrast: str | None = None,
    choice: StudyFactor | None = None,
    smallest_effect: float = USUAL_SMALLEST_EFFECT,
    snap: bool = False,
    progress: ProgressCallback | None = None,
) -> Result:
    """Analyse a table with a row for each judgment. The keywords name its columns.

    Rows with a blank factor or contrast are fillers: they take part in z-scores and in no contrast. In forced choice
    the response is 1 where the predicted sentence was chosen, and the factors are those that vary between pairs;
    `choice` can name the two options, the predicted one first. `smallest_effect` is in log odds.
    `snap` marks a SNAP study in which some pair was judged more than once.
    """
    if not 0 < smallest_effect < np.inf:
        raise DataError("The smallest effect of interest must be a number above zero.")
    if isinstance(factors, str):
        factors = [factors]
    refuse_pooling(data, [*factors, contrast or ""])
    labels = {"participant": participant, "set": set, "contrast": contrast}
    table = standard_table(data, task, response, labels, factors, order)
    if not contrast:
        table["contrast"] = table["contrast"].cat.rename_categories([" × ".join(factors) or response])
    claims = [replace(claim, choice=choice) for claim in claims_in(table, factors, task, snap)]
    answer_range = observed_range(table["response"], task_named(task))
    result = analyse_claims(table, claims, task, answer_range, smallest_effect, progress)
    return replace(result, range_is_stated=False)


def analyse_claims(
    table: pd.DataFrame,
    claims: list[Claim],
    task: str,
    answer_range: Sequence[float],
    smallest_effect: float,
    progress: ProgressCallback | None = None,
    layout: Layout | None = None,
) -> Result:
    """The table has participant, set, contrast, response, perhaps order, and each claim's columns.

    With a layout it has what a survey adds: see analysis/judgments/frame.py.
    """
    low, high = answer_range
    layout = layout or Layout.of_one_part(AnswerScale(task, (low, high)), [claim.name for claim in claims])
    table = scored(table, layout)
    positions = table.groupby("contrast", observed=True).indices
    portions: list[Portion] = []
    for claim in claims:
        rows = placed(table.take(positions.get(claim.name, [])), claim)
        portions += portions_of(claim, rows, layout)
    portions += portions_of_flat_list(table, layout)

    contrasts: list[ContrastResult] = []
    scatters: list[Scatter] = []

    def report(share_of_portion: float) -> None:
        if progress:
            progress((len(contrasts) + share_of_portion) / len(portions))

    fillers = filler_rows(table, layout)
    for portion in portions:
        analysed = analyse_portion(portion, smallest_effect, report)
        contrasts.append(replace(analysed, baselines=baselines(fillers, portion.rows, layout, portion.answer_scale)))
        scatters += scatters_of(portion, contrasts[-1], is_named=len(portions) > 1)
        report(0)
    contrasts, tally = _across_contrasts(contrasts)
    items, item_lists, item_scatters = describe_items(table, claims, layout)
    plotted = {scatter.x_title for scatter in scatters}
    scatters += [scatter for scatter in item_scatters if scatter.x_title not in plotted]
    if progress:  # A flat list may have had no portion to report on.
        progress(1)
    return Result(
        task=task,
        contrasts=contrasts,
        participants=table["participant"].nunique(),
        answer_range=[low, high],
        smallest_effect=smallest_effect,
        tally=tally,
        designs=designs_of(table, claims, layout),
        items=items,
        item_lists=item_lists,
        scatters=scatters,
    )


def designs_of(table: pd.DataFrame, claims: list[Claim], layout: Layout) -> list[ContrastDesign]:
    """The table is scored. A file's flat list has no design."""
    positions = table.groupby("contrast", observed=True).indices
    designs = []
    for claim in claims:
        part = next((one for one in layout.parts if claim.name in one.contrasts), layout.parts[0])
        task = part.answer_scale.task_class
        if claim.factors or task.compares:
            rows = placed(table.take(positions.get(claim.name, [])), claim)
            designs.append(design_of(claim, judgments_in(rows, claim, task)))
    return designs


def _across_contrasts(contrasts: list[ContrastResult]) -> tuple[list[ContrastResult], ClaimCount | None]:
    """Holm's correction and a count, over the predictions. With none, over each contrast's main effect."""
    mains = {index: one.main_effect for index, one in enumerate(contrasts) if not one.snap and not one.untested}
    predictions = {index: main for index, main in mains.items() if contrasts[index].has_prediction}
    claims = predictions or mains
    if len(claims) < 2 or not any(claims.values()):
        return contrasts, None
    adjusted = list(contrasts)
    p_values = [main.p if main else None for main in claims.values()]
    for index, p in zip(claims, holm(p_values), strict=True):
        effects = [replace(effect, p_holm=p) if effect.main else effect for effect in contrasts[index].effects]
        adjusted[index] = replace(contrasts[index], effects=effects)
    wanted = "as-predicted" if predictions else "reliable"
    supported = sum(main is not None and main.verdict == wanted for main in claims.values())
    return adjusted, ClaimCount(len(claims), supported, claims_test(supported, len(claims)), bool(predictions))
