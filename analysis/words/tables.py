"""A result's tables, ready for a page, a terminal or LaTeX."""

from dataclasses import replace

from ..stats.results import ContrastResult, Effect, Interval, ModelTable, Ratings, Result, Scale, Test
from ..stats.scales import AnswerScale
from .analysis_methods import coding_sentence
from .findings import sentence_case, where_phrase
from .names import LABELS, named, quoted, subject_of
from .numbers import answer, number, p_number, p_phrase, size_number
from .text_table import TextTable

FAMILY_NAMES = {"binomial": "Logistic", "ordinal": "Cumulative logit", "gaussian": "Linear"}


def _range(size: Interval | None, scale: Scale) -> str:
    if size is None or size.lower is None:
        return "–"
    return f"{size_number(size.lower, scale)} to {size_number(size.upper, scale)}"


def _size_cells(test: Test) -> list[str]:
    return [size_number(test.size.estimate if test.size else None, test.scale), _range(test.size, test.scale)]


def interval_basis(contrast: ContrastResult) -> str:
    if contrast.interval_scope == "speakers and sets":
        return "computed over speakers or over sets, whichever vary more"
    return f"computed over {contrast.interval_scope}"


def conditions_table(contrast: ContrastResult) -> TextTable:
    rows = [
        [*condition.levels, f"{condition.judgments:,}", *_mean_cells(condition.mean, contrast.answer_scale)]
        for condition in contrast.conditions
    ]
    header = [*(factor.name for factor in contrast.factors), "Judgments", contrast.answer_scale.heading, "95% interval"]
    return TextTable("Conditions", header, rows, len(contrast.factors), [f"Intervals are {interval_basis(contrast)}."])


def _mean_cells(mean: Interval | None, scale: AnswerScale) -> list[str]:
    if mean is None:
        return ["–", "–"]
    if mean.lower is None:
        return [answer(mean.estimate, scale), "–"]
    return [answer(mean.estimate, scale), f"{answer(mean.lower, scale)} to {answer(mean.upper, scale)}"]


def tests_table(contrast: ContrastResult) -> TextTable:
    rows = []
    for effect in contrast.effects:
        others = [test for test in (effect.model, effect.plain, effect.exact) if test and test != effect.headline]
        for test in (effect.headline, *others, *effect.further):
            name = sentence_case(test.method)
            if test is effect.headline:
                name += " (headline)"
            scale = test.scale if test.size else ""
            rows.append([subject_of(effect), name, scale, *_size_cells(test), p_number(test.p)])
    notes = []
    if contrast.factors:
        notes.append(
            "A size is the first level minus the second; for an interaction, the difference between two such "
            "differences."
        )
    if any(effect.kind == "covariate" for effect in contrast.effects):
        notes.append("A covariate's size is for one standard deviation of it.")
    return TextTable("Tests", ["Effect", "Test", "Scale", "Size", "95% interval", "p"], rows, 3, notes)


def comparisons_table(contrast: ContrastResult) -> TextTable:
    rows = [
        [
            " − ".join(map(named, one.levels)),
            where_phrase(one) or "overall",
            *_size_cells(one.test),
            p_number(one.test.p),
            p_number(one.p_holm),
        ]
        for effect in contrast.effects
        for one in effect.comparisons
    ]
    tests = [one.test for effect in contrast.effects for one in effect.comparisons]
    notes = [
        f"By the {method}, in {scale}." for method, scale in dict.fromkeys((test.method, test.scale) for test in tests)
    ]
    return TextTable("Comparisons", ["Levels", "Where", "Size", "95% interval", "p", "Holm p"], rows, 2, notes)


def ratings_table(ratings: Ratings) -> TextTable:
    rows = [
        [
            effect.term.replace(":", " × "),
            number(effect.difference),
            _cohens_d_cell(effect.cohens_d),
            *_likelihood_ratio_cells(effect.likelihood_ratio),
        ]
        for effect in ratings.effects
    ]
    notes = []
    if score := ratings.differences_in_differences:
        notes.append(
            f"The differences-in-differences score, (c − d) − (a − b), is {number(score.estimate)} (95% interval "
            f"{_range(score, ratings.scale)}). By convention it subtracts the other way round from the interaction."
        )
    header = ["Effect", "Difference", "Cohen's d", "Likelihood ratio", "p"]
    return TextTable(f"After Mahowald et al., in {ratings.scale}", header, rows, 1, notes)


