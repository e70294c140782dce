"""Times every feature through each interface, on new inputs of the usual size and ten times that. Linux only."""

import io
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
import wave
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import httpx

from tests.server import Server

from .studies import answered, island_study

SIZES = {"usual": (24, 48), "10× sentences": (240, 48), "10× people": (24, 480)}  # sets, participants
PAGES = "/ /new/likert/ /import/ /analyse/ /account/ /tokens/ /people/ /manual/results.md /api/docs/ /api/schema/"
TABS = ". progress/ sentences/ lists/ preview/ plan/ participants/ settings/ sharing/ classroom/ qr.svg results/"
READS = (
    ". problems/ participants/ shares/ judgments.csv judgments.xlsx participants.csv materials.csv myers.txt "
    "examples.tex archive.zip archive.zip?answers=1"
)
FILES = ". report.html paragraphs.txt tables.tex analysis.R figure-1-conditions.svg figure-1-conditions.png"
COMMANDS = ["--help", "token a@example.org", "invite a@example.org", "manage check", "materials materials.csv"]
COMMANDS += ["analyze judgments.csv", "analyze judgments.csv --out report"]
MODEL = "response ~ That*Gap + (1|participant) + (1|set)"
FUNCTION = """
import time, pandas
from analysis.stats import analyze, fit_mixed
data = pandas.read_csv("judgments.csv")
for _ in range(2):
    started = time.perf_counter()
    {call}
print(time.perf_counter() - started)
"""
CALLS = {
    "analyze": (
        "analyze(data, response='response', participant='participant', "
        "set='set', factors=['That', 'Gap'], task='likert')"
    ),
    "fit_mixed": f"fit_mixed({MODEL!r}, data, 'ordinal').coefficients",
}


