"""A study whose contrasts are all plain choices between two sentences, told as agreement with their predictions."""

from ..stats.results import ContrastResult, Result
from .names import LABELS
from .numbers import p_number, percent
from .text_table import TextTable


def is_about_agreement(result: Result) -> bool:
    return len(result.contrasts) > 1 and all(map(_is_plain_choice, result.contrasts))


def _is_plain_choice(contrast: ContrastResult) -> bool:
    is_tested_whole = len(contrast.effects) == 1 and not contrast.by_answer and not contrast.snap
    return bool(contrast.choice) and is_tested_whole and not contrast.factors


def _agreement(contrast: ContrastResult) -> float:
    return contrast.effects[0].means[0]


def lowest_agreement_first(result: Result) -> list[int]:
    """The contrasts' indexes."""
    return sorted(range(len(result.contrasts)), key=lambda index: _agreement(result.contrasts[index]))


def agreement_sentence(result: Result) -> str:
    if not is_about_agreement(result):
        return ""
    shares = list(map(_agreement, result.contrasts))
    mean = percent(sum(shares) / len(shares))
    if percent(min(shares)) == percent(max(shares)):
        return f"Agreement with the prediction was {mean} in each contrast."
    return (
        f"Agreement with the prediction averaged {mean} over the contrasts, "
        f"and ran from {percent(min(shares))} to {percent(max(shares))}."
    )


def _estimate_cells(contrast: ContrastResult) -> list[str]:
    share = contrast.preference
    if share is None:
        return ["–", "–"]
    if share.lower is None or share.upper is None:
        return [percent(share.estimate), "–"]
    return [percent(share.estimate), f"{percent(share.lower)} to {percent(share.upper)}"]


def agreement_table(result: Result) -> TextTable:
    has_estimates = any(_estimate_cells(one)[0] != percent(_agreement(one)) for one in result.contrasts)
    rows = []
    for index in lowest_agreement_first(result):
        contrast = result.contrasts[index]
        effect = contrast.effects[0]
        estimate, interval = _estimate_cells(contrast)
        shares = [percent(_agreement(contrast)), estimate, interval] if has_estimates else [estimate, interval]
        counts = [f"{contrast.sets:,}", f"{contrast.judgments:,}"]
        p_values = [p_number(effect.p), p_number(effect.p_holm)]
        rows.append([contrast.name, LABELS[effect.verdict], *shares, *counts, *p_values])
    header = ["Contrast", "Verdict", "Agreement", "95% interval", "Pairs", "Choices", "p", "Holm p"]
    notes = ["Agreement is the share of choices that went to the predicted sentence, and 50% is chance."]
    if has_estimates:
        header[3:4] = ["Estimate", "Its 95% interval"]
        notes.append(
            "The estimate is that of the test behind the verdict. A model's is for a typical speaker and pair."
        )
    notes.append("The verdicts go by p. Holm's correction is across the contrasts.")
    return TextTable("Agreement, from the lowest up", header, rows, 2, [" ".join(notes)])
