"""Celery's broker where there is no Redis: kombu's SQLAlchemy transport on a SQLite file."""

from typing import Any

from kombu.transport import sqlalchemy


class Channel(sqlalchemy.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        message = super()._get(queue)
        # kombu only hides delivered rows, so the file would grow for ever.
        self.session.query(self.message_cls).filter_by(visible=False).delete(synchronize_session=False)
        self.session.commit()
        return message


class Transport(sqlalchemy.Transport):
    Channel = Channel
    polling_interval = 0.1  # As a transport option it would be passed on to SQLAlchemy, which refuses it.
