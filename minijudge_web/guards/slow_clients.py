"""Keeps a phone that loses its signal mid-request from holding one of the few threads that use the database."""

import io
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.core.signals import request_finished
from django.db import connections

from .sizes import LARGEST_PUBLIC_REQUEST, declared_length

SITE_THREADS = 4  # More would only queue for SQLite's lock, or use up PostgreSQL's connections.


def buffer_request_bodies(site: WSGIApplication) -> WSGIApplication:
    """The web server's many threads wait for bodies and send replies. The site runs in a few of its own."""
    pool = ThreadPoolExecutor(SITE_THREADS, "site")

    def close_stray_connections(**_: Any) -> None:
        # This runs in the server's thread, which has one only if it streamed a download or took an upload.
        connections.close_all()

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        length = declared_length(environ)
        if length > LARGEST_PUBLIC_REQUEST:
            return site(environ, start_response)  # It is read only if a researcher sent it.
        body = environ["wsgi.input"].read(length) if length else b""
        environ["wsgi.input"] = io.BytesIO(body)
        return pool.submit(site, environ, start_response).result()

    request_finished.connect(close_stray_connections, weak=False)
    return application
