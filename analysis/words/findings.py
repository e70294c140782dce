"""What the answers show and how large it is. Nothing here says whether an effect is real."""

from itertools import product

import numpy as np

from ..stats.results import ContrastResult, Effect, LevelComparison, Test
from .names import condition_name, named, quoted, subtraction
from .numbers import answer, listed, number, p_phrase, percent, significant_figures, size_number, size_phrase

MOST_MEANS_LISTED = 6


def measure_of(contrast: ContrastResult) -> str:
    """Such as “the mean rating”."""
    chosen = chosen_answer(contrast)
    if contrast.choice and contrast.answer:
        chosen += f" over {quoted(contrast.answer)}"
    return contrast.answer_scale.measure(chosen)


def chosen_answer(contrast: ContrastResult) -> str:
    if contrast.choice:
        return quoted(contrast.choice.levels[0])
    return quoted(contrast.answer) if contrast.answer else "the sentence coded 1"


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def description(effect: Effect, contrast: ContrastResult) -> str:
    """The effect's means in words, with no full stop."""
    shown = [answer(mean, contrast.answer_scale) for mean in effect.means]
    if effect.kind == "comparison":
        these, against = map(quoted, effect.levels[0])
        return sentence_case(f"{measure_of(contrast)} was {shown[0]} for {these}, and {shown[1]} for {against}")
    if effect.kind == "covariate" and len(effect.factors) == 1:
        high, low = effect.levels[0]
        return (
            f"On the fitted line, {measure_of(contrast)} was {shown[1]} where {named(effect.factors[0])} was {low}, "
            f"and {shown[0]} where it was {high}"
        )
    described = _of_factors(effect, contrast, shown)
    return f"On the fitted lines, {described[0].lower()}{described[1:]}" if effect.kind == "covariate" else described


def _of_factors(effect: Effect, contrast: ContrastResult, shown: list[str]) -> str:
    if not effect.factors:
        rival = f" over {quoted(contrast.choice.levels[1])}" if contrast.choice else ""
        among = " when they chose either" if contrast.answer else ""
        return f"Speakers chose {chosen_answer(contrast)}{rival} {shown[0]} of the time{among}"
    measure = measure_of(contrast)
    if len(set(shown)) == 1:
        return sentence_case(f"{measure} was {shown[0]} at each level of {listed(list(map(named, effect.factors)))}")
    if len(effect.factors) == 1 and len(shown) <= MOST_MEANS_LISTED:
        return sentence_case(_by_level(effect, measure, shown))
    if len(effect.factors) == 2 and len(shown) <= MOST_MEANS_LISTED:
        return _changes(effect, measure, shown)
    *inner, last = effect.levels
    if has_size_at_each_level(inner, last) and not contrast.answer_scale.is_logged:
        return _interaction_by_level(effect, contrast)
    names = [f"“{condition_name(list(levels))}”" for levels in product(*effect.levels)]
    lowest = int(np.argmin(effect.means))
    highest = int(np.argmax(effect.means))
    return sentence_case(
        f"{measure} ran from {shown[lowest]} for {names[lowest]} to {shown[highest]} for {names[highest]}"
    )


def has_size_at_each_level(inner: list[list[str]], last: list[str]) -> bool:
    """Whether an interaction of factors with the `inner` levels can be told as one number at each of the `last`."""
    return len(inner) > 1 and all(len(levels) == 2 for levels in inner) and len(last) <= MOST_MEANS_LISTED


def interaction_by_level(factors: list[str], measure: str, sizes: dict[str, str]) -> str:
    """`sizes` are by the last factor's levels, as they are to be shown."""
    *inner, last = map(named, factors)
    at_levels = [f"{size} when {last} was {level}" for level, size in sizes.items()]
    return f"The {' × '.join(inner)} interaction in {measure} was {listed(at_levels)}"


def _interaction_by_level(effect: Effect, contrast: ContrastResult) -> str:
    sizes = np.reshape(effect.means, [len(levels) for levels in effect.levels])
    for _ in effect.factors[:-1]:
        sizes = sizes[0] - sizes[1]
    if contrast.answer_scale.has_shares:
        shown = [f"{number(100 * size, 0)} percentage points" for size in sizes]
    else:
        shown = [answer(size, contrast.answer_scale) for size in sizes]
    by_level = dict(zip(_levels_shown(effect, -1), shown, strict=True))
    return interaction_by_level(effect.factors, measure_of(contrast), by_level)


def _levels_shown(effect: Effect, factor: int) -> list[str]:
    """A covariate comes last, and its values are numbers."""
    levels = effect.levels[factor]
    is_covariate = effect.kind == "covariate" and levels is effect.levels[-1]
    return levels if is_covariate else list(map(quoted, levels))


