"""The real server and worker, under races and kills."""

import os
import signal
import socket
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import psutil
import pytest

from ..server import Server, finished_analysis, wait_for
from ..studies import GAP, THAT, design

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


def is_alive(process):
    return process.is_running() and process.status() != psutil.STATUS_ZOMBIE


def together(action, times):
    with ThreadPoolExecutor(times) as pool:
        return list(pool.map(action, range(times)))


def test_forty_simultaneous_starts_fill_four_lists_equally(site):
    study = site.survey(design(sets=4, factors=[THAT, GAP], distribution="latin-square", participants=40))
    sessions = together(lambda _: study.start().json(), 40)
    lists = Counter(frozenset(trial["sentences"][0] for trial in session["trials"]) for session in sessions)
    assert list(lists.values()) == [10, 10, 10, 10]


def test_the_cap_holds_under_a_race(site):
    study = site.survey(design(participants=3))
    assert Counter(together(lambda _: study.start().status_code, 20)) == {201: 3, 409: 17}


def test_people_who_finish_together_are_judged_against_each_other(site):
    document = design(sets=1, participants=6, exclusion_rules={"most_sds_below_on_known_answers": 2})
    study = site.survey(document | {"fillers": [{"text": "Good.", "expected": "good"}]})
    sessions = [study.start().json() for _ in range(6)]  # It takes all six to make the first an outlier.
    together(lambda index: study.finish(sessions[index], lambda _: int(index > 0)), 6)
    assert {row["participant"] for row in study.rows() if row["exclusion"]} == {"1"}


def test_answers_that_arrive_together_still_complete_the_survey(site):
    study = site.survey(design(sets=4))
    for _ in range(5):
        session = study.start().json()
        # Each of the 8 positions is answered twice at once, with a no and with a yes.
        together(lambda index, session=session: study.answer(session, index % 8 + 1, index // 8), 16)
    assert Counter(row["status"] for row in study.rows()) == {"complete": 40}


def test_the_worker_analyses_on_request(site):
    study = site.survey(design(sets=8, participants=8))
    study.take(people=8)
    effect = finished_analysis(study)["contrasts"][0]["effects"][0]
    assert effect["scope"] == "speakers and sets"
    assert effect["exact_p"] == 2 / 2**8
    assert effect["p"] < 0.01


def test_phones_that_stall_mid_request_hold_nobody_up(site):
    study = site.survey(design())
    head = f"POST /api/surveys/{study.slug}/participants/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 17\r\n"
    with ExitStack() as stack:
        phones = [stack.enter_context(socket.create_connection(("127.0.0.1", site.port))) for _ in range(20)]
        for phone in phones:
            phone.sendall(f'{head}Content-Type: application/json\r\n\r\n{{"cons'.encode())
        study.take()
        phones[0].sendall(b'ent": true}')
        assert phones[0].recv(100).startswith(b"HTTP/1.1 201")
    assert study.researcher.get(f"{study.url}participants/").json()["count"] == 2


def test_safe_defaults(site):
    processes = [site.process, *site.process.children()]
    connections = [connection for process in processes for connection in process.net_connections()]
    listening = {connection.laddr.ip for connection in connections if connection.status == "LISTEN"}
    assert listening == {"127.0.0.1"}
    assert "DEBUG" not in site.visitor.get("/no-such-page").text
    assert site.visitor.get("/healthz", headers={"Host": "rebound.example"}).status_code == 400


def test_bad_commands_exit_with_one_message(site):
    for arguments, cause in [(("--port", str(site.port)), "is in use"), (("token", "nobody"), "not an email address")]:
        ended = site.run(*arguments)
        assert ended.returncode == 2
        assert ended.stderr.count("\n") == 1
        assert cause in ended.stderr


def test_kill_under_load_loses_no_acknowledged_answer(tmp_path):
    with Server(tmp_path) as server:
        study = server.start().survey(design(sets=100, participants=8))
        acknowledged = set()
        sessions = [study.start().json() for _ in range(8)]

        def answer_until_cut_off(person):
            try:
                for position in range(1, 201):
                    if study.answer(sessions[person], position, position % 2).status_code == 200:
                        acknowledged.add((str(person + 1), str(position), str(position % 2)))
                    if len(acknowledged) > 300 and person == 0:
                        server.kill()
            except httpx.TransportError:
                return

        together(answer_until_cut_off, 8)
        server.start()
        assert 300 < len(acknowledged) < 1600
        assert acknowledged <= {(row["participant"], row["order"], row["response"]) for row in study.rows()}


@posix_only
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_no_orphan_is_left(tmp_path, ending):
    with Server(tmp_path) as server:
        children = server.start().process.children(recursive=True)
        assert len(children) >= 2
        if ending == "SIGINT":  # Ctrl-C goes to the whole foreground group.
            os.killpg(server.process.pid, signal.SIGINT)
        else:
            os.kill(server.process.pid, getattr(signal, ending))
        server.process.wait(30)
        wait_for(lambda: not any(is_alive(child) for child in children), 30)
        assert "Traceback" not in server.log


@posix_only
def test_a_job_runs_again_after_its_worker_is_killed(site):
    study = site.survey(design(participants=6))
    study.take(people=6)
    [worker] = site.workers
    worker.suspend()
    job = study.researcher.post(f"{study.url}analyses/").json()
    claimed = site.run("manage", "shell", "-c", f"from analysis.jobs.running import _claim; assert _claim({job['id']})")
    worker.kill()
    assert claimed.returncode == 0, claimed.stderr
    assert finished_analysis(study)["contrasts"][0]["effects"][0]["p"] == 0.03125


def test_web_processes_do_not_import_the_engine(site):
    code = "import sys, minijudge_web.wsgi, minijudge_web.urls; print({'numba', 'pandas', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], env=site.environment, text=True).strip() == "set()"
