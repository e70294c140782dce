"""The methods paragraph. Every sentence comes from a record of what was shown or run."""

from collections.abc import Iterator
from statistics import fmean

from ..stats.results import ContrastDesign, Result, StudyFactor
from .analysis_methods import analysis_sentences
from .findings import sentence_case
from .model_paragraphs import model_methods
from .names import condition_name, named, quoted
from .numbers import count, listed
from .preparation import preparation_sentences
from .procedure import BackgroundTally, Dealing, Procedure
from .survey_parts import group_sentences, part_sentences
from .verdicts import caveats


def methods_paragraph(result: Result, procedure: Procedure | None) -> str:
    sentences = [*caveats(result), f"The analysis covers {count(result.participants, 'participant')}."]
    sentences += _participants(result, procedure)
    if result.participants:
        sentences += _materials(result, procedure)
    sentences += _task(result, procedure)
    sentences += preparation_sentences(result)
    sentences += model_methods(result)
    sentences += analysis_sentences(result)
    sentences.append(f"The analysis was made with MiniJudge {result.version}.")
    return " ".join(sentences)


def _participants(result: Result, procedure: Procedure | None) -> Iterator[str]:
    if result.participants + result.outliers < (result.planned or 0) and not result.interim:
        yield f"We had planned {result.planned}."
    if procedure and procedure.platform:
        yield f"They were recruited through {procedure.platform}."
    if procedure and procedure.rules:
        yield f"By rules set in advance, we would exclude anyone who {listed(procedure.rules, 'or')}."
    if result.left_out:
        reasons = "; ".join(f"{named(reason)}: {number}" for reason, number in result.left_out.items())
        yield f"We excluded {sum(result.left_out.values())} more ({reasons})."
    if result.reinstated:
        yield f"We kept {count(result.reinstated, 'participant')} whom a rule had excluded."
    if procedure and procedure.unfinished:
        yield f"Another {procedure.unfinished} started and did not finish."
    if procedure:
        yield from map(_background, procedure.background)
        yield from group_sentences(procedure)


def _background(tally: BackgroundTally) -> str:
    asked = f"Asked {quoted(tally.question)},"
    if tally.numbers:
        numbers = tally.numbers
        return (
            f"{asked} {count(len(numbers), 'participant')} answered, from {min(numbers):g} to {max(numbers):g} "
            f"with a mean of {fmean(numbers):.1f}."
        )
    answers = [f"{number} answered {quoted(option)}" for option, number in tally.counts.items()]
    return f"{asked} {listed(answers)}."


def _item_noun(procedure: Procedure | None) -> str:
    return procedure.item if procedure else "item"


def _materials(result: Result, procedure: Procedure | None) -> Iterator[str]:
    noun = _item_noun(procedure)
    contrasts = [contrast for contrast in result.designs if contrast.exposure]
    if len(contrasts) == 1:
        yield f"The materials were {count(contrasts[0].sets, 'matched set')} of {noun}s{_factors(contrasts[0])}."
    elif contrasts:
        sets = sum(contrast.sets for contrast in contrasts)
        yield f"The materials were {count(sets, 'matched set')} of {noun}s, testing {len(contrasts)} contrasts."
    if procedure and procedure.spoken != "none" and not procedure.parts and noun != "recording":
        yield f"{'Each' if procedure.spoken == 'all' else 'Some'} had a recording, which was played before the answer."

    names_by_dealing: dict[str, list[str]] = {}
    for contrast in contrasts:
        dealing = procedure.dealings[contrast.name] if procedure else None
        words = _dealing(contrast, dealing, _shown(contrast, noun))
        if procedure and procedure.parts and contrast.participants < result.participants:
            words += f" (of the {contrast.participants} who answered any of it)"
        names_by_dealing.setdefault(words, []).append(quoted(contrast.name))
    for words, names in names_by_dealing.items():
        if len(contrasts) == 1:
            yield f"{sentence_case(words)}."
        else:
            yield f"In {'each contrast' if len(names) == len(contrasts) else listed(names)}, {words}."


def _shown(contrast: ContrastDesign, noun: str) -> str:
    if contrast.choice and len(contrast.choice.levels) > 2:
        return "choice"
    return "pair" if contrast.compares else noun