def _cohens_d_cell(d: float | None) -> str:
    if d is None:
        return "–"
    if abs(d) < 0.5:
        return f"{number(d)} (small)"
    if abs(d) > 0.8:
        return f"{number(d)} (large)"
    return f"{number(d)} (medium)"


def _likelihood_ratio_cells(test: Test | None) -> list[str]:
    if test is None:
        return ["–", "–"]
    return [f"χ²({test.df:.0f}) = {number(test.statistic)}", p_number(test.p)]


def speaker_scores_table(contrast: ContrastResult) -> TextTable:
    scores = contrast.ratings.by_speaker if contrast.ratings else {}
    rows = [[speaker, number(score)] for speaker, score in scores.items()]
    return TextTable("Differences in differences, by participant", ["Participant", "Score"], rows)


def model_table(model: ModelTable, fitted_by: str = "maximum likelihood") -> TextTable:
    header = ["Term", "Estimate", "SE"]
    rows = [[one.term, number(one.estimate, 3), number(one.se, 3)] for one in model.coefficients]
    if model.coefficients[0].p is not None:
        header.append("p")
        for row, coefficient in zip(rows, model.coefficients, strict=True):
            row.append(p_number(coefficient.p))
    sds = "; ".join(f"{one.group} {named(one.term)} {number(one.sd)}".replace("  ", " ") for one in model.variations)
    notes = [
        (
            f"{FAMILY_NAMES[model.family]} model, by {fitted_by}. Log likelihood {number(model.log_likelihood)}. "
            f"Standard deviations: {sds}."
        )
    ]
    if model.sentences_p is not None:
        notes.append(f"Against the same model by speaker only: {p_phrase(model.sentences_p)}.")
    return TextTable(model.formula, header, rows, 1, notes + model.notes)


def myers_comparison_table(contrast: ContrastResult) -> TextTable:
    rows = [
        [model.formula, number(model.log_likelihood), p_number(model.sentences_p)] for model in contrast.myers_models
    ]
    return TextTable("Myers' models compared", ["Model", "Log likelihood", "p for adding sentences"], rows)


def _about(table: TextTable, one: ContrastResult) -> TextTable:
    """A table of one option's or rival's analysis, named as such."""
    subject = f"{quoted(one.answer)} against the rest"
    if one.choice:
        subject = " against ".join(map(quoted, one.choice.levels))
    return replace(table, title=f"{subject}: {table.title}")


def by_answer_table(contrast: ContrastResult) -> TextTable:
    rows = [
        [
            one.answer,
            subject_of(effect),
            LABELS[effect.verdict],
            effect.headline.scale if effect.headline.size else "",
            *_size_cells(effect.headline),
            p_number(effect.headline.p),
            p_number(effect.p if effect.is_corrected else None),
        ]
        for one in contrast.by_answer
        for effect in one.effects
    ]
    header = ["Effect", "Verdict", "Scale", "Size", "95% interval", "p", "Holm p"]
    if contrast.choice:
        note = "The predicted sentence must beat every rival, so a test that goes its way needs no correction."
        return TextTable("Against each rival", ["Rival", *header], rows, 4, [note])
    return TextTable("Each option against the rest", ["Option", *header], rows, 4)


