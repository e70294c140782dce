"""A model field that Django lacks."""

import json
from typing import Any

from django.db import models


class OrderedJSONField(models.TextField):
    """JSON whose keys stay in their order, as a model's coefficients must. PostgreSQL sorts those of a JSONField."""

    def from_db_value(self, value: str | None, expression: Any, connection: Any) -> Any:
        return None if value is None else json.loads(value)

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else json.dumps(value, allow_nan=False)
