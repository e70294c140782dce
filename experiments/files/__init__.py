"""Reads the files that researchers bring. Needs no Django."""

MOST_PROBLEMS_LISTED = 30


class FileError(ValueError):
    """A file can't be read. Each problem is a sentence for the researcher, naming the row where there is one."""

    def __init__(self, *problems: str) -> None:
        shown = list(problems)
        more = len(problems) - MOST_PROBLEMS_LISTED
        if more > 1:
            shown[MOST_PROBLEMS_LISTED:] = [f"And {more} more."]
        super().__init__("\n".join(shown))
        self.problems = shown
