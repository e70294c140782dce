"""A preregistration, as plain text to paste into a registry's form. It says only what the design and recipes say."""

from collections.abc import Iterator

from django.utils import timezone

from experiments.design.document import Question
from experiments.design.materials import ContrastMaterials, Materials
from experiments.design.outline import outlined_parts, welcome, what_is_asked, what_is_assigned
from experiments.design.questions import group_names, worded_questions
from experiments.design.recruitment import PLATFORMS
from experiments.models import Experiment
from surveys.records.exclusions import rule_descriptions

from ..saved.descriptions import condition_words, settings_of
from ..sources.designs import choice_of, parts_with
from ..stats.results import MOST_CONDITIONS
from ..stats.scope import FEWEST_FOR_EXACT, FEWEST_FOR_MODEL
from ..version import VERSION
from ..words.names import named, quoted
from ..words.numbers import count, listed, number

BY_KIND_OF_TEST = {
    "each rival": "In a choice among sentences, we will test the predicted one against each rival, and claim a "
    "preference only if it beats them all.",
    "each option": "With labelled options, we will test each option against the rest. With more than two, we will "
    "correct across them by Holm's method.",
    "nothing": "We will describe typed answers, and make no test of them.",
}


def _judged_contrasts(materials: Materials) -> list[ContrastMaterials]:
    return [contrast for contrast in materials.contrasts if parts_with(materials, contrast)]


def _hypothesis(materials: Materials, contrast: ContrastMaterials) -> str:
    if choice := choice_of(contrast):
        predicted, *rivals = map(quoted, choice.levels)
        if materials.design.dealing.needs_unanimity:
            return f"Every participant will choose {predicted} over {listed(rivals)}."
        return f"Participants will choose {predicted} more often than {listed(rivals, 'or')}."
    factors = [factor.name for factor in contrast.plan.factors]
    conditions = [dict(zip(factors, contrast.plan.labels(one), strict=True)) for one in contrast.starred]
    starred = [f"({condition_words(condition)})" for condition in conditions]
    if not starred or not any(part.task.has_right_answers for part in parts_with(materials, contrast)):
        return "We will ask whether the conditions differ, and predict no direction."
    others = "the other condition" if len(contrast.plan.conditions) - len(starred) == 1 else "the other conditions"
    return f"Sentences with {listed(starred, 'or')} will be judged worse than those of {others}."


def _hypotheses(materials: Materials) -> Iterator[str]:
    contrasts = _judged_contrasts(materials)
    yield from (
        f"In the contrast {quoted(contrast.name)}: {_hypothesis(materials, contrast)}" for contrast in contrasts
    )
    if not contrasts:
        yield "The study will have no contrast between conditions. It will measure how each item is judged."


def _contrast_design(contrast: ContrastMaterials) -> Iterator[str]:
    plan = contrast.plan
    factors = [f"{named(factor.name)} ({', '.join(map(named, factor.levels))})" for factor in plan.factors]
    verb = "vary" if len(factors) == 1 else "cross"
    yield f"The contrast {quoted(contrast.name)} will {verb} {listed(factors)}, in {count(len(contrast.sets), 'set')}."
    for index in plan.between_sets:
        yield f"{named(plan.factors[index].name)} will vary between sets."
    if plan.dealing.one_set_each:
        yield "Each participant will get a set of their own."
    elif plan.rotated:
        yield f"The sentences will be dealt into {count(contrast.list_count, 'list')} by a Latin square."
    elif contrast.list_count > 1:
        yield f"There will be {count(contrast.list_count, 'list')}."


def _design(materials: Materials) -> Iterator[str]:
    yield from (" ".join(_contrast_design(contrast)) for contrast in _judged_contrasts(materials))
    if grouping := [*what_is_assigned(materials), *what_is_asked(materials.design)]:
        yield " ".join(["Groups will be formed as follows.", *grouping])
    yield "The survey will have these steps:"
    steps = []
    for part in (welcome(materials.design), *outlined_parts(materials)):
        asked = [f"We will ask {quoted(question.text)}" for question in part.questions[:1]]
        asked += [quoted(question.text) for question in part.questions[1:]]
        details = [*part.details, listed(asked)] if asked else part.details
        steps.append(" ".join([f"- {named(part.name)}: {part.summary}", *details]))
    yield "\n".join(steps)


def _sample_size(experiment: Experiment) -> Iterator[str]:
    design = experiment.design
    sentences = [f"We will collect the answers of {count(experiment.planned_participants, 'participant')}."]
    platform = PLATFORMS[design.recruitment.platform]
    if platform.id_parameter:
        sentences.append(f"They will be recruited through {platform.name}. Any more that it sends may count too.")
    sentences.append("A place that is lost to a drop-out or an exclusion can go to someone else.")
    if design.exclusion_rules.relative_limits:
        sentences.append("Those who are excluded for scoring far below the others will not be replaced.")
    if design.closes_at:
        sentences.append(f"The survey will close on {design.closes_at:%Y-%m-%d at %H:%M %Z}, even if it is not full.")
    yield " ".join(sentences)


