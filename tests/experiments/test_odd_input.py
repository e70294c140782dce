"""A valid document, answer or archive with one value spoilt at random is accepted or refused, and never crashes."""

import copy
import io
import json
import random
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from analysis.archive.format import RECORD

from ..studies import GAP, THAT, sets_of

ROUNDS = 40
ODD_VALUES = [
    *(None, True, 0, -1, 1, 2, 1.5, 10**30, 1e308),
    *("", " ", "items", "a", "nan", "\x00", "\ud800", "x" * 3000, "0001-01-01T00:00:00+14:00"),
    *([], [None], [[]], ["a"], [{}], {}, {"\x00": 1}, {"\ud800": []}, {"text": {}}, {"sentences": []}),
]
SENTENCE = {"text": "blick", "context": "Listen.", "question": "A word?", "question_answer": True}
DOCUMENT = {
    "title": "Everything",
    "task": "likert",
    "distribution": "latin-square",
    "participants": 400,
    "scale_points": 5,
    "scale_labels": ["bad", "good"],
    "closes_at": "2999-01-01T00:00:00Z",
    "smallest_effect": 0.4,
    "wording": {"consent": "Do you agree?"},
    "exclusion_rules": {"least_comprehension": 0.5, "known_answers": True},
    "groups": ["A", "B"],
    "questions": [
        {"key": "l1", "type": "choice", "text": "L1?", "options": ["x", "y"], "groups": True, "quotas": {"y": 2}},
        {"key": "age", "type": "number", "text": "Age?", "admit": [18, 99]},
        {"key": "native", "type": "yes-no"},
    ],
    "contrasts": [
        {"name": "main", "factors": [THAT, GAP], "starred": [["present", "subject"]], "sets": sets_of(2, 4)},
        {"name": "pairs", "predicted": "a", "sets": [{"label": "one", "sentences": ["Good.", "Bad."]}]},
    ],
    "items": [SENTENCE | {"attributes": {"onset": "bl", "bigram": -3.2}}],
    "checks": [{"text": "Press five.", "expected": "good"}],
    "parts": [
        {
            "name": "words",
            "contents": ["items"],
            "prompt": "Is {onset} good?",
            "deadline_ms": 3000,
            "follow_ups": [{"key": "why", "prompt": "Why?", "task": "text"}],
        },
        {"name": "pre", "intro": "Now *sentences*.", "contents": ["main", "checks"], "sample": 2, "balanced": True},
        {"name": "post", "contents": ["main", "checks"], "fresh": True, "balanced": True},
        {"name": "choice", "contents": ["pairs"], "task": "forced-choice", "keys": ["f", "j"], "group": "A"},
        {"name": "about", "questions": ["native"]},
    ],
}
START = {"consent": True, "platform_id": "", "background": {"l1": "x", "age": 30}}
ANSWER = {
    "outcome": "answered",
    "value": 1,
    "rt_ms": 900,
    "question_answer": True,
    "replies": {"why": "No reason."},
    "display": {"hidden": True, "shown_ms": [16.7], "attempts": 2},
    "background": {"native": True},
}


def places_in(value):
    """Each list or object within it, with each of its indices or keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places_in(value[key])


def spoilt(valid):
    generator = random.Random(1)
    for _ in range(ROUNDS):
        whole = copy.deepcopy(valid)
        holder, key = generator.choice(list(places_in(whole)))
        if generator.random() < 0.1:
            del holder[key]
        else:
            holder[key] = generator.choice(ODD_VALUES)
        yield whole


def send(method, url, body):
    response = method(url, json.dumps(body), content_type="application/json")
    assert response.status_code in (200, 201, 400, 409), body
    return response


def take(visitor, slug):
    session = send(visitor.post, f"/api/surveys/{slug}/participants/", START).json()
    pages = [part for part in session.get("parts", []) if "position" in part]
    for step in session.get("trials", []) + pages:
        answer = ANSWER if step.get("part") == "words" else ANSWER | {"replies": {}}
        send(visitor.put, f"/api/participants/{session['token']}/answers/{step['position']}/", answer)


def assert_downloads(owner, url):
    for name in ("problems/", "participants/", "judgments.csv"):
        response = owner.get(url + name)
        assert response.status_code == 200
        assert response.getvalue()


def test_a_design_is_refused_or_can_be_used(owner, visitor):
    for document in spoilt(DOCUMENT):
        created = send(owner.post, "/api/experiments/", document)
        if created.status_code == 201:
            url = f"/api/experiments/{created.json()['id']}/"
            assert send(owner.patch, url, created.json()).json() == created.json()
            if owner.post(f"{url}open/").status_code == 200:
                take(visitor, created.json()["slug"])
            assert_downloads(owner, url)


@pytest.mark.parametrize("is_open", [False, True])
def test_a_merge_is_refused_or_leaves_a_readable_design(owner, is_open):
    url = f"/api/experiments/{owner.post('/api/experiments/', DOCUMENT).json()['id']}/"
    if is_open:
        assert owner.post(f"{url}open/").status_code == 200
    for merge in spoilt({"base": DOCUMENT, "changes": copy.deepcopy(DOCUMENT), "as_corrections": True}):
        send(owner.post, f"{url}merge/", merge)
    assert_downloads(owner, url)


def test_a_start_or_an_answer_is_refused_or_stored(survey, owner, visitor):
    study = survey(DOCUMENT)
    for sent in spoilt({"start": START, "answer": ANSWER}):
        session = send(visitor.post, f"/api/surveys/{study.slug}/participants/", sent.get("start")).json()
        if "token" in session:
            for position in (1, len(session["trials"]) + 1):
                send(visitor.put, f"/api/participants/{session['token']}/answers/{position}/", sent.get("answer"))
    assert_downloads(owner, study.url)


def test_an_archive_is_refused_or_can_be_used(survey, owner, visitor):
    study = survey(DOCUMENT)
    take(visitor, study.slug)
    assert owner.patch(f"{study.url}sentences/1/", {"text": "Corrected."}).status_code == 200
    record = json.loads(study.archived(RECORD))
    design = record.pop("design")  # Designs have a test of their own.
    for odd in spoilt(record):
        zipped = io.BytesIO()
        with zipfile.ZipFile(zipped, "w") as archive:
            archive.writestr(RECORD, json.dumps(odd | {"design": design}))
        file = SimpleUploadedFile("archive.zip", zipped.getvalue())
        response = owner.post("/api/archives/", {"file": file}, format="multipart")
        assert response.status_code in (201, 400), odd
        if response.status_code == 201:
            assert_downloads(owner, f"/api/experiments/{response.json()['id']}/")