class Stopwatch:
    """Seconds and peak megabytes of each thing, by interface and name."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.found = dict[tuple[str, str], tuple[float, float]]()

    def time(self, interface: str, name: str, action: Callable[[], Any], runs: int = 1) -> Any:
        processes = self.server.workers if interface == "job" else self.server.web_processes
        for process in processes:
            Path(f"/proc/{process.pid}/clear_refs").write_text("5")  # Forget the peak so far.
        seconds = []
        while len(seconds) < runs and sum(seconds) < 2:
            started = time.perf_counter()
            reply = action()
            seconds.append(time.perf_counter() - started)
            assert getattr(reply, "status_code", 200) < 400, (name, reply.text)
        peaks = [re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{one.pid}/status").read_text())[0] for one in processes]
        self.record(interface, name, statistics.median(seconds), max(map(int, peaks)))
        return reply

    def record(self, interface: str, name: str, seconds: float, kilobytes: int) -> None:
        self.found[interface, name] = seconds, kilobytes / 1024
        print(f"{interface} {name}: {seconds:.3f} s", file=sys.stderr)

    def request(self, client: httpx.Client, method: str, url: str, label: str = "", **body: Any) -> httpx.Response:
        url = url.removesuffix(".")
        name = re.sub(r"/(\d+|[0-9a-f]{40}|[a-z2-9]{14})(?=/)", "/…", url) + label
        interface = "API" if url.startswith("/api/") else "page"
        return self.time(
            interface, f"{method} {name}", lambda: client.request(method, url, **body), 5 if method == "GET" else 1
        )

    def run(self, interface: str, name: str, arguments: list[str]) -> None:
        started = time.perf_counter()
        server = self.server
        with tempfile.TemporaryFile("w+") as output:
            process = subprocess.Popen(arguments, env=server.environment, cwd=server.folder, stdout=output)
            _, process.returncode, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
            assert process.returncode == 0, name
            output.seek(0)
            self.record(interface, name, float(output.read()) if interface == "function" else seconds, usage.ru_maxrss)


def signed_in(server: Server) -> httpx.Client:
    browser = httpx.Client(base_url=server.url, timeout=600, trust_env=False)
    link = server.run("invite", "linguist@example.org", "--admin", "--port", str(server.port)).stdout.split()[-1]
    form = browser.get(link, follow_redirects=True).url
    browser.post(
        form, data={"password": "a long enough phrase", "csrfmiddlewaretoken": browser.cookies["minijudge_csrf"]}
    )
    browser.headers["X-CSRFToken"] = browser.cookies["minijudge_csrf"]
    return browser


def job(client: httpx.Client, url: str, **body: Any) -> str:
    url = client.post(url, json=body).json()["url"]
    started = time.perf_counter()
    while (state := client.get(url).json()["state"]) in ("queued", "running"):
        time.sleep(0.02 + (time.perf_counter() - started) / 50)  # Polling takes time from the worker.
    assert state == "done", url
    return httpx.URL(url).path


def designing(watch: Stopwatch, client: httpx.Client, document: dict[str, Any]) -> None:
    sets = document["contrasts"][0]["sets"]
    fillers = document["fillers"]
    pasted = {"sets": "\n".join(map("\t".join, sets)), "fillers": "\n".join(fillers), "distribution": "latin-square"}
    watch.request(client, "POST", "/new/likert/reading/", data=pasted)
    page = watch.request(client, "POST", "/new/likert/", data=pasted | {"draft": ""}).headers["Location"]
    for tab in (".", "sentences/", "checks/"):
        watch.request(client, "GET", page + tab, " (draft)")
    watch.request(client, "POST", "/api/segments/", json={"sentences": sets[0]})
    draft = f"/api/experiments/{watch.request(client, 'POST', '/api/experiments/', json=document).json()['id']}/"
    watch.request(client, "PATCH", draft, json={"fillers": fillers[1:]})
    with wave.open(audio := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes(os.urandom(96_000))
    watch.request(
        client,
        "POST",
        f"{draft}recordings/",
        files=[("files", (f"{n}.wav", audio.getvalue() + bytes(n))) for n in range(24)],
    )
    (watch.server.folder / "materials.csv").write_bytes(materials := client.get(f"{draft}materials.csv").content)
    watch.request(client, "POST", "/import/", files={"file": ("materials.csv", materials)})
    empty = client.post("/api/experiments/", json={"contrasts": [{"sets": [[None, None]]}]}).json()["id"]
    watch.request(client, "POST", f"/api/experiments/{empty}/materials/", files={"file": ("materials.csv", materials)})
    watch.request(client, "POST", f"{draft}duplicate/")
    watch.request(client, "POST", f"{page}open/")
    watch.request(client, "POST", f"{page}paper/", data={"count": 4})
    for tab in ("paper/", "paper/print/", "paper/1/"):
        watch.request(client, "GET", page + tab)
    watch.request(client, "PUT", f"/api{page}sheets/1/", json={"answers": ["4"] * 3 * len(sets)})


def reading(watch: Stopwatch, client: httpx.Client, study: Any) -> None:
    analysis = watch.time("job", "results", lambda: job(client, f"{study.url}analyses/"))
    watch.time("job", "power, default sizes", lambda: job(client, f"{study.url}plans/"))
    watch.time("job", "resampling", lambda: job(client, f"{study.url}plans/", kind="resampling"))
    for start, endings in [("", PAGES), (f"/experiments/{study.id}/", TABS), (study.url, READS), (analysis, FILES)]:
        for ending in endings.split():
            watch.request(client, "GET", start + ending)
    (watch.server.folder / "judgments.csv").write_bytes(judgments := study.download())
    watch.request(client, "POST", "/analyse/", " (as the page loads, once)")
    watch.request(client, "POST", "/analyse/", files={"file": ("judgments.csv", judgments)})
    imported = watch.request(client, "POST", "/api/imports/", files={"file": ("judgments.csv", judgments)}).json()
    watch.time("job", "results of an import", lambda: job(client, f"/api/experiments/{imported['id']}/analyses/"))
    watch.request(client, "POST", "/api/archives/", files={"file": ("a.zip", study.download("archive.zip?answers=1"))})


def collecting(watch: Stopwatch, client: httpx.Client, study: Any) -> None:
    watch.request(client, "PUT", f"{study.url}participants/1/exclusion/", json={"reason": "To free a place"})
    watch.request(study.visitor, "GET", f"/s/{study.slug}/")
    session = watch.request(study.visitor, "POST", f"/api/surveys/{study.slug}/participants/", json={"consent": True})
    own = f"/api/participants/{session.json()['token']}/"
    watch.request(study.visitor, "PUT", f"{own}answers/1/", json={"value": 1})
    watch.request(study.visitor, "GET", own)
    watch.request(study.visitor, "DELETE", own)
    watch.request(client, "PATCH", f"{study.url}sentences/1/", json={"text": "Corrected?"})
    for action in ("close/", "anonymise/"):
        watch.request(client, "POST", study.url + action)
    watch.request(client, "DELETE", study.url)


def commands(watch: Stopwatch, sets: int, people: int) -> None:
    power = f"power --task likert --design 2x2 --distribution latin-square --sets {sets} --speakers {people}"
    for line in (*COMMANDS, power, "backup backup.zip"):
        watch.run("command", line.partition(" --task")[0], [*watch.server.command, *line.split()])
    watch.run("command", "fit", [*watch.server.command, "fit", "judgments.csv", MODEL, "--family", "ordinal"])
    for name, call in CALLS.items():
        watch.run("function", name, [sys.executable, "-c", FUNCTION.format(call=call)])
    watch.server.kill()
    watch.run("command", "restore", [*watch.server.command, "restore", "backup.zip", "--replace"])


def first_use(seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder, Server(folder, XDG_CACHE_HOME=folder) as server:
        started = time.perf_counter()
        server.start()
        print(f"The first start takes {time.perf_counter() - started:.1f} s.", end=" ")
        study = answered(server, island_study(random.Random(seed), *SIZES["usual"]), seed)
        job(study.researcher, f"{study.url}analyses/")
        print(
            "The first results, with the models compiled, "
            f"are ready {time.perf_counter() - started:.0f} s after it began."
        )
        for command in ("serve", "demo"):
            server.kill()
            started = time.perf_counter()
            server.start(command)
            print(f"Then `minijudge {command}` starts in {time.perf_counter() - started:.1f} s.")


@click.command()
@click.option("--seed", type=int, default=lambda: random.randrange(10**6), help="The default is a new one.")
@click.option("--quick", is_flag=True, help="Only the usual size, and no compiling.")
def main(seed: int, quick: bool) -> None:
    print(f"Seed {seed}.")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # as on a user's computer
    rows = defaultdict(list)
    sizes = dict(list(SIZES.items())[: 1 if quick else None])
    for sets, people in sizes.values():
        with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
            watch = Stopwatch(server.start())
            generator = random.Random(seed)
            client = signed_in(server)
            warming = answered(server, island_study(generator, 8, 8), seed)
            job(client, f"{warming.url}analyses/")
            study = answered(server, island_study(generator, sets, people), seed)
            designing(watch, client, island_study(generator, sets, people))
            reading(watch, client, study)
            collecting(watch, client, study)
            commands(watch, sets, people)
        for key, (seconds, megabytes) in watch.found.items():
            rows[key].append(f"{1000 * seconds:,.0f} ({megabytes:,.0f})")
    print(f"\n| Interface | ms (peak MB) | {' | '.join(sizes)} |\n|---|---|{'--:|' * len(sizes)}")
    for (interface, name), cells in sorted(rows.items(), key=lambda row: row[0][0]):
        print(f"| {interface} | `{name}` | {' | '.join(cells)} |")
    if not quick:
        first_use(seed)


if __name__ == "__main__":
    main()
