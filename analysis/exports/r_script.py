"""An R script that redoes an analysis from the judgments CSV, with none of our code."""

from collections.abc import Sequence
from pathlib import Path

from ..stats.results import AnalysisRecord, ContrastResult, RandomEffects, Result


def literal(value: object) -> str:
    """A value as R source."""
    if value is None:
        return "NA"
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, str):
        return '"' + "".join(map(_escaped, value)) + '"'
    if isinstance(value, dict):
        entries = ", ".join(f"{key} = {literal(item)}" for key, item in value.items())
        return f"list({entries})"
    if isinstance(value, list):
        items = ", ".join(map(literal, value))
        is_vector = value and not isinstance(value[0], list | dict)
        return f"c({items})" if is_vector else f"list({items})"
    return repr(value)


def _escaped(character: str) -> str:
    """All but plain ASCII is escaped, so that text stays text in any locale."""
    if " " <= character <= "~" and character not in '"\\':
        return character
    return f"\\U{{{ord(character):x}}}"


def _snap_call(contrast: ContrastResult) -> str:
    assert contrast.snap
    claimed = [contrast.snap.mean, contrast.snap.lower_95, contrast.snap.lower_99]
    return f"snap({literal(contrast.name)}, {literal(claimed)})"


def _random_effects(random: RandomEffects) -> dict[str, object]:
    """The script calls the factors F, G and H."""
    terms = ["".join("FGH"[factor] for factor in term) or "1" for term in random.terms]
    return {"unit": random.unit, "terms": terms, "correlated": random.correlation != "none"}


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
    arguments = {
        "name": contrast.name,
        "columns": [{"name": columns.get(one.name, one.name), "levels": one.levels} for one in contrast.factors],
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
