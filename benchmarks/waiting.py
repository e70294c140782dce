"""How long one person's small request waits behind another's large one, on the default set-up."""

import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from tests.server import Server, finished_analysis, wait_for
from tests.studies import THAT, design, noisy

from .studies import answered, island_study


def short_job_seconds(study: Any) -> float:
    """The slowest of five, each on new answers."""
    times = []
    for seed in range(5):
        study.take(noisy("yes-no", seed))
        started = time.perf_counter()
        finished_analysis(study)
        times.append(time.perf_counter() - started)
    return max(times)


def during_job(short: Any, large: Any, route: str) -> float:
    url = large.researcher.post(f"{large.url}{route}", json={}).json()["url"]
    wait_for(lambda: large.researcher.get(url).json()["state"] == "running")
    seconds = short_job_seconds(short)
    assert large.researcher.get(url).json()["state"] in ("running", "queued"), "The large job was over too soon."
    large.researcher.delete(url)
    wait_for(lambda: large.researcher.get(url).json()["state"] in ("done", "cancelled"), 900)
    return seconds


def slowest_answer_while_opening(archive: bytes, study: Any) -> tuple[float, float]:
    """Also how long the opening took."""
    slowest = 0.0
    started = time.perf_counter()
    with ThreadPoolExecutor(1) as pool:
        opening = pool.submit(study.researcher.post, "/api/archives/", files={"file": archive}, timeout=600)
        while not opening.done():
            session = study.start().json()
            for trial in session["trials"]:
                sent = time.perf_counter()
                study.answer(session, trial["position"], 1)
                slowest = max(slowest, time.perf_counter() - sent)
                time.sleep(0.05)
        assert opening.result().status_code == 201
    return slowest, time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        short = server.start().survey(design(8, [THAT], participants=10_000))
        short.take(noisy("yes-no"), 12)
        finished_analysis(short)
        large = answered(server, island_study(random.Random(1), 100, 3334))
        print("| Request | Behind | Slowest, s |\n|---|---|--:|")
        print(f"| A small study's results | nothing | {short_job_seconds(short):.2f} |")
        print(f"| A small study's results | a million answers' results | {during_job(short, large, 'analyses/'):.2f} |")
        print(f"| A small study's results | a power curve | {during_job(short, large, 'plans/'):.2f} |", flush=True)
        archive = large.researcher.get(f"{large.url}archive.zip?answers=1", timeout=600).content
        slowest, opening = slowest_answer_while_opening(archive, short)
        print(f"| An answer | opening an archive of a million answers, which took {opening:.0f} s | {slowest:.2f} |")


if __name__ == "__main__":
    main()
