"""The real `minijudge` command, run on loopback with its own data folder."""

import os
import socket
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psutil
import psycopg

from .studies import Survey

COMMAND = [sys.executable, "-c", "from minijudge_web.cli import main; main()"]


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while True:
        if value := condition():
            return value
        assert time.monotonic() < deadline, "Gave up waiting"
        time.sleep(0.05)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def kill_with_children(parent):
    if parent and parent.poll() is None:
        own = psutil.Process(parent.pid)
        family = [own, *own.children(recursive=True)]
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        parent.wait()


class Server:
    def __init__(self, folder, command=COMMAND, **settings):
        self.folder = Path(folder)
        self.command = command
        self.process = None
        self.database = None
        self._researcher = None
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
        self.environment = {**inherited, "MINIJUDGE_DATA_DIR": str(self.folder / "data"), **settings}
        database_url = os.environ.get("TEST_DATABASE_URL")
        if database_url and "DATABASE_URL" not in settings:
            self.database = f"minijudge_{uuid.uuid4().hex}"
            self.administer(f"CREATE DATABASE {self.database}")
            self.environment["DATABASE_URL"] = urlsplit(database_url)._replace(path=self.database).geturl()
        redis_url = os.environ.get("TEST_REDIS_URL")
        if redis_url and "REDIS_URL" not in settings:
            self.environment["REDIS_URL"] = f"{redis_url}/{self.port % 1000}"
        self.visitor = httpx.Client(base_url=self.url, timeout=60, trust_env=False, limits=httpx.Limits())

    def administer(self, statement):
        with psycopg.connect(os.environ["TEST_DATABASE_URL"], autocommit=True) as connection:
            connection.execute(statement)

    def run(self, *arguments):
        return subprocess.run(
            [*self.command, *arguments], env=self.environment, cwd=self.folder, capture_output=True, text=True
        )

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def start(self, subcommand="serve"):
        with open(self.folder / "log", "w") as log:
            arguments = [*self.command, subcommand, "--port", str(self.port), "--no-browser"]
            self.process = psutil.Popen(
                arguments, env=self.environment, cwd=self.folder, stdout=log, stderr=log, start_new_session=True
            )
        wait_for(lambda: "is running" in self.log or self.process.poll() is not None)
        assert self.visitor.get("/healthz").status_code == 200, self.log
        return self

    def kill(self):
        kill_with_children(self.process)

    @property
    def workers(self):
        return [child for child in self.process.children() if child.nice() > self.process.nice()]

    @property
    def web_processes(self):
        def is_listening(process):
            return any(connection.status == "LISTEN" for connection in process.net_connections())

        return [child for child in self.process.children() if is_listening(child)]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self.visitor.close()
        if self.database:
            self.administer(f"DROP DATABASE {self.database} WITH (FORCE)")

    def researcher(self, email="linguist@example.org"):
        token = self.run("token", email).stdout.split()[-1]
        return httpx.Client(base_url=self.url, headers={"Authorization": f"Token {token}"}, timeout=60, trust_env=False)

    def survey(self, document):
        if self._researcher is None:
            self._researcher = self.researcher()
        return Survey(self._researcher, self.visitor, document)


def finished_analysis(survey):
    url = survey.researcher.post(f"{survey.url}analyses/").json()["url"]
    wait_for(lambda: survey.researcher.get(url).json()["state"] in ("done", "failed"))
    job = survey.researcher.get(url).json()
    assert job["state"] == "done", job
    return job["result"]
