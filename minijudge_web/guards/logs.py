"""Log lines that open nothing. A failed request is logged with its path, and some paths are secrets."""

import logging
import re
from typing import Any

from django.db import OperationalError

SECRETS = re.compile(
    r"(?<=/api/participants/)[^/\s]+|(?<=/api/surveys/)[^/\s]+|(?<=/s/)[^/\s]+|(?<=/welcome/)[^/\s]+"
    r"|(?<=/password/set/)\S+|(?<=://)[^/\s]+(?=@)|\b[0-9a-f]{40,}\b"
)


class WithoutSecrets(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return SECRETS.sub("***", super().format(record))

    def formatException(self, raised: Any) -> str:
        # While the database is down every participant retries, and a traceback for each would bury the cause.
        _, error, _ = raised
        if isinstance(error, OperationalError):
            return str(error)
        return super().formatException(raised)
