"""How an effect differs between speakers, in words."""

from collections.abc import Iterator

from ..stats.results import DIALECT_ALPHA, ContrastResult, Effect, Interval, Result, Scale, SpeakerVariation
from .names import condition_name
from .numbers import count, listed, p_phrase, percent, proportion, size_number
from .text_table import TextTable

WIDEST_SHARE_SHOWN = 0.6  # With a wider interval, the estimate is left unsaid.
MOST_SPEAKERS_LISTED = 1000


def is_informative(share: Interval) -> bool:
    return round((share.upper or 0) - (share.lower or 0), 2) <= WIDEST_SHARE_SHOWN


def _amount(size: float, scale: Scale) -> str:
    return size_number(100 * size if scale == "percentage points" else size, scale)


def _own_size(size: float, effect: Effect, scale: Scale) -> str:
    return f"{_amount(size, scale)} {scale}" if effect.factors else f"{percent(size)} of choices"


def _speakers(variation: SpeakerVariation) -> str:
    return f"“{condition_name(variation.group)}” speakers" if variation.group else "speakers"


def _share_sentence(variation: SpeakerVariation, share: Interval) -> str:
    interval = f"95% interval {percent(share.lower or 0)} to {percent(share.upper or 0)}"
    if not is_informative(share):
        return f"The answers can't tell what share of {_speakers(variation)} have this effect ({interval})."
    return f"An estimated {percent(share.estimate)} of {_speakers(variation)} have this effect ({interval})."


def _share_remarks(contrast: ContrastResult) -> Iterator[str]:
    """Who counts is said once, since the average is that of all the groups."""
    sentences = [_share_sentence(one, one.share) for one in contrast.speaker_variation if one.share]
    estimated = [one for one in contrast.speaker_variation if one.share and is_informative(one.share)]
    if estimated:
        least = f"{_amount(abs(estimated[0].least_effect or 0), estimated[0].scale)} {estimated[0].scale}"
        sentences.append(
            f"That counts those whose own effect, apart from noise, is at least {least}, a third of the average."
        )
    if sentences:
        yield " ".join(sentences)


def _dialect_sentences(contrast: ContrastResult) -> Iterator[str]:
    main = contrast.main_effect
    for variation in contrast.speaker_variation:
        if main and variation.dialects:
            first, second = variation.dialects
            among = f" of {_speakers(variation)}" if variation.group else ""
            noun = "effect" if main.factors else "preference"
            stronger = _own_size(first.mean_effect, main, variation.scale)
            weaker = _own_size(second.mean_effect, main, variation.scale)
            yield (
                f"The answers{among} look like two dialects: the {noun} averages {stronger} for "
                f"{count(len(first.speakers), 'speaker')}, and {weaker} for the other {len(second.speakers):,} "
                f"({p_phrase(variation.dialects_p)} against one population). Two readings of the sentences, or two "
                "ways of doing the task, would look the same."
            )


def says_more_of_speakers(effect: Effect, contrast: ContrastResult) -> bool:
    """Whether the remarks give a share, or dialects."""
    has_dialects = any(one.dialects for one in contrast.speaker_variation)
    shares = [one.share for one in contrast.speaker_variation if one.share]
    return effect.main and (has_dialects or (effect.is_claimed and any(map(is_informative, shares))))


def speaker_remarks(effect: Effect, contrast: ContrastResult) -> Iterator[str]:
    if not effect.main:
        return
    yield from _dialect_sentences(contrast)
    if effect.is_claimed:
        yield from _share_remarks(contrast)


def speaker_methods(result: Result) -> Iterator[str]:
    analyses = [one for contrast in result.contrasts for one in contrast.tested]
    variations = [variation for one in analyses for variation in one.speaker_variation]
    if any(variation.share for variation in variations):
        yield (
            "We estimated the share of speakers who have an effect from their own effects and standard errors, by "
            "nonparametric maximum likelihood (Kiefer & Wolfowitz 1956), with a profile-likelihood interval."
        )
    if any(variation.dialects_were_sought for variation in variations):
        yield (
            "We screened speakers' own effects for two clusters (Engelman & Hartigan 1969), and would report dialects "
            "only if a parametric bootstrap of one population (McLachlan 1987) rejected it at "
            f"{proportion(DIALECT_ALPHA, 3)}."
        )


def own_effects_tables(contrast: ContrastResult) -> Iterator[TextTable]:
    has_factors = contrast.main_effect and contrast.main_effect.factors
    for variation in contrast.speaker_variation:
        dialect_of = {
            speaker: str(number) for number, one in enumerate(variation.dialects, 1) for speaker in one.speakers
        }
        rows = []
        for own in variation.own_effects[:MOST_SPEAKERS_LISTED]:
            bounds = [
                _amount(bound, variation.scale) for bound in (own.size.lower, own.size.upper) if bound is not None
            ]
            row = [own.speaker, _amount(own.size.estimate, variation.scale), listed(bounds, "to") or "–"]
            rows.append([*row, dialect_of[own.speaker]] if dialect_of else row)
        heading = "Effect" if has_factors else "Share"
        header = ["Participant", heading, "95% interval"]
        if dialect_of:
            header.append("Dialect")
        sizes = f"Effects are in {variation.scale}" if has_factors else "Shares are per cent of choices"
        notes = [f"{sizes}, and allow for which sentences each speaker was given."]
        if len(variation.own_effects) > len(rows):
            notes.append(f"These are the first {len(rows):,} of {len(variation.own_effects):,}. The JSON has all.")
        group = f": {condition_name(variation.group)}" if variation.group else ""
        yield TextTable(f"Effects by speaker{group}", header, rows, notes=notes)
