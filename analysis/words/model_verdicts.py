"""What each term of a formula comes to, and what a reader must know before believing it."""

from collections.abc import Iterator

from ..stats.fitted_models import FittedModel, FormulaRecord, MarginalMean, ModelPredictor, Omission, TermTest
from ..stats.results import ALPHA
from .findings import MOST_MEANS_LISTED, has_size_at_each_level, interaction_by_level, sentence_case
from .model_numbers import (
    as_read,
    estimate_test,
    mean_in_words,
    measure_name,
    places_for,
    size_in_words,
    term_statistic,
    term_subject,
)
from .names import LABELS, condition_name, named, quoted, subtraction
from .numbers import listed, number, p_phrase
from .verdicts import Statement, Tone

MOST_SLOPES_NAMED = 4
NOT_CONVERGED = (
    "The fit did not converge, so there are no verdicts, and its numbers can't be trusted. Leave out the highest "
    "random slope or the correlations (with ||), or put numbers inside scale()."
)


def model_statements(model: FittedModel, record: FormulaRecord) -> list[Statement]:
    if not model.converged:
        return []
    statements = [_statement(test, model, record) for test in model.terms]
    statements.sort(key=lambda statement: not statement.main)  # The other terms are averages over these.
    if record.is_choice or not model.terms:
        return [overall_statement(model, record), *statements]
    return statements


def overall_statement(model: FittedModel, record: FormulaRecord) -> Statement:
    value = model.overall.value
    if value is None:
        return Statement("Overall", "No test", "unclear", "The overall mean needs a combination with no answers.", [])
    mean = mean_in_words(model.overall, model)
    if not record.is_choice:
        return Statement("Overall", "Not tested", "unclear", f"The {measure_name(model, record)} was {mean}.", [])
    sentence = f"The {measure_name(model, record)} was {mean}"
    evidence = f"{size_in_words(value, model)}; {estimate_test(value)}."
    if value.p >= ALPHA:
        sentence += ". The answers don't settle whether that differs from an even split."
        return Statement("Preference", LABELS["not-settled"], "unclear", sentence, [], evidence=evidence)
    sentence += f", which is reliably {'more' if value.estimate > 0 else 'less'} than half."
    tone: Tone = "found" if value.estimate > 0 else "contrary"
    return Statement("Preference", LABELS["reliable"], tone, sentence, [], evidence=evidence)


def _statement(test: TermTest, model: FittedModel, record: FormulaRecord) -> Statement:
    subject = term_subject(test.term, model)
    if test.verdict is None:
        return Statement(subject, "No test", "unclear", untested_sentence(test, model), [], main=False)
    is_reliable = test.verdict == "reliable"
    claim = _claim(test, model)
    described = description(test, model, record)
    if not is_reliable:
        conclusion = f"The answers don't settle whether {claim}."
    elif described:
        conclusion = f"So {claim}."
    else:
        conclusion = f"In this model, {claim}."
    remarks = list(term_remarks(test, model))
    at_risk = [_units(omission) for omission in record.omissions if test.term in omission.terms]
    if is_reliable and at_risk:
        remarks.append(f"This p value may be too low: the formula leaves out some variation between {listed(at_risk)}.")
    return Statement(
        subject=subject,
        label=LABELS[test.verdict],
        tone="found" if is_reliable and not at_risk else "unclear",
        sentence=f"{described} {conclusion}".strip(),
        remarks=remarks,
        main=not _wider_terms(test, model),
        evidence=f"{evidence(test, model)}.",
    )


def untested_sentence(test: TermTest, model: FittedModel) -> str:
    return (
        f"The term {term_subject(test.term, model)} has no test: some combinations of levels have no answers, or "
        "another term says the same."
    )


def _predictors(test: TermTest, model: FittedModel) -> list[ModelPredictor]:
    by_label = {predictor.label: predictor for predictor in model.predictors}
    return [by_label[label] for label in test.variables]


