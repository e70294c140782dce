"""What a recipe did to the table before any statistics. Paragraphs and R's script read it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Preparation:
    """The filters and the transform themselves are in the recipe."""

    rows_before: int
    rows_after: int  # the filters
    numeric_columns: list[str]  # of the whole table; the others hold labels
    prompt: str = ""  # where the response is the answer to a further question
    prompt_range: tuple[float, float] | None = None  # the ends of that question's scale, if it has one
    has_outcomes: bool = False  # If so, a trial with no answer has no response time.
    part_column: str = ""
    parts_by_scale: list[list[str]] = field(default_factory=list)  # those z-scored together, if not all are
    part_responses: dict[str, str] = field(default_factory=dict)  # the part of each column response_PART
    predicting_parts: list[str] = field(default_factory=list)  # whose responses are a covariate, and not analysed
    pooled_groups: list[str] = field(default_factory=list)  # the design's groupings that the recipe sets aside
    logged_parts: list[str] = field(default_factory=list)  # whose z-scores are of logarithms
    is_logged: bool = False  # whether the transform took logarithms, perhaps on the way to z-scores
