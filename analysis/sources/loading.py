"""An experiment's table of judgments."""

from collections.abc import Iterable
from dataclasses import replace
from operator import itemgetter

import pandas as pd

from experiments.design.document import Role
from experiments.design.materials import Materials
from experiments.models import Experiment
from surveys.records.judgments import JudgmentTable, Row

from ..judgments.frame import JudgmentFrame, survey_column
from ..stats.inputs import Claim
from ..stats.layout import Layout
from .designs import claim_of
from .joining import levels_in_design, responses_by_part, typed
from .layouts import layout_of

ALWAYS_ANALYSED = (
    "participant",
    "order",
    "contrast",
    "set",
    "sentence_id",
    "response",
    "rt_ms",
    "role",
    "exclusion",
    "part",
)


def judgments_of(experiment: Experiment, counted: list[int], whole: bool = False) -> JudgmentFrame:
    """`counted` has the numbers of a survey's participants whose answers count. In an import, everyone's do.

    A recipe needs them `whole`, which adds the joined table.
    """
    if experiment.imported:
        return experiment.dataset.unpacked().judgments
    return table_judgments(JudgmentTable(experiment), counted, whole)


def table_judgments(table: JudgmentTable, counted: list[int], whole: bool) -> JudgmentFrame:
    """From a survey's table, real or simulated."""
    if not whole:
        return _survey_judgments(table, table.rows(), counted)
    all_rows = list(table.rows())
    return _with_joined(_survey_judgments(table, all_rows, counted), table, all_rows)


def _with_joined(judgments: JudgmentFrame, table: JudgmentTable, all_rows: list[Row]) -> JudgmentFrame:
    assert judgments.layout
    levels = levels_in_design(table.materials, table.factor_columns)
    levels[judgments.csv_name("part")] = [part.name for part in judgments.layout.parts if part.name]
    levels |= {judgments.csv_name(one.column): one.levels for one in judgments.layout.groupings}
    index = judgments.rows.index
    joined = typed(pd.DataFrame([all_rows[place] for place in index], index, table.columns), levels)
    part_responses = {}
    for part, responses in responses_by_part(joined, judgments.csv_name("part")).items():
        name = f"response_{part}"
        if name not in joined:
            joined[name] = responses
            part_responses[name] = part
    return replace(judgments, joined=joined, part_responses=part_responses)


def _survey_judgments(table: JudgmentTable, all_rows: Iterable[Row], counted: list[int]) -> JudgmentFrame:
    experiment = table.experiment
    materials = table.materials
    layout = layout_of(materials)
    factor_columns = {factor: f"factor{index}" for index, factor in enumerate(table.factor_columns)}
    rows = _analysed_columns(table, all_rows, layout, factor_columns)
    rows = rows[rows["role"] != Role.PRACTICE]
    captions = {number: one.caption_with_image for number, one in materials.sentences.items()}
    rows = rows.assign(
        set=_sets(rows, materials),
        sentence=rows["sentence_id"].map(captions),
        **_answers(rows, layout),
    )
    is_counted = rows["participant"].isin(counted)

    claims = [claim_of(contrast, factor_columns) for contrast in materials.contrasts]
    if experiment.dealing.needs_unanimity:
        claims = [_as_snap(claim, experiment.planned_participants, rows[~is_counted]) for claim in claims]
    task = experiment.design.main_task
    return JudgmentFrame(
        rows[is_counted],
        claims,
        experiment.task,
        stated_range=None if task.is_logged() else task.answer_range,
        smallest_effect=experiment.design.smallest_effect,
        simulated=experiment.simulated,
        layout=layout,
        factor_columns=table.factor_columns,
    )


def _analysed_columns(
    table: JudgmentTable, all_rows: Iterable[Row], layout: Layout, factor_columns: dict[str, str]
) -> pd.DataFrame:
    """Under names that no factor or attribute can take."""
    wanted = [*ALWAYS_ANALYSED, *(grouping.column for grouping in layout.groupings)]
    wanted += [follow_up.column for part in layout.parts for follow_up in part.follow_ups]
    if table.materials.design.parts:
        wanted.append("outcome")
    if any(part.answer_scale.task_class.tested_as == "each rival" for part in layout.parts):
        wanted += ["chosen", "shown_ids"]
    if "other_sentence_id" in table.columns:
        wanted.append("other_sentence_id")
    names = {survey_column(name, table.factor_columns): name for name in wanted}
    names |= {table.factor_columns[factor]: name for factor, name in factor_columns.items()}
    pick = itemgetter(*map(table.columns.index, names))
    return pd.DataFrame(map(pick, all_rows), columns=list(names.values()))


def _sets(rows: pd.DataFrame, materials: Materials) -> pd.Categorical:
    """In the order written. Fillers and checks have none."""
    matched = [one for contrast in materials.contrasts for one in contrast.sets] + materials.with_role(Role.ITEM)
    labels = dict.fromkeys(one.label for one in matched)
    return pd.Categorical(rows["set"].where(rows["role"].isin([Role.TARGET, Role.ITEM])), list(labels))


def _answers(rows: pd.DataFrame, layout: Layout) -> dict[str, pd.Series]:
    is_number = rows["part"].isin([part.name for part in layout.parts if part.answer_scale.has_numbers])
    columns = {
        "response": rows["response"].where(is_number).astype(float),
        "answer": rows["response"].astype(object).mask(is_number),
    }
    if "chosen" in rows:
        is_choice = rows["part"].isin([part.name for part in layout.parts if part.answer_scale.task_class.compares])
        places = rows["chosen"].map(lambda place: f"sentence {place:.0f}", na_action="ignore")
        columns["answer"] = columns["answer"].mask(is_choice, places)
        columns["rivals"] = rows["shown_ids"].map(lambda shown: " ".join(sorted(shown.split())))
    elif "other_sentence_id" in rows:
        columns["rivals"] = rows["other_sentence_id"]
    return columns


def _as_snap(claim: Claim, planned: int, uncounted: pd.DataFrame) -> Claim:
    """Even someone who never finishes can dissent."""
    is_dissent = (uncounted["contrast"] == claim.name) & (uncounted["exclusion"] == "") & (uncounted["response"] == 0)
    return replace(claim, snap_size=planned, other_dissent=uncounted.loc[is_dissent, "set"].tolist())
