import pytest
from rest_framework.test import APIClient

from analysis.jobs import requesting, stored_results
from minijudge_web.cli import main

from .clients import signed_in
from .server import Server
from .studies import Survey, design


@pytest.fixture
def owner(db):
    return signed_in("owner@example.org")


@pytest.fixture
def stranger(db):
    return signed_in("stranger@example.org")


@pytest.fixture
def visitor(db):
    return APIClient()


@pytest.fixture
def survey(owner, visitor):
    """Opens an experiment, from a whole document or from the arguments of `design`."""
    return lambda document=None, **options: Survey(owner, visitor, document or design(**options))


@pytest.fixture(autouse=True)
def sent(monkeypatch):
    """The jobs handed to the broker by this process."""
    messages = []
    monkeypatch.setattr(requesting.app, "send_task", lambda name, arguments, **_: messages.append(arguments[0]))
    monkeypatch.setitem(stored_results.SECONDS_TO_WAIT, "queued", 0)  # No worker will come.
    return messages


@pytest.fixture
def results(db):
    """Asks for a survey's results, and does the worker's part."""
    from analysis.jobs.running import run_job

    def run(survey):
        job = survey.researcher.post(f"{survey.url}analyses/").json()
        run_job(job["id"])
        job = survey.researcher.get(job["url"]).json()
        assert job["state"] == "done", job["error"]
        return job["result"]

    return run


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs `minijudge` in this process, and gives its exit status and output."""

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["minijudge", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code or 0, capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """One real server and worker, for tests that leave it running."""
    with Server(tmp_path_factory.mktemp("site")) as server:
        yield server.start()