def _by_level(effect: Effect, measure: str, shown: list[str]) -> str:
    factor = named(effect.factors[0])
    levels = list(map(quoted, effect.levels[0]))
    ranked = sorted(range(len(levels)), key=lambda level: -effect.means[level])
    if len(levels) > 2:
        return f"{measure} was {listed([f'{shown[level]} for {levels[level]}' for level in ranked])}"
    high, low = ranked
    return f"{measure} was higher when {factor} was {levels[high]} ({shown[high]}) than {levels[low]} ({shown[low]})"


def _changes(effect: Effect, measure: str, shown: list[str]) -> str:
    """What a two-level factor does at each level of the other."""
    cells = np.reshape(shown, [len(levels) for levels in effect.levels])
    changed = 0
    if len(effect.levels[0]) > 2:
        changed = 1
        cells = cells.T
    other = 1 - changed
    changes = [
        f"from {before} to {after} when {named(effect.factors[other])} was {level}"
        for level, before, after in zip(_levels_shown(effect, other), *cells, strict=True)
    ]
    first, second = _levels_shown(effect, changed)
    return f"Changing {named(effect.factors[changed])} from {first} to {second} took {measure} {listed(changes)}"


def ratio_sentences(effect: Effect) -> list[str]:
    if effect.ratio is None or effect.kind == "covariate":
        return []
    ratio = significant_figures(effect.ratio)
    if len(effect.factors) > 1:
        return [f"As a ratio of ratios of geometric means, the interaction is {ratio}, where 1 would be none."]
    first, second = map(quoted, effect.levels[0])
    return [f"The geometric mean for {first} is {ratio} times that for {second}."]


def dependence(effect: Effect) -> str:
    """What an interaction would mean."""
    *others, last = map(named, effect.factors)
    if len(others) > 1:
        return f"the interaction of {listed(others)} depends on {last}"
    return f"the effect of {others[0]} depends on {last}"


def size_of(effect: Effect, test: Test) -> str:
    """With its sign and interval. Empty for a joint test, which has no size."""
    if test.size is None:
        return ""
    size = size_phrase(test.size, test.scale)
    if effect.covariate_sd:
        sd = significant_figures(effect.covariate_sd)
        return f"{size}, for one standard deviation of {named(effect.factors[-1])} ({sd})"
    if test.scale in ("percentage points", "scale points") and effect.factors:
        in_means = size_number(_size_in_means(effect, test), test.scale)
        if in_means != size_number(test.size.estimate, test.scale):
            return f"{in_means} {test.scale} in these means; the test, which allows for unequal lists, gives {size}"
    return size


def _size_in_means(effect: Effect, test: Test) -> float:
    cells = np.reshape(effect.means, [2] * len(effect.factors))
    for _ in effect.factors:
        cells = cells[0] - cells[1]
    return float(cells) * (100 if test.scale == "percentage points" else 1)


def evidence_line(effect: Effect, contrast: ContrastResult) -> str:
    parts = [_headline_size(effect, contrast), p_phrase(effect.p)]
    if effect.is_corrected:
        parts[-1] += " after correction"
    line = "; ".join(filter(None, parts))
    if effect.verdict == "depends-on-scale":
        scale = (
            f"In the underlying {contrast.answer_scale.underlying}"
            if effect.rests_on_model
            else "In the answers as given"
        )
        return f"{scale}, {line[0].lower()}{line[1:]}."
    return f"{line}."


def _headline_size(effect: Effect, contrast: ContrastResult) -> str:
    share = contrast.preference
    if not effect.factors:
        if share is None or share.lower is None or share.upper is None:
            return ""
        interval = f"95% interval {percent(share.lower)} to {percent(share.upper)}"
        if effect.rests_on_model:
            return f"{sentence_case(percent(share.estimate))} for a typical speaker and pair, {interval}"
        return interval
    size = size_of(effect, effect.headline)
    if not size:
        return ""
    if len(effect.factors) == 1 and effect.kind == "covariate":
        return f"The slope is {size}"
    if len(effect.factors) == 1:
        return f"{subtraction(effect.levels[0])} is {size}"
    return f"The interaction is {size}"


def where_phrase(comparison: LevelComparison) -> str:
    return listed([f"{named(factor)} is {quoted(level)}" for factor, level in comparison.where.items()])


def comparison_phrase(comparison: LevelComparison) -> str:
    """For one that is reliable."""
    higher, lower = comparison.levels
    if comparison.test.size and comparison.test.size.estimate < 0:
        higher, lower = lower, higher
    where = f" when {where_phrase(comparison)}" if comparison.where else ""
    return f"{quoted(higher)} above {quoted(lower)}{where} ({p_phrase(comparison.p_holm)})"
