"""1,000 participants at once, at a human pace, on both set-ups, while a researcher watches and asks for results."""

import asyncio
import json
import random
import re
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import click
import numpy as np
import psutil

from tests import services
from tests.studies import GAP, THAT, design

ARRIVAL_SECONDS = 30
SETS = 16
FILLERS = 24
FILES = [
    "base.css",
    "survey.css",
    *(f"js/{name}.js" for name in ["survey", "dom", "memory", "network", "outbox", "survey/answering", "survey/run"]),
]


class Browser:
    """One kept-alive connection. A client library would take much of the CPU that is being measured."""

    def __init__(self, port: int, times: dict[str, list[float]], headers: str = "") -> None:
        self.port = port
        self.times = times
        self.headers = headers
        self.streams: Any = None

    async def send(self, kind: str, method: str, path: str, data: Any = None) -> bytes:
        started = time.perf_counter()
        body = "" if data is None else json.dumps(data)
        if not self.streams or self.streams[0].at_eof():
            self.streams = await asyncio.open_connection("127.0.0.1", self.port)
        reader, writer = self.streams
        headers = f"Host: 127.0.0.1\r\n{self.headers}Content-Type: application/json\r\nContent-Length: {len(body)}"
        writer.write(f"{method} {path} HTTP/1.1\r\n{headers}\r\n\r\n{body}".encode())
        head = (await reader.readuntil(b"\r\n\r\n")).decode().lower()
        content = await reader.readexactly(int(re.findall(r"content-length: (\d+)", head)[0]))
        self.times[kind if head.startswith("http/1.1 2") else "errors"].append(time.perf_counter() - started)
        return content


async def participant(browser: Browser, slug: str, pace: float, generator: random.Random) -> None:
    await asyncio.sleep(generator.uniform(0, ARRIVAL_SECONDS))
    for path in (f"/s/{slug}/", *(f"/static/{name}" for name in FILES)):
        await browser.send("files", "GET", path)
    await asyncio.sleep(generator.uniform(2, 8))
    session = json.loads(await browser.send("start", "POST", f"/api/surveys/{slug}/participants/", {"consent": True}))
    for trial in session["trials"]:
        await asyncio.sleep(generator.uniform(0.25 * pace, 1.75 * pace))
        url = f"/api/participants/{session['token']}/answers/{trial['position']}/"
        await browser.send("answer", "PUT", url, {"value": generator.randint(1, 7), "rt_ms": 1000 * pace})


def processes_of(server: Any) -> list[psutil.Process]:
    roots = [psutil.Process(one.process.pid) for one in (server, *server.services.values())]
    return [process for root in roots for process in (root, *root.children(recursive=True))]


async def measure(server: Any, people: int, pace: float) -> str:
    options = {"task": "likert", "distribution": "latin-square", "participants": people}
    study = server.survey(design(SETS, [THAT, GAP], FILLERS, **options))
    times = defaultdict(list)
    researcher = Browser(server.port, times, f"Authorization: {study.researcher.headers['Authorization']}\r\n")
    crowd = asyncio.gather(
        *(participant(Browser(server.port, times), study.slug, pace, random.Random(n)) for n in range(people))
    )
    megabytes = 0.0
    while not crowd.done():
        await researcher.send("researcher", "GET", f"{study.url}participants/")
        await researcher.send("researcher", "POST", f"{study.url}analyses/")
        # Shared pages are divided among the processes that share them.
        used = await asyncio.to_thread(lambda: sum(one.memory_full_info().pss for one in processes_of(server)))
        megabytes = max(megabytes, used / 2**20)
        await asyncio.wait([crowd], timeout=10)
    await crowd
    assert len(study.rows()) == people * (SETS + FILLERS)
    answers, starts = (1000 * np.percentile(times[kind], [50, 95, 99]) for kind in ("answer", "start"))
    figures = [" / ".join(f"{one:,.0f}" for one in figures) for figures in (answers, starts)]
    return f"{people:,} | {len(times['errors'])} | {figures[0]} | {figures[1]} | {megabytes:,.0f}"


@click.command()
@click.option("--people", multiple=True, type=int, default=[1000])
@click.option("--pace", default=4.0, help="The mean seconds that an answer takes.")
@click.option("--set-up", "set_ups", multiple=True, default=["laptop", "server"])
def main(people: list[int], pace: float, set_ups: list[str]) -> None:
    print("| Set-up | People | Errors | Answer, ms | Start, ms | Memory, MB |\n|---|--:|--:|--:|--:|--:|")
    for set_up in set_ups:
        for count in people:
            with tempfile.TemporaryDirectory() as folder, services.running(set_up, Path(folder)) as server:
                print(f"| {set_up.capitalize()} | {asyncio.run(measure(server, count, pace))} |", flush=True)


if __name__ == "__main__":
    main()
