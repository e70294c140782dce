"""A PostgreSQL and a Redis of one's own on loopback, which can be killed and started again."""

import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg
import redis

from .server import Server, free_port, kill_with_children, wait_for

_INSTALLED = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
POSTGRES = _INSTALLED[-1].parent if _INSTALLED else None
AVAILABLE = bool(POSTGRES and shutil.which("redis-server"))


class Service:
    user = None

    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()
        self.process = None
        folder.mkdir()

    def start(self):
        wait_for(self._is_up, 60)
        return self

    def _is_up(self):
        if not self.process or self.process.poll() is not None:  # What was killed may not have let go at first.
            self.process = subprocess.Popen(
                self.command, user=self.user, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
        return self.answers()

    def kill(self):
        kill_with_children(self.process)


class Postgres(Service):
    def __init__(self, folder):
        super().__init__(folder)
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            self.user = "postgres"
            shutil.chown(folder, self.user)
        initdb = [POSTGRES / "initdb", "-D", folder, "-U", "postgres", "--auth=trust", "-E", "UTF8", "--no-sync"]
        subprocess.run(initdb, user=self.user, cwd=folder, check=True, capture_output=True)
        self.command = [POSTGRES / "postgres", "-D", folder, "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"

    def answers(self):
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True


class Redis(Service):
    def __init__(self, folder):
        super().__init__(folder)
        self.command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.url = f"redis://127.0.0.1:{self.port}"

    def answers(self):
        try:
            with redis.Redis.from_url(self.url, retry=None) as client:
                return client.ping()
        except redis.ConnectionError:
            return False


@contextmanager
def running(set_up, folder, log_folder=None):
    """A “laptop” has the defaults. A “server” has PostgreSQL, Redis, two web processes and two workers."""
    with ExitStack() as stack:
        services = {}
        settings = {"DATABASE_URL": "", "REDIS_URL": "", "MINIJUDGE_DATA_DIR": str(folder / "data")}
        if set_up == "server":
            folder.chmod(0o755)
            for name, kind in (("DATABASE_URL", Postgres), ("REDIS_URL", Redis)):
                service = kind(folder / kind.__name__).start()
                services[kind] = service
                stack.callback(service.kill)
                settings[name] = service.url
            settings |= {"MINIJUDGE_WEB_PROCESSES": "2", "MINIJUDGE_WORKERS": "2"}
        server = stack.enter_context(Server(log_folder or folder, **settings))
        server.services = services
        yield server.start()