def _claim(test: TermTest, model: FittedModel) -> str:
    """To follow “So” or “whether”."""
    *others, last = [named(predictor.column) for predictor in _predictors(test, model)]
    if not others:
        return f"{last} makes a difference" if test.means else f"the response varies with {last}"
    if test.includes:
        return f"{listed([*others, last])} together add something to the simpler terms"
    if len(others) == 1:
        return f"the effect of {others[0]} depends on {last}"
    return f"the interaction of {listed(others)} depends on {last}"


def description(test: TermTest, model: FittedModel, record: FormulaRecord) -> str:
    """The term's means or its slope, as a sentence. Empty if there is no short way to say them."""
    predictors = _predictors(test, model)
    measure = f"the {measure_name(model, record)}"
    if len(predictors) == 1 and not predictors[0].is_factor and test.size:
        if test.verdict != "reliable":  # The slope's sign is then no finding.
            return ""
        direction = "rose" if test.size.estimate > 0 else "fell"
        return sentence_case(f"{measure} {direction} as {named(predictors[0].column)} rose.")
    if not test.means or any(mean.value is None for mean in test.means):
        return ""
    ranked = sorted(test.means, key=_height, reverse=True)
    if len(predictors) == 1 and len(ranked) <= MOST_MEANS_LISTED:
        levels = [f"{mean_in_words(mean, model)} for {_cell(mean)}" for mean in ranked]
        return sentence_case(f"{measure} was {listed(levels)}.")
    if len(predictors) == 2 and len(ranked) <= MOST_MEANS_LISTED:
        return _changes(test, model, measure)
    *inner, last = [predictor.settings for predictor in predictors]
    if has_size_at_each_level(inner, last):
        return _interaction_by_level(test, model, measure)
    ends = [f"{mean_in_words(mean, model)} for {_cell(mean)}" for mean in (ranked[-1], ranked[0])]
    return sentence_case(f"{measure} ran from {ends[0]} to {ends[1]}.")


def _height(mean: MarginalMean) -> float:
    value = as_read(mean)
    return value.estimate if value else 0.0


def _cell(mean: MarginalMean) -> str:
    return f"“{condition_name(list(mean.levels.values()))}”"


def _changes(test: TermTest, model: FittedModel, measure: str) -> str:
    """What a two-level factor does at each level of the other."""
    changed, other = sorted(_predictors(test, model), key=lambda predictor: len(predictor.settings))
    changes = []
    for level in other.settings:
        before, after = (mean_in_words(mean, model) for mean in test.means if mean.levels[other.column] == level)
        changes.append(f"from {before} to {after} when {named(other.column)} was {quoted(level)}")
    first, second = map(quoted, changed.settings)
    return f"Changing {named(changed.column)} from {first} to {second} took {measure} {listed(changes)}."


def _interaction_by_level(test: TermTest, model: FittedModel, measure: str) -> str:
    """On the model's scale, where it was tested."""
    *inner, last = _predictors(test, model)
    sizes = dict.fromkeys(last.settings, 0.0)
    for mean in test.means:
        assert mean.value
        second_levels = sum(mean.levels[one.column] == one.settings[1] for one in inner)
        sizes[mean.levels[last.column]] += (-1) ** second_levels * mean.value.estimate
    places = places_for(test.size.se if test.size else max(map(abs, sizes.values())))
    shown = {quoted(level): number(size, places) for level, size in sizes.items()}
    columns = [predictor.column for predictor in (*inner, last)]
    return f"{interaction_by_level(columns, _link_scale(model) or measure, shown)}."


def _link_scale(model: FittedModel) -> str:
    """Empty if the model is of the answers as given."""
    if not model.response_scale:
        return ""
    return "logarithms" if model.family == "gaussian" else "log odds"


def evidence(test: TermTest, model: FittedModel) -> str:
    """The size, if it is one number, and the test."""
    statistics = f"{term_statistic(test)}, {p_phrase(test.p)}"
    if test.size is None:
        return statistics
    return f"{_size_name(test, model)} is {size_in_words(test.size, model)}; {statistics}"