def main_tables(contrast: ContrastResult) -> list[TextTable]:
    if snap := contrast.snap:
        bounds = [number(value, 3) for value in (snap.mean, snap.lower_95, snap.lower_99, snap.wilson_95)]
        header = ["Speakers", "Agreed", "Posterior mean", "95% bound", "99% bound", "Wilson 95% bound"]
        return [TextTable("SNAP", header, [[str(snap.n), str(snap.agreed), *bounds]], 0, ["The bounds are one-sided."])]
    if contrast.by_answer:
        tests = [_about(table, one) for one in contrast.by_answer for table in main_tables(one)]
        return [by_answer_table(contrast), *tests] if len(contrast.by_answer) > 1 else tests
    if not any(condition.mean for condition in contrast.conditions):
        return []
    tables = [conditions_table(contrast), tests_table(contrast), comparisons_table(contrast)]
    if contrast.ratings:
        tables.append(ratings_table(contrast.ratings))
    return [table for table in tables if table.rows]


def model_tables(contrast: ContrastResult) -> list[TextTable]:
    tables = [_about(table, one) for one in contrast.by_answer for table in model_tables(one)]
    if contrast.model:
        tables.append(model_table(contrast.model, "maximum likelihood with weak priors, which the likelihood includes"))
    if contrast.plain_model:
        tables.append(model_table(contrast.plain_model, "plain maximum likelihood"))
    if contrast.ratings and contrast.ratings.model:
        tables.append(model_table(contrast.ratings.model, f"maximum likelihood, in {contrast.ratings.scale}"))
    tables.append(speaker_scores_table(contrast))
    return [table for table in tables if table.rows]


def coefficients_note(contrast: ContrastResult) -> str:
    """How to read a model's coefficients."""
    factors = next((one.analyses[0].factors for one in contrast.tested if one.analyses), [])
    meanings = [
        "a two-level factor's coefficient is half of its difference",
        "that of two such factors' interaction is a quarter of its size",
        "and that of three an eighth",
    ]
    two_level = sum(len(factor.levels) == 2 for factor in factors)
    if not two_level:
        return coding_sentence(factors)
    return f"{coding_sentence(factors)} So {'; '.join(meanings[:two_level])}."


def myers_tables(contrast: ContrastResult) -> list[TextTable]:
    if not contrast.myers_models:
        return [_about(table, one) for one in contrast.by_answer for table in myers_tables(one)]
    return [myers_comparison_table(contrast), *map(model_table, contrast.myers_models)]


def _myers_cell(contrast: ContrastResult, effect: Effect) -> str:
    coefficients = contrast.myers_models[0].coefficients if contrast.myers_models else []
    found = next((one for one in coefficients if one.term == effect.term), None)
    return f"{p_number(found.p)} ({number(found.estimate, 1)})" if found else "–"


def _overview_subject(contrast: ContrastResult, effect: Effect) -> str:
    subject = subject_of(effect)
    if effect.answer:
        subject += f" ({'against' if contrast.choice else 'for'} {quoted(effect.answer)})"
    return f"{subject} †" if effect.main and len(contrast.effects) > 1 else subject


def overview_table(result: Result) -> TextTable:
    """Every effect of every contrast, after Table 1 of Myers (2009)."""
    rows = [
        [
            contrast.name,
            _overview_subject(contrast, effect),
            LABELS[effect.verdict],
            *_size_cells(effect.headline),
            p_number(effect.p),
            p_number(effect.p_holm),
            p_number(effect.exact_p),
            _myers_cell(contrast.source_of(effect), effect),
        ]
        for contrast in result.contrasts
        for effect in contrast.effects
        if not contrast.snap
    ]
    scales = dict.fromkeys(effect.headline.scale for contrast in result.contrasts for effect in contrast.effects)
    notes = [
        f"Sizes are the first level minus the second, in {' or '.join(scales)}. † marks a contrast's main effect, "
        "where it has several. The last column is Myers' by-speaker model, with its coefficient. It takes an effect to "
        "be the same for everyone, so its p can be too small."
    ]
    if any(contrast.choice for contrast in result.contrasts):
        notes.append("The size of a preference is its distance from an even split.")
    if result.tally:
        claims = "predictions" if result.tally.predicted else "main effects"
        notes.append(f"Holm's correction is across the {result.tally.claims} {claims}.")
    header = ["Contrast", "Effect", "Verdict", "Size", "95% interval", "p", "Holm p", "Exact p", "Myers' p"]
    return TextTable("All contrasts", header, rows, 3, notes)