def _factors(contrast: ContrastDesign) -> str:
    def described(factor: StudyFactor) -> str:
        details = [condition_name(factor.levels)]
        if factor.name in contrast.between_speakers:
            details.append("between speakers")
        if factor.name in contrast.between_sets:
            details.append("between sets")
        return f"{named(factor.name)} ({'; '.join(details)})"

    factors = [described(factor) for factor in [contrast.choice, *contrast.factors] if factor]
    if not factors:
        return ""
    is_crossed = len(factors) > 1 and contrast.has_every_condition
    return f", {'crossing' if is_crossed else 'varying'} {listed(factors)}"


def _dealing(contrast: ContrastDesign, dealing: Dealing | None, shown: str) -> str:
    exposure = contrast.exposure
    assert exposure
    if dealing and dealing.method == "snap":
        different = "a different pair" if contrast.participants == contrast.sets else "one pair"
        return f"each participant judged {different}, following the SNAP procedure (Mahowald et al. 2016)"
    if exposure.fewest == exposure.items:
        everything = f"all {count(exposure.items, shown)}" if exposure.items > 1 else f"the one {shown}"
        return f"every participant was given {everything}"
    amount = str(exposure.most) if exposure.fewest == exposure.most else f"{exposure.fewest} to {exposure.most}"
    given = f"each participant was given {amount} of the {count(exposure.items, shown)}"
    if exposure.one_per_set:
        given += ", and at most one of each set"
    if dealing and dealing.method == "latin-square":
        return f"{shown}s were distributed over {dealing.lists} lists in a Latin square, so that {given}"
    if dealing and dealing.method == "groups":
        return f"participants were assigned in turn to {dealing.lists} groups, so that {given}"
    return given


def _task(result: Result, procedure: Procedure | None) -> Iterator[str]:
    low, high = result.answer_range
    ends = f" from {low:g} to {high:g}" if result.range_is_stated else ""
    action = result.task_class.action.format(item=_item_noun(procedure), range=ends)
    if procedure is None:
        yield f"Participants {action}."
        if any(contrast.has_prediction for contrast in result.contrasts):  # Only a file has no procedure.
            yield "The prediction was entered for this analysis after the answers had been collected."
        return
    if procedure.parts:
        yield from part_sentences(procedure)
        yield from _particulars(procedure)
        yield from _setting(procedure)
        return
    yield from _other_items(procedure)
    yield from _particulars(procedure)
    yield f"Participants {action}, in answer to the question {quoted(procedure.prompt)}."
    if procedure.scale_labels:
        labels = [f"{point} was labelled {quoted(label)}" for point, label in procedure.scale_labels.items()]
        yield f"On the scale, {listed(labels)}."
    yield from _presentation(result, procedure)
    yield from _setting(procedure)


def _other_items(procedure: Procedure) -> Iterator[str]:
    extras = {"filler": procedure.fillers, "practice item": procedure.practice, "attention check": procedure.checks}
    if added := listed([count(amount, noun) for noun, amount in extras.items() if amount]):
        yield f"Everyone was also given {added}."
    if procedure.has_contexts:
        yield f"A context was shown above each {procedure.item} that had one."


def _particulars(procedure: Procedure) -> Iterator[str]:
    if procedure.shares_sentences:
        yield f"A {procedure.item} that served several contrasts was judged once."
    if procedure.questions:
        yield f"A comprehension question followed {count(procedure.questions, 'item')}."
    if procedure.corrected:
        yield f"We corrected the wording of {count(procedure.corrected, 'item')} while the survey was open."


def _presentation(result: Result, procedure: Procedure) -> Iterator[str]:
    targets = sum(contrast.exposure.most for contrast in result.designs if contrast.exposure)
    if targets + procedure.fillers + procedure.checks > 1:
        yield "Each participant had their own random order."
    if result.task_class.compares:
        yield "The sides of each pair were balanced."


def _setting(procedure: Procedure) -> Iterator[str]:
    yield f"The survey's language was set to {quoted(procedure.language)}."
    if procedure.on_paper:
        yield f"{count(procedure.on_paper, 'participant')} answered on paper."
