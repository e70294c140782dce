"""Small designs and ways to answer them, shared by the tests."""

import csv
import io
import random
import struct
import zipfile

THAT = {"name": "That", "levels": ["absent", "present"]}
GAP = {"name": "Gap", "levels": ["object", "subject"]}
# Eight samples of silence: 8-bit mono PCM at 8,000 Hz.
WAVE = struct.pack("<4sI8sIHHIIHH4sI", b"RIFF", 44, b"WAVEfmt ", 16, 1, 1, 8000, 8000, 1, 8, b"data", 8) + b"\x80" * 8


def sets_of(count, conditions, prefix=""):
    """Each sentence names its set and condition, as in “Set 3 version b.”"""
    return [[f"{prefix}Set {n} version {'abcdefghijkl'[c]}." for c in range(conditions)] for n in range(1, count + 1)]


def design(sets=2, factors=(THAT,), fillers=0, **settings):
    conditions = 1
    for factor in factors:
        conditions *= len(factor["levels"])
    paired = settings.get("task") == "forced-choice" or settings.get("distribution") == "snap"
    return {
        "title": "Secret hypothesis",
        "contrasts": [{"name": "main", "factors": list(factors), "sets": sets_of(sets, conditions)}],
        "fillers": [[f"Filler {n} a.", f"Filler {n} b."] if paired else f"Filler {n}." for n in range(fillers)],
        **settings,
    }


def prefers_a(sentences):
    """Accepts version a and fillers alone; chooses version a."""
    if len(sentences) == 2:
        return int(sentences[0] > sentences[1])
    return int(sentences[0].endswith("a.") or sentences[0].startswith("Filler"))


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


class Survey:
    """An open experiment, driven through the REST routes by Django's test client or by httpx."""

    def __init__(self, researcher, visitor, document):
        self.researcher = researcher
        self.visitor = visitor
        created = self.send(researcher.post, "/api/experiments/", document)
        assert created.status_code == 201, created.json()
        self.id = created.json()["id"]
        self.url = f"/api/experiments/{self.id}/"
        opened = researcher.post(f"{self.url}open/")
        assert opened.status_code == 200, opened.json()
        self.slug = opened.json()["slug"]
        self.link = opened.json()["link"]

    @staticmethod
    def send(method, url, body):
        return method(url, json=body) if hasattr(method.__self__, "base_url") else method(url, body, format="json")

    def start(self, **extra):
        return self.send(self.visitor.post, f"/api/surveys/{self.slug}/participants/", {"consent": True, **extra})

    def answer(self, session, position, value, **extra):
        url = f"/api/participants/{session['token']}/answers/{position}/"
        return self.send(self.visitor.put, url, {"value": value, "rt_ms": 900, **extra})

    def finish(self, session, judge=prefers_a):
        for trial in session["trials"]:
            assert self.answer(session, trial["position"], judge(trial["sentences"])).status_code == 200
        return session

    def take(self, judge=prefers_a, people=1):
        return [self.finish(self.start().json(), judge) for _ in range(people)]

    def download(self, name="judgments.csv"):
        response = self.researcher.get(self.url + name)
        assert response.status_code == 200
        return b"".join(response.streaming_content) if getattr(response, "streaming", False) else response.content

    def archived(self, path):
        with zipfile.ZipFile(io.BytesIO(self.download("archive.zip?answers=1"))) as archive:
            return archive.read(path).decode()

    def rows(self, query=""):
        return csv_rows(self.download(f"judgments.csv{query}"))


def noisy(task, seed=1, strength=1.0):
    """A speaker who likes later versions less, with noise."""
    generator = random.Random(seed)
    (low, high) = {"likert": (1, 7), "slider": (0, 100)}.get(task, (0, 1))

    def judge(sentences):
        if len(sentences) == 2:
            return prefers_a(sentences) ^ (generator.random() < 0.3)
        worse = 0.12 * strength * "abcdefghijkl".find(sentences[0][-2])
        return low + round((high - low) * min(max(generator.gauss(0.7 - worse, 0.3), 0), 1))

    return judge