def _size_name(test: TermTest, model: FittedModel) -> str:
    predictors = _predictors(test, model)
    numbers = [named(predictor.label) for predictor in predictors if not predictor.is_factor]
    differences = [subtraction(predictor.settings) for predictor in predictors if predictor.is_factor]
    if not numbers:
        return ", for ".join(differences) + ("," if len(differences) > 1 else "")
    slope = f"The slope for {' × '.join(numbers)}"
    return f"{', for '.join([slope, *differences])}," if differences else slope


def _wider_terms(test: TermTest, model: FittedModel) -> list[TermTest]:
    return [other for other in model.terms if set(test.variables) < set(other.variables)]


def term_remarks(test: TermTest, model: FittedModel) -> Iterator[str]:
    if test.includes:
        yield f"The formula has no term for {listed(list(map(named, test.includes)))}, so this test covers that too."
    if test.is_partial:
        yield "Some combinations of levels have no answers, so only part of this term could be tested."
    wider = [other for other in _wider_terms(test, model) if other.verdict == "reliable" and not other.includes]
    if wider:
        yield f"This is an average, so read it with the {term_subject(wider[0].term, model)} interaction."
    if len(test.variables) > 1 and test.verdict == "reliable" and model.response_scale:
        yield f"The interaction is in {_link_scale(model)}, and may look different in the answers as given."


def _units(omission: Omission) -> str:
    return omission.units or f"the levels of {named(omission.group)}"


def _some_of(slopes: list[str]) -> str:
    names = list(map(named, slopes))
    others = len(names) - MOST_SLOPES_NAMED
    if others > 1:
        names = [*names[:MOST_SLOPES_NAMED], f"{others} other terms"]
    return listed(names, "or")


def omission_sentences(record: FormulaRecord) -> list[str]:
    """What the formula lacks, and what that risks."""
    sentences = []
    for omission in record.omissions:
        if omission.is_absent:
            lacking = f"no random effects for {named(omission.group)}"
            assumed = "don't differ"
        else:
            lacking = f"no random slope for {_some_of(omission.slopes)} by {named(omission.group)}"
            assumed = f"don't differ in {'that effect' if len(omission.slopes) == 1 else 'those effects'}"
        sentences.append(f"The formula has {lacking}, so it assumes that {_units(omission)} {assumed}.")
    if sentences:
        sentences.append(
            "If they do, the p values can be too low and the intervals too narrow, and an effect can be found that "
            "would not hold in a new sample (Barr et al. 2013)."
        )
    return sentences


def comparison_sentences(models: list[FittedModel]) -> list[str]:
    first, *others = models
    sentences = []
    for other in others:
        test = other.comparison
        assert test
        formula = named(other.formula)
        if test.obstacle == "not converged":
            sentences.append(f"The model {formula} could not be compared with the main one, as a fit did not converge.")
            continue
        criteria = f"AIC {number(other.aic, 1)} against {number(first.aic, 1)}"
        criteria += f"; BIC {number(other.bic, 1)} against {number(first.bic, 1)}"
        if test.p is None:
            sentences.append(
                f"The model {formula} is neither a simpler nor a fuller version of the main one, so there is no "
                f"likelihood-ratio test ({criteria})."
            )
            continue
        kind, outcome = ("simpler", "worse") if test.is_simpler else ("fuller", "better")
        fits = f"fitted significantly {outcome}" if test.p < ALPHA else f"did not fit significantly {outcome}"
        statistics = f"χ²({test.df}) = {number(test.statistic)}, {p_phrase(test.p)}"
        sentences.append(f"The {kind} model {formula} {fits} than the main one ({statistics}; {criteria}).")
        if test.tests_variances:
            sentences.append("That test is conservative, since a variance can't be below zero.")
    return sentences
