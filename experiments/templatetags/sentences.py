from itertools import zip_longest
from typing import Any

from django import template
from django.utils.safestring import SafeString, mark_safe

from ..design.document import Sentence
from ..design.lists import ListPlan, letter_of
from ..text.markup import to_html

register = template.Library()


@register.filter
def styled(text: str | None) -> SafeString:
    return mark_safe(to_html(text or ""))  # In a draft, a cell may have neither text nor a recording yet.


@register.filter
def with_contexts(trial: dict[str, Any]) -> list[tuple[str, str]]:
    """Each sentence with its context. One that a pair shares is given once."""
    contexts = dict.fromkeys(trial.get("contexts", ()))
    return list(zip_longest(trial["sentences"], contexts, fillvalue=""))


@register.filter
def attributes(sentence: Sentence) -> list[tuple[str, str]]:
    """In a template, `attributes.items` would give the attribute that is called “items”."""
    return [(name, str(value)) for name, value in sentence.attributes.items()]


@register.filter
def letter(condition: int) -> str:
    return letter_of(condition)


@register.filter
def condition_name(plan: ListPlan, condition: int) -> str:
    return ", ".join(plan.labels(condition))
