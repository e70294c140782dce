"""200 participants answering at once on the default set-up, over loopback; and the cost of the CSV."""

import asyncio
import random
import re
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

from tests.server import Server, finished_analysis
from tests.studies import GAP, THAT, design

from .studies import answered

PARTICIPANTS = 200
ANSWERS = 12
SECONDS_PER_ANSWER = 1.0
CSV_COST = """
import csv, io, time, tracemalloc
from django.db import connection
from experiments.models import Experiment
from surveys.records.downloads import judgments_csv

def ours():
    return sum(map(len, judgments_csv(Experiment.objects.get(pk={pk}), False, False).streaming_content))

def raw():
    texts = {{str(number): one.text for number, one in Experiment.objects.get(pk={pk}).materials.sentences.items()}}
    with connection.cursor() as cursor:
        cursor.execute('''SELECT t.shown, p.number, p.state, p.place, t.position, t.part, t.outcome,
            t.value, t.rt_ms, CAST(t.answered_at AS text)
            FROM surveys_trial t JOIN surveys_participant p ON p.id = t.participant_id
            WHERE p.experiment_id = {pk}''')
        while rows := cursor.fetchmany(2000):
            csv.writer(io.StringIO()).writerows((*row, texts[row[0]]) for row in rows)

def seconds(action):
    started = time.process_time()
    action()
    return time.process_time() - started

Experiment.objects.get(pk={pk}).materials.sentences  # Both read the design, and it is cached for whichever is second.
mine, theirs = seconds(ours), seconds(raw)
tracemalloc.start()
ours()
megabytes = tracemalloc.get_traced_memory()[1] / 2**20
print(f"{{mine:.2f}} s of CPU, {{mine / theirs:.1f}}× a raw cursor, {{megabytes:.0f}} MB at most")
"""


async def participant(port: int, prefix: str, token: str, latencies: list[float]) -> None:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    body = '{"value": 1, "rt_ms": 900}'
    generator = random.Random(token)
    for position in range(1, ANSWERS + 1):
        await asyncio.sleep(generator.uniform(0, 2 * SECONDS_PER_ANSWER))
        started = time.perf_counter()
        headers = f"Host: 127.0.0.1\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
        writer.write(f"PUT /{prefix}/{token}/answers/{position}/ HTTP/1.1\r\n{headers}\r\n\r\n{body}".encode())
        head = (await reader.readuntil(b"\r\n\r\n")).decode().lower()
        assert head.startswith("http/1.1 200"), head
        await reader.readexactly(int(re.findall(r"content-length: (\d+)", head)[0]))
        latencies.append(time.perf_counter() - started)
    writer.close()


def answering(server: Server, name: str, prefix: str, meanwhile: Any = lambda: None) -> None:
    study = server.survey(design(ANSWERS // 2, participants=PARTICIPANTS))
    latencies = list[float]()
    tokens = [study.start().json()["token"] for _ in range(PARTICIPANTS)]
    web = server.web_processes
    meanwhile()
    before = sum(sum(process.cpu_times()[:2]) for process in web)

    async def everyone() -> None:
        await asyncio.gather(*(participant(server.port, prefix, token, latencies) for token in tokens))

    asyncio.run(everyone())
    cpu = (sum(sum(process.cpu_times()[:2]) for process in web) - before) / len(latencies)
    percentiles = statistics.quantiles(latencies, n=20)
    print(f"| {name} | {1000 * cpu:.2f} | {1000 * percentiles[9]:.1f} | {1000 * percentiles[18]:.1f} |", flush=True)


def main() -> None:
    settings = {"DJANGO_SETTINGS_MODULE": "benchmarks.bare_site", "PYTHONPATH": str(Path(__file__).parents[1])}
    with tempfile.TemporaryDirectory() as folder, Server(folder, **settings) as server:
        busy = server.start().survey(design(16, [THAT, GAP]))
        busy.take(people=8)
        finished_analysis(busy)
        print("| Answers stored by | Server CPU each, ms | Median, ms | p95, ms |\n|---|--:|--:|--:|")
        answering(server, "A bare Django view", "bare")
        answering(server, "MiniJudge", "api/participants")
        job: dict[str, Any] = {}
        answering(
            server, "MiniJudge, while the worker fits models", "api/participants",
            lambda: job.update(busy.researcher.post(f"{busy.url}plans/", json={"runs": 10_000}).json()),
        )  # fmt: skip
        assert busy.researcher.delete(job["url"]).json()["state"] == "cancelled"
        for people in (100, 1000):
            study = answered(server, design(250, [THAT, GAP], participants=people))
            cost = server.run("manage", "shell", "-v0", "-c", CSV_COST.format(pk=study.id))
            print(f"\nCSV of {people * 1000:,} judgments: {cost.stdout.strip() or cost.stderr}")


if __name__ == "__main__":
    main()
