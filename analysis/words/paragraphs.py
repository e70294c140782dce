"""Results paragraphs, ready to paste into a paper."""

from collections.abc import Iterator

from ..stats.results import ContrastResult, Effect, LevelComparison, Result, Test
from .agreement import agreement_sentence
from .coverage import coverage_notes, untested_sentence
from .detail_tables import missing_sentence, missing_warning
from .findings import description, measure_of, ratio_sentences, sentence_case, size_of, where_phrase
from .items import baseline_sentences, flat_list_paragraphs
from .model_paragraphs import model_paragraphs
from .names import condition_name, effect_name, named, quoted, subtraction
from .numbers import answer, listed, number, p_phrase, percent, size_phrase
from .recipe_effects import adjustment_notes, unconfirmed_remarks
from .remarks import dissent_remarks, several_answers_remarks, within_remarks
from .verdicts import (
    bound_phrase,
    empty_cells_sentence,
    leans_against,
    main_effect_first,
    scale_explanation,
    statements,
    tally_sentence,
)

MOST_CONDITIONS_LISTED = 12
MOST_COMPARISONS_LISTED = 10
OUTCOMES = {
    "as-predicted": "was significant, in the predicted direction",
    "partly-as-predicted": "was significant, in the predicted direction, though the prediction was only partly met",
    "against-prediction": "was significant, against the prediction",
    "reliable": "was significant",
    "depends-on-scale": "depended on the scale",
    "negligible": "was negligible",
    "not-settled": "did not reach significance",
}


def results_paragraphs(result: Result) -> list[str]:
    paragraphs = [f"{tally_sentence(result)} {agreement_sentence(result)}".strip()] if result.tally else []
    for contrast in result.contrasts:
        sentences = list(_sentences(contrast, result))
        if sentences and len(result.contrasts) > 1:
            sentences.insert(0, f"{named(contrast.name)}.")
        if sentences:
            paragraphs.append(" ".join(sentences))
    return [*paragraphs, *model_paragraphs(result), *flat_list_paragraphs(result)]


def _sentences(contrast: ContrastResult, result: Result) -> Iterator[str]:
    if contrast.snap:
        for statement in statements(contrast, result):
            yield statement.sentence
            yield from statement.remarks[:1]
        return
    if gap := empty_cells_sentence(contrast):
        yield gap
    yield from filter(
        None, [missing_sentence(contrast.details), missing_warning(contrast), untested_sentence(contrast)]
    )
    yield from coverage_notes(contrast)
    yield from adjustment_notes(contrast)
    if contrast.choice and contrast.answers:
        yield _shares_of_choices(contrast)
    is_large = len(contrast.factors) > 1 and 6 < len(contrast.conditions) <= MOST_CONDITIONS_LISTED
    if is_large and contrast.answer_scale.has_numbers:
        yield _condition_means(contrast)  # A smaller design's are all in its interaction's description.
    for effect in main_effect_first(contrast):
        yield f"{description(effect, contrast.source_of(effect))}."
        yield from ratio_sentences(effect)
        yield from _outcome(effect, contrast)
        yield from unconfirmed_remarks(effect, contrast.source_of(effect))
        yield from several_answers_remarks(effect, contrast)
        yield from within_remarks(effect)
        yield from dissent_remarks(effect, contrast.source_of(effect))
        yield from _comparisons(effect)
        score = contrast.ratings.differences_in_differences if contrast.ratings else None
        if len(effect.factors) == 2 and effect.kind == "factor" and contrast.ratings and score:
            yield (
                f"The differences-in-differences score was {size_phrase(score, contrast.ratings.scale)}; by convention "
                "it subtracts the other way round from the interaction."
            )
    yield from baseline_sentences(contrast.baselines, contrast.answer_scale)


def _shares_of_choices(contrast: ContrastResult) -> str:
    shares = [f"{percent(share)} for {quoted(level)}" for level, share in contrast.shares_of_answers.items()]
    return f"The shares of all choices were {listed(shares)}."


def _condition_means(contrast: ContrastResult) -> str:
    means = [
        f"{answer(condition.mean.estimate, contrast.answer_scale)} for “{condition_name(condition.levels)}”"
        for condition in contrast.conditions
        if condition.mean
    ]
    return sentence_case(f"{measure_of(contrast)} was {listed(means)}.")


def _outcome(effect: Effect, contrast: ContrastResult) -> Iterator[str]:
    if effect.p is None:
        yield f"The exact conditional test of the {effect_name(effect)} has no p value: no other table has its totals."
        return
    outcome = OUTCOMES[effect.verdict]
    if effect.verdict == "not-settled" and effect.headline.significant:
        outcome = "was not established"
    if effect.verdict == "not-settled" and leans_against(effect):
        outcome = f"ran against the prediction, and {outcome}"
    statistics = [_statistics(effect, effect.headline)]
    if effect.is_corrected:
        across = "comparisons" if effect.kind == "comparison" and len(contrast.by_answer) < 2 else "answers"
        statistics.append(f"corrected across the {across}, {p_phrase(effect.p)}")
    if effect.p_holm is not None:
        statistics.append(f"Holm-adjusted {p_phrase(effect.p_holm)}")
    if effect.plain:
        statistics.append(f"by plain maximum likelihood, {_statistic_and_p(effect.plain)}")
    yield f"The {effect_name(effect)} {outcome} ({'; '.join(statistics)})."

    is_checked = len(effect.factors) > 1 and effect.verdict != "not-settled"
    if effect.model and not effect.rests_on_model and (is_checked or effect.verdict == "negligible"):
        yield f"The {effect.model.method} gave {_statistics(effect, effect.model)}."
    if effect.verdict == "depends-on-scale":
        yield scale_explanation(effect, contrast)
    if effect.verdict == "negligible":
        yield f"In the model, {bound_phrase(effect)}."


def _statistics(effect: Effect, test: Test) -> str:
    size = size_of(effect, test)
    if size and len(effect.factors) == 1 and effect.kind != "covariate":
        size = f"{subtraction(effect.levels[0])}: {size}"
    return "; ".join(filter(None, [size, _statistic_and_p(test)]))


def _statistic_and_p(test: Test) -> str:
    if test.statistic is None:
        return p_phrase(test.p)
    if test.df is None:
        name = "z" if test.size else f"χ²({test.contrasts})"
    else:
        df = f"{round(test.df, 1):g}"
        name = f"t({df})" if test.size else f"F({test.contrasts}, {df})"
    return f"{name} = {number(test.statistic)}, {p_phrase(test.p)}"


def _comparisons(effect: Effect) -> Iterator[str]:
    if (effect.main or effect.is_claimed) and 0 < len(effect.comparisons) <= MOST_COMPARISONS_LISTED:
        kind = "simple effects" if len(effect.factors) > 1 else "pairwise differences"
        yield f"The {kind}, with Holm's correction, were: {'; '.join(map(_comparison, effect.comparisons))}."


def _comparison(comparison: LevelComparison) -> str:
    test = comparison.test
    where = f" when {where_phrase(comparison)}" if comparison.where else ""
    size = f"{size_phrase(test.size, test.scale)}, " if test.size else ""
    return f"{subtraction(comparison.levels)}{where}, {size}{p_phrase(comparison.p_holm)}"
