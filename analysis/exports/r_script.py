"""An R script that redoes an analysis from the judgments CSV, with none of our code."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from ..stats.results import AnalysisRecord, ContrastResult, RandomEffects, Result
from ..stats.scales import AnswerScale
from ..words.items import items_in, list_title
from .r_text import literal
lazy from ..judgments.frame import survey_column


def _snap_call(contrast: ContrastResult) -> str:
    assert contrast.snap
    claimed = [contrast.snap.mean, contrast.snap.lower_95, contrast.snap.lower_99]
    return f"snap({literal(contrast.name)}, {literal(claimed)})"


def _random_effects(random: RandomEffects) -> dict[str, object]:
    """The script calls the factors F, G and H."""
    terms = ["".join("FGH"[factor] for factor in term) or "1" for term in random.terms]
    return {"unit": random.unit, "terms": terms, "correlated": random.correlation != "none"}


def _call(function: str, arguments: dict[str, object]) -> str:
    return f"{function}(\n" + ",\n".join(f"  {key} = {literal(value)}" for key, value in arguments.items()) + "\n)"


def _filters(where: dict[str, list[str]], columns: dict[str, str]) -> list[dict[str, object]]:
    return [{"name": survey_column(name, columns), "levels": values} for name, values in where.items()]


def _reading(scale: AnswerScale, parts: list[str], columns: dict[str, str], **way: object) -> str:
    """Sets the script's `data` to the answers on one scale."""
    arguments: dict[str, object] = {"where": _filters({"part": parts} if parts else {}, columns)}
    if scale.is_logged:
        arguments["reading"] = "logs"
    elif not scale.has_numbers:
        arguments["reading"] = "labels"
    return "\n".join(
        [
            f"data <- {_call('answers', arguments | way)}",
            f"binary <- {literal(scale.has_shares)}",
            f"compares <- {literal(scale.task_class.compares)}",
        ]
    )


def _rows_of(contrast: ContrastResult, columns: dict[str, str]) -> dict[str, object]:
    """The arguments that pick an analysis's rows, and put each in its condition."""
    coverage = contrast.coverage
    names = columns | {factor: survey_column(column, columns) for factor, column in coverage.added.items()}
    return {
        "name": f"{contrast.name}: {contrast.answer}" if contrast.answer else contrast.name,
        "where": [{"name": "contrast", "levels": [coverage.contrast]}, *_filters(coverage.where, columns)],
        "columns": [{"name": names.get(one.name, one.name), "levels": one.levels} for one in contrast.factors],
    }


def _analysis_call(contrast: ContrastResult, record: AnalysisRecord, columns: dict[str, str]) -> str:
    effects = [effect for effect in contrast.effects if effect.term in record.terms]
    is_main = record is contrast.analyses[0]
    plain = None
    if record.plain_model:
        plain = {
            "random": [_random_effects(random) for random in record.plain_model.random],
            "log_likelihood": contrast.plain_model.log_likelihood if is_main and contrast.plain_model else None,
            "size": [effect.plain.size.estimate if effect.plain and effect.plain.size else None for effect in effects],
            "p": [effect.plain.p if effect.plain else None for effect in effects],
        }
    myers_models = contrast.myers_models if is_main else []
    arguments = _rows_of(contrast, columns) | {
        "conditions": [condition + 1 for condition in record.conditions],
        "factors": [{"name": factor.name, "levels": factor.levels} for factor in record.factors],
        "unit": "set" if record.scope == "sets" else "participant",
        "z_scores": record.z_scores,
        "exact_p": [effect.exact_p for effect in effects],
        "plain": plain,
        "myers_log_likelihood": [model.log_likelihood for model in myers_models] or None,
    }
    return _call("contrast", arguments)


def _description_call(contrast: ContrastResult, columns: dict[str, str]) -> str:
    claimed = {
        "judgments": [condition.judgments for condition in contrast.conditions],
        "means": [condition.mean.estimate if condition.mean else None for condition in contrast.conditions],
        "logs": contrast.answer_scale.is_logged,
    }
    return _call("describe", _rows_of(contrast, columns) | claimed)


def _contrast_calls(contrast: ContrastResult, columns: dict[str, str]) -> Iterator[str]:
    parts = contrast.coverage.scale_parts
    if not contrast.judgments:
        return
    if contrast.untested:
        yield _reading(contrast.answer_scale, parts, columns)
        yield _description_call(contrast, columns)
        return
    for one in contrast.tested:
        way: dict[str, object] = {}
        if one.answer and contrast.choice:
            way = {"rival": contrast.choice.levels.index(one.answer) + 1, "chosen": survey_column("chosen", columns)}
        elif one.answer:
            way = {"option": one.answer}
        yield _reading(one.answer_scale, parts, columns, **way)
        if one.snap and one.effects:
            yield _snap_call(one)
        yield from (_analysis_call(one, record, columns) for record in one.analyses)


def _item_calls(result: Result, columns: dict[str, str]) -> Iterator[str]:
    for index, item_list in enumerate(result.item_lists):
        items = [item for item in items_in(result, index) if item.role == item_list.role and item.n]
        if not items:
            continue
        means = [item.mean for item in items if item.mean is not None]
        arguments = {
            "name": list_title(item_list, result),
            "role": item_list.role,
            "shown": survey_column("shown_ids", columns),
            "logs": item_list.answer_scale.is_logged,
            "claimed": [len(items), fmean(means) if means else None, item_list.reliability],
        }
        yield _reading(item_list.answer_scale, item_list.parts, columns)
        yield _call("items", arguments)


def r_script(result: Result, file_name: str, columns: dict[str, str], participants: Sequence[int] | None) -> str:
    """`participants` are a survey's that count. An import's file has no others, and numbers no items."""
    settings = {
        "default_file": file_name,
        "participants": None if participants is None else [str(one) for one in participants],
    }
    head, body, foot = Path(__file__).with_name("reproduce.R").read_text().split("#---\n")
    head += f"# MiniJudge {result.version} wrote this script.\n"
    if result.simulated:
        head += "# The answers are simulated.\n"
    assignments = "".join(f"{name} <- {literal(value)}\n" for name, value in settings.items())
    calls = [call for contrast in result.contrasts for call in _contrast_calls(contrast, columns)]
    if participants is not None:
        calls += _item_calls(result, columns)
    return "".join([head, "\n", assignments, body, *(f"{call}\n" for call in calls), foot])
