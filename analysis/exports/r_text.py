"""Python's values as R source."""


def literal(value: object) -> str:
    """A value as R source."""
    if value is None:
        return "NA"
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, str):
        return '"' + "".join(map(_escaped, value)) + '"'
    if isinstance(value, dict):
        entries = ", ".join(f"{key} = {literal(item)}" for key, item in value.items())
        return f"list({entries})"
    if isinstance(value, list):
        items = ", ".join(map(literal, value))
        is_vector = value and not isinstance(value[0], list | dict)
        return f"c({items})" if is_vector else f"list({items})"
    return repr(value)


def _escaped(character: str) -> str:
    """All but plain ASCII is escaped, so that text stays text in any locale."""
    if " " <= character <= "~" and character not in '"\\':
        return character
    return f"\\U{{{ord(character):x}}}"
