"""Work that a worker repeats for as long as it runs."""

import logging
import threading
import time
from collections.abc import Callable

from django.db import connection

logger = logging.getLogger(__name__)


def keep_doing(chore: Callable[[], None], seconds: float) -> None:
    """In a thread of the worker, since the broker may be what is down."""

    def repeat() -> None:
        while True:
            try:
                chore()
            except Exception as error:  # Whatever the cause, the next round must still come.
                logger.warning("%s will be tried again (%s: %s).", chore.__name__, type(error).__name__, error)
                connection.close()
            time.sleep(seconds)

    threading.Thread(target=repeat, daemon=True).start()
