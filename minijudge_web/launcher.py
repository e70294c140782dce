"""Runs the web server and Celery workers as children that never outlive this process."""

import errno
import multiprocessing
import os
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPConnection
from typing import Any

import click
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from experiments.base.disk import empty_journal_before_leaving

from . import start_django

DEFAULT_PORT = 8000
JOBS_AT_ONCE = 8  # of which one can be long
SERVER_THREADS = 256  # They are started as needed, and only wait.


def exit_with_parent() -> None:
    """A parent that is killed can't stop its children, so each child watches for that itself."""
    parent = multiprocessing.parent_process()

    def watch() -> None:
        assert parent is not None
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def run_worker() -> None:
    start_django()
    from .celery import app

    quiet = ["--without-mingle", "--without-gossip", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", "--pool=threads", f"--concurrency={JOBS_AT_ONCE}", *quiet])


def _worker_child() -> None:
    exit_with_parent()
    if hasattr(os, "setpgrp"):
        os.setpgrp()  # Ctrl-C is for the parent alone.
        os.nice(5)  # Participants' requests come before statistics.
    run_worker()


def _load_site(_target: str) -> Any:
    exit_with_parent()
    from .wsgi import application  # isort: skip (it sets Django up)
    from .guards.slow_clients import buffer_request_bodies

    return buffer_request_bodies(application)


class Worker(threading.Thread):
    """Keeps one worker process alive."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self._stopping = threading.Event()
        self._lock = threading.Lock()
        self._process: Any = None

    def run(self) -> None:
        while True:
            with self._lock:
                if self._stopping.is_set():
                    return
                self._process = multiprocessing.get_context("spawn").Process(target=_worker_child, name="worker")
                self._process.start()
            self._process.join()
            self._stopping.wait(1)

    def stop(self) -> None:
        with self._lock:
            self._stopping.set()
            if self._process:
                self._process.kill()  # An interrupted job runs again at the next start.
        self.join()


def choose_port(address: str, wanted: int | None) -> int:
    """granian shares a port with another server in silence, so check first that it is free."""
    candidates = [wanted] if wanted else range(DEFAULT_PORT, DEFAULT_PORT + 20)
    for port in candidates:
        try:
            socket.create_server((address, port)).close()
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise click.UsageError(f"Can't listen on {address}, port {port}: {error.strerror}.") from None
        else:
            return port
    raise click.UsageError(
        f"Port {port} is in use. Is MiniJudge already running? Otherwise choose another with --port."
    )


def _when_ready(address: str, port: int, action: Callable[[], None]) -> None:
    host = "127.0.0.1" if address == "0.0.0.0" else address
    while True:
        with suppress(OSError):
            connection = HTTPConnection(host, port, timeout=30)
            connection.request("GET", "/healthz", headers={"Host": "localhost"})
            status = connection.getresponse().status
            connection.close()
            if status == 200:
                action()
                return
        time.sleep(0.1)


def serve(address: str, port: int, web_processes: int, worker_count: int, on_ready: Callable[[], None]) -> None:
    server = Granian(
        "minijudge_web.wsgi:application",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        workers=web_processes,
        blocking_threads=SERVER_THREADS,
        backlog=4096,
        websockets=False,
        log_level=LogLevels.error,
        respawn_failed_workers=True,
        respawn_interval=0.5,
        workers_kill_timeout=3,
    )
    workers = [Worker() for _ in range(worker_count)]
    for worker in workers:
        worker.start()
    threading.Thread(target=_when_ready, args=(address, port, on_ready), daemon=True).start()
    try:
        server.serve(target_loader=_load_site)
    finally:
        for worker in workers:
            worker.stop()
        empty_journal_before_leaving()
