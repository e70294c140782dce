"""From asking for results to the finished page, and a power estimate, against R fitting the same models."""

import re
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from analysis.planning.layouts import planned_layout
from analysis.planning.power import PowerStudy
from analysis.stats.simulation import simulate
from experiments.design.document import Factor
from experiments.design.lists import ListPlan
from tests.server import Server, finished_analysis
from tests.studies import GAP, THAT, csv_rows, design, sets_of

from .common import fit_in_r
from .studies import answered

R_SAMPLE = 5  # R fits this many of the 100 contrasts or 1,000 runs, and its time is scaled up.


def page_seconds(server: Server, pk: int) -> float:
    """Poll as the page does, until the results are on it."""
    started = time.perf_counter()
    page = server.visitor.get(f"/experiments/{pk}/results/").text
    while 'id="results"' not in page:
        poll = re.search(r'hx-get="([^"]+)" hx-trigger="every (\d+)ms"', page)
        assert poll, "The page has no results, and has stopped polling."
        time.sleep(int(poll[2]) / 1000)
        page = server.visitor.get(poll[1]).text
    return time.perf_counter() - started


def sign_in(server: Server) -> None:
    link = next(word for word in server.log.split() if "/welcome/" in word)
    server.visitor.get(link)
    account = {"email": "linguist@example.org", "password": "a long enough phrase"}
    server.visitor.post(link, data={**account, "csrfmiddlewaretoken": server.visitor.cookies["minijudge_csrf"]})


def tables_for_r(study: Any) -> list[pd.DataFrame]:
    rows = pd.DataFrame(csv_rows(study.download())).astype({"response": int, "order": int})
    for letter, factor in (("F", THAT), ("G", GAP)):
        rows[letter] = 0
        if factor["name"] in rows:
            rows[letter] = np.where(rows[factor["name"]] == factor["levels"][0], 1, -1)
    names = {
        "participant": "Speaker",
        "set": "Set",
        "sentence_id": "Sentence",
        "response": "Judgment",
        "order": "Order",
    }
    return [own.rename(columns=names)[[*names.values(), "F", "G"]] for _, own in rows.groupby("contrast")]


def r_seconds(tables: list[pd.DataFrame], models: list[tuple[str, str]]) -> float:
    """The mean over the tables of the time for all the models."""
    cases = [
        {"data": table, "family": family, "formula": f"Judgment ~ {right}", "timed": True}
        for table in tables
        for family, right in models
    ]
    return sum(answer["seconds"] for answer in fit_in_r(cases)) / len(tables)


def report(name: str, ours: float, theirs: float) -> None:
    print(f"| {name} | {ours:.2f} | {theirs:.1f} | {theirs / ours:.0f}× |", flush=True)


def myers(family: str, fixed_parts: list[str]) -> list[tuple[str, str]]:
    return [(family, f"{fixed} + (1|Speaker){more}") for fixed in fixed_parts for more in ("", " + (1|Sentence)")]


def pages(server: Server) -> None:
    warm = server.survey(design(sets=8))
    warm.take(people=8)
    finished_analysis(warm)
    study = answered(server, design(32, [THAT, GAP], distribution="latin-square", participants=48))
    headline = ("binomial", "F*G + (F*G|Speaker) + (F*G||Set)")
    report(
        "48 × 32 yes/no, against the headline model alone",
        page_seconds(server, study.id),
        r_seconds(tables_for_r(study), [headline]),
    )

    contrasts = [{"name": f"Contrast {n}", "factors": [THAT], "sets": sets_of(12, 2, f"{n} ")} for n in range(100)]
    models = {
        "forced-choice": [("binomial", "1 + (1|Speaker) + (1|Set)"), *myers("binomial", ["1", "Order"])],
        "likert": [
            ("ordinal", "F + (F|Speaker) + (1|Set) + (0 + F|Set)"),
            *[("gaussian", f"{fixed} + (F|Speaker) + (F|Set)") for fixed in ("F", "1")],
            *myers("gaussian", ["F", "F + Order", "F*Order"]),
        ],
    }
    for task, fitted in models.items():
        study = answered(
            server, {"task": task, "distribution": "latin-square", "participants": 240, "contrasts": contrasts}
        )
        ours = page_seconds(server, study.id)
        report(
            f"100 contrasts × 12 pairs × 240 people, {task}",
            ours,
            100 * r_seconds(tables_for_r(study)[:R_SAMPLE], fitted),
        )


def power(server: Server) -> None:
    started = time.perf_counter()
    options = [
        "--design",
        "2x2",
        "--distribution",
        "latin-square",
        "--speakers",
        "24",
        "--sets",
        "16",
        "--runs",
        "1000",
    ]
    assert server.run("power", *options).returncode == 0
    ours = time.perf_counter() - started
    tables = []
    plan = ListPlan([Factor("F", "ab"), Factor("G", "ab")], "latin-square")
    for seed in range(R_SAMPLE):
        study = simulate(
            planned_layout(plan, "yes-no", 24, 16),
            PowerStudy(plan, "yes-no", [], 0.65).population,
            np.random.default_rng(seed),
        )
        codes = dict(zip("FG", 1 - 2 * study.levels, strict=True))
        tables.append(pd.DataFrame({"Speaker": study.speaker, "Set": study.set, "Judgment": study.answer, **codes}))
    report(
        "`minijudge power`, 1,000 runs of 24 × 16",
        ours,
        1000 * r_seconds(tables, [("binomial", "F*G + (F*G|Speaker) + (F*G||Set)")]),
    )


def main() -> None:
    print("| Job | MiniJudge, s | R, s | Faster by |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        sign_in(server.start())
        pages(server)
        power(server)


if __name__ == "__main__":
    main()
