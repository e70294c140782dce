from django.urls import get_resolver


def routes(patterns=None):
    """The name and pattern of every route of the site."""
    for pattern in patterns or get_resolver().url_patterns:
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns)
        else:
            yield pattern.name, str(pattern.pattern)
