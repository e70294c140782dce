"""An R script that redoes an analysis from the judgments CSV, with none of our code."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..stats.results import AnalysisRecord, ContrastResult, Result


def literal(value: Any) -> str:
    """A value as R source. Text is all escapes but for plain ASCII, so it stays text in any locale."""
    if isinstance(value, str):
        safe = (c if " " <= c <= "~" and c not in '"\\' else f"\\U{{{ord(c):x}}}" for c in value)
        return f'"{"".join(safe)}"'
    if isinstance(value, dict):
        return f"list({', '.join(f'{key} = {literal(item)}' for key, item in value.items())})"
    if isinstance(value, list):
        nested = not value or isinstance(value[0], list | dict)
        return f"{'list' if nested else 'c'}({', '.join(map(literal, value))})"
    return "NA" if value is None else str(value).upper() if isinstance(value, bool) else repr(value)


def _snap_call(contrast: ContrastResult) -> str:
    assert contrast.snap
    claimed = [contrast.snap.mean, contrast.snap.lower_95, contrast.snap.lower_99]
    return f"snap({literal(contrast.name)}, {literal(claimed)})"


def _analysis_call(contrast: ContrastResult, record: AnalysisRecord, columns: dict[str, str]) -> str:
    effects = [effect for effect in contrast.effects if effect.term in record.terms]
    is_main = record is contrast.analyses[0]
    plain = None
    if record.plain_model:
        plain = {
            "random": [
                {
                    "unit": random.unit,
                    "terms": ["".join("FGH"[factor] for factor in term) or "1" for term in random.terms],
                    "correlated": random.correlation != "none",
                }
                for random in record.plain_model.random
            ],
            "log_likelihood": contrast.plain_model.log_likelihood if is_main and contrast.plain_model else None,
            "size": [effect.plain.size.estimate if effect.plain and effect.plain.size else None for effect in effects],
            "p": [effect.plain.p if effect.plain else None for effect in effects],
        }
    myers_models = contrast.myers_models if is_main else []
    arguments = {
        "name": contrast.name,
        "columns": [{"name": columns.get(f.name, f.name), "levels": f.levels} for f in contrast.factors],
        "conditions": [condition + 1 for condition in record.conditions],
        "factors": [{"name": factor.name, "levels": factor.levels} for factor in record.factors],
        "unit": "set" if record.scope == "sets" else "participant",
        "z_scores": record.z_scores,
        "exact_p": [effect.exact_p for effect in effects],
        "plain": plain,
        "myers_log_likelihood": [model.log_likelihood for model in myers_models] or None,
    }
    return "contrast(\n" + ",\n".join(f"  {key} = {literal(value)}" for key, value in arguments.items()) + "\n)"


def r_script(result: Result, file_name: str, columns: dict[str, str], participants: Sequence[int] | None) -> str:
    settings = {
        "default_file": file_name,
        "binary": result.binary,
        "compares": result.task_class.compares,
        "participants": None if participants is None else [str(one) for one in participants],
    }
    head, body, foot = Path(__file__).with_name("reproduce.R").read_text().split("#---\n")
    head += f"# MiniJudge {result.version} wrote this script.\n"
    if result.simulated:
        head += "# The answers are simulated.\n"
    assignments = "".join(f"{name} <- {literal(value)}\n" for name, value in settings.items())
    calls = []
    for contrast in result.contrasts:
        if contrast.snap and contrast.effects:
            calls.append(_snap_call(contrast))
        calls += [_analysis_call(contrast, record, columns) for record in contrast.analyses]
    return "".join([head, "\n", assignments, body, *(f"{call}\n" for call in calls), foot])