def _screening(question: Question) -> str:
    if question.type == "number":
        lowest, highest = question.admit
        admitted = f"from {lowest:g} to {highest:g}"
    else:
        admitted = listed([quoted(answer) for answer in group_names(question)], "or")
    return f"We will turn away anyone who answers {quoted(question.text)} with anything but {admitted}."


def _exclusions(materials: Materials) -> Iterator[str]:
    design = materials.design
    sentences = [_screening(question) for question in worded_questions(design) if question.admit]
    if rules := rule_descriptions(materials):
        sentences.append(f"We will exclude anyone who {listed(rules, 'or')}.")
    else:
        sentences.append("No rule will exclude anyone for how they judged.")
    if design.dealing.needs_unanimity:
        sentences.append("Only those who finish will count, though a dissent will count from anyone not excluded.")
    else:
        sentences.append("Only those who finish will count.")
    if any(part.deadline_ms or part.cant_rate for part in design.parts):
        sentences.append("Trials that end with no answer will be left out.")
    yield " ".join(sentences)


def _tests(materials: Materials, contrasts: list[ContrastMaterials]) -> Iterator[str]:
    tasks = [part.task for contrast in contrasts for part in parts_with(materials, contrast)]
    yield from dict.fromkeys(BY_KIND_OF_TEST[task.tested_as] for task in tasks if task.tested_as != "whole")
    if all(task.tested_as == "nothing" for task in tasks):
        return
    yield (
        f"Where a contrast has at least {FEWEST_FOR_MODEL} speakers and {FEWEST_FOR_MODEL} sets, its verdict will rest "
        "on a mixed model with the random slopes that the design calls for: logistic for two answers, and otherwise "
        "cumulative-logit. With fewer, it will rest on an exact test across speakers; or across sets, if there are "
        f"under {FEWEST_FOR_EXACT} speakers, at least {FEWEST_FOR_EXACT} sets, and no factor between speakers. "
        "Exact tests will also stand in if the model can't be fitted, or if every condition is unanimous. Tests will "
        "be two-tailed, at .05."
    )
    if any(task.is_logged() for task in tasks):
        yield "Magnitudes will be analysed as logarithms."
    if any(len(contrast.plan.factors) > 1 for contrast in contrasts):
        yield (
            "A floor or ceiling can mimic an interaction, so we will claim one only if the model finds it too, or if "
            "everyone gives each condition the same one of two answers."
        )
    design = materials.design
    if design.groups or design.grouping_question or any(len(parts_with(materials, one)) > 1 for one in contrasts):
        yield "Groups and parts will not be pooled: each will be a further factor, or be analysed separately."
    if any(len(contrast.plan.conditions) > MOST_CONDITIONS for contrast in contrasts):
        yield f"An analysis with more than {MOST_CONDITIONS} conditions will be descriptive."
    yield (
        f"We will call an effect negligible if its 95% interval lies within ±{number(design.smallest_effect)} log "
        "odds, doubled for each further factor in an interaction."
    )
    if len(contrasts) > 1:
        yield "We will also report p values corrected across the contrasts, by Holm's method."


def _automatic_analysis(materials: Materials) -> Iterator[str]:
    yield "We will run MiniJudge's automatic analysis."
    contrasts = _judged_contrasts(materials)
    if materials.design.dealing.needs_unanimity:
        yield (
            "A unanimous result will update a Beta(5.9, 1.1) prior, and we will report the posterior's one-sided lower "
            "bounds. One dissent will overturn the claim."
        )
    elif contrasts:
        yield from _tests(materials, contrasts)
    if materials.design.items:
        yield "We will describe the answers to each item."


def _analyses(experiment: Experiment) -> Iterator[str]:
    yield " ".join(_automatic_analysis(experiment.materials))
    for saved in experiment.recipes.exclude(planned_on=None):
        lead = f"We will also run {quoted(saved.name)}, which was saved on {saved.planned_on}."
        if not saved.recipe.formula:
            lead += " MiniJudge will choose its random effects from the design."
        yield "\n".join([lead, *(f"- {label}: {value}" for label, value in settings_of(saved.recipe))])
    yield "We will report any other analysis as exploratory."


def preregistration(experiment: Experiment) -> str:
    materials = experiment.materials
    origin = f"MiniJudge {VERSION} wrote this from the design, on {timezone.now():%Y-%m-%d}."
    if experiment.is_draft:
        origin += " The survey had not opened."
    else:
        origin += " The survey had already opened, and its sample size and questions may have changed since it did."
    sections = {
        "Hypotheses": _hypotheses(materials),
        "Design": _design(materials),
        "Sample size": _sample_size(experiment),
        "Exclusions": _exclusions(materials),
        "Planned analyses": _analyses(experiment),
    }
    paragraphs = [f"Preregistration: {named(experiment.title)}", origin]
    for place, (heading, section) in enumerate(sections.items(), 1):
        paragraphs += [f"{place}. {heading}", *section]
    return "\n\n".join(paragraphs) + "\n"
