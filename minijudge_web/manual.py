"""Serves docs/ as the manual, so that pages can link to it with no internet. Its addresses are its files' names."""

from functools import cache

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from experiments.base.assets import ASSETS_DIR

PAGES = {
    "tutorial.md": "Tutorial",
    "designing.md": "Designing",
    "parts.md": "Parts and groups",
    "trials.md": "Trials",
    "collecting.md": "Collecting",
    "results.md": "Results",
    "analyses.md": "Analyses",
    "methods.md": "Methods",
    "models.md": "Models",
    "importing.md": "Importing",
    "interfaces.md": "Scripting",
    "deployment.md": "Deployment",
    "privacy.md": "Privacy",
    "performance.md": "Performance",
    "architecture.md": "Architecture",
}
# The content policy refuses inline styles, and what scrolls must be in a keyboard's reach.
HTML_REPLACEMENTS = {
    'style="text-align:right"': 'class="numeric"',
    "<table>": '<div class="table" tabindex="0"><table>',
    "</table>": "</table></div>",
    "<pre>": '<pre tabindex="0">',
}


@cache
def _as_html(name: str) -> str:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.anchors import anchors_plugin

    reader = MarkdownIt("commonmark", {"html": False}).enable("table").use(anchors_plugin, max_level=3)
    html = reader.render((ASSETS_DIR / "docs" / name).read_text("utf-8"))
    for plain, ours in HTML_REPLACEMENTS.items():
        html = html.replace(plain, ours)
    return html


@login_not_required
@require_safe
def manual(request: HttpRequest, name: str) -> HttpResponse:
    if name not in PAGES:
        raise Http404
    return render(request, "manual.html", {"pages": PAGES, "name": name, "title": PAGES[name], "text": _as_html(name)})
