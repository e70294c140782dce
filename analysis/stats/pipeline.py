"""From a table of judgments to a result."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from experiments.tasks import Task, YesNo

from .comparisons import holm
from .contrast import Judgments, analyse_contrast
from .exact import claims_test
from .inputs import Claim, DataError, task_named
from .results import USUAL_SMALLEST_EFFECT, ClaimCount, ContrastResult, Exposure, Result, StudyFactor
from .study import Study, z_scores
from .table import claims_in, standard_table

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
    labels = {"participant": participant, "set": set, "contrast": contrast}
    table = standard_table(data, task, response, labels, factors, order)
    if not contrast:
        table["contrast"] = table["contrast"].cat.rename_categories([" × ".join(factors) or response])
    claims = [replace(claim, choice=choice) for claim in claims_in(table, factors, task, snap)]
    answer_range = observed_range(table["response"], task_named(task))
    result = analyse_claims(table, claims, task, answer_range, smallest_effect, progress)
    return replace(result, range_is_stated=False)


def observed_range(answers: pd.Series, task: type[Task]) -> list[float]:
    """One that is wide enough to plot the answers in. The scale's own ends may have gone unused."""
    if task.is_binary():
        return [0.0, 1.0]
    low = float(answers.min())
    high = float(answers.max())
    if task.measurement == "points":
        return [low, high]
    round_end = next((end for end in (1, 10, 100) if high <= end), high)
    return [min(low, 0), round_end]


def analyse_claims(
    table: pd.DataFrame,
    claims: list[Claim],
    task: str,
    answer_range: list[float],
    smallest_effect: float,
    progress: ProgressCallback | None = None,
) -> Result:
    """The table has participant, set, contrast, response, perhaps order, and each claim's columns."""
    contrasts: list[ContrastResult] = []

    def report(share_of_contrast: float) -> None:
        if progress:
            progress((len(contrasts) + share_of_contrast) / len(claims))

    for claim, judgments in zip(claims, judgments_for(table, claims, task), strict=True):
        contrasts.append(analyse_contrast(claim, judgments, answer_range, smallest_effect, report))
        report(0)
    contrasts, tally = _across_contrasts(contrasts)
    return Result(task, contrasts, table["participant"].nunique(), answer_range, smallest_effect, tally)


def judgments_for(table: pd.DataFrame, claims: list[Claim], task: str) -> list[Judgments]:
    task_class = task_named(task)
    if not task_class.is_binary() and len(table):
        table = table.assign(z_score=_z_scores(table))
    rows = table.groupby("contrast", observed=True).indices
    return [_judgments(table.take(rows.get(claim.name, [])), claim, task_class) for claim in claims]


def _z_scores(table: pd.DataFrame) -> np.ndarray:
    counted = table["response"].notna()
    if "order" in table:  # A sentence that serves two contrasts has two rows, but was judged once.
        trial = ["participant", "order", "response"]
        repeats_another_contrast = table.duplicated(trial) & ~table.duplicated([*trial, "contrast"])
        counted &= ~(repeats_another_contrast & table["order"].notna())
    speaker = pd.factorize(table["participant"])[0]
    return z_scores(speaker, table["response"].fillna(0).to_numpy(float), counted.to_numpy())


def _judgments(rows: pd.DataFrame, claim: Claim, task: type[Task]) -> Judgments:
    condition = np.zeros(len(rows), int)
    placed = rows["set"].notna().to_numpy()  # whether a row has a set, and a level of every factor
    for factor, column in zip(claim.factors, claim.columns, strict=True):
        level = pd.Index(factor.levels).get_indexer(rows[column])
        condition = condition * len(factor.levels) + level
        placed = placed & (level >= 0)
    exposure = _exposure(rows[placed].assign(condition=condition[placed]))

    answered = placed & rows["response"].notna().to_numpy()
    rows = rows[answered]
    speaker, speaker_labels = pd.factorize(rows["participant"], sort=True)
    set_number, set_labels = pd.factorize(rows["set"], sort=True)
    study = Study(task, claim.factors, speaker, set_number, condition[answered], rows["response"].to_numpy(float))
    if "z_score" in rows and len(rows):
        study = study.standardised(rows["z_score"].to_numpy())
    return Judgments(
        study=study,
        speakers=[str(label) for label in speaker_labels],
        sets=[str(label) for label in set_labels],
        order=_order(rows),
        missing=int(placed.sum() - answered.sum()),
        exposure=exposure,
    )


def _order(rows: pd.DataFrame) -> np.ndarray | None:
    """Each row's place in its survey. None unless every row has one."""
    if "order" not in rows:
        return None
    order = rows["order"].to_numpy(float)
    return order if np.isfinite(order).all() else None


def _exposure(rows: pd.DataFrame) -> Exposure | None:
    """The rows include those that were shown and left unanswered."""
    if rows.empty:
        return None
    shown = rows[["participant", "set", "condition"]].drop_duplicates()
    each = shown.groupby("participant", observed=True).size()
    return Exposure(
        items=len(shown[["set", "condition"]].drop_duplicates()),
        fewest=int(each.min()),
        most=int(each.max()),
        one_per_set=not shown.duplicated(["participant", "set"]).any(),
    )


def _across_contrasts(contrasts: list[ContrastResult]) -> tuple[list[ContrastResult], ClaimCount | None]:
    """Holm's correction and a count, over the predictions. With none, over each contrast's main effect."""
    mains = {index: contrast.main_effect for index, contrast in enumerate(contrasts) if not contrast.snap}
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
