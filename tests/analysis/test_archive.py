import io
import json
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from analysis.archive.format import RECORD
from experiments.models import Experiment

from ..studies import GAP, THAT, WAVE, csv_rows, design, noisy


def restore(client, content):
    return client.post("/api/archives/", {"file": SimpleUploadedFile("study.zip", content)}, format="multipart")


def members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def fetched(client, url):
    return b"".join(client.get(url).streaming_content)


@pytest.mark.parametrize(
    "options",
    [
        {"task": "likert", "factors": [THAT, GAP], "distribution": "latin-square"},
        {"task": "forced-choice"},
        {"task": "forced-choice", "distribution": "snap"},
    ],
)
def test_an_archive_gives_the_same_judgments_and_results(survey, results, stranger, options):
    study = survey(sets=8, fillers=2, participants=8, **options)
    study.take(noisy(options["task"]), 3)
    assert (
        study.researcher.patch(f"{study.url}sentences/1/", {"text": "Mended version a."}, format="json").status_code
        == 200
    )
    study.take(noisy(options["task"], 2), 3)
    study.answer(study.start(platform_id="secret-id", background={"native_language": "secret-tongue"}).json(), 1, 1)
    study.researcher.put(f"{study.url}participants/2/exclusion/", {"reason": "Knew the hypothesis"}, format="json")
    before = results(study)
    files = members(content := study.download("archive.zip?answers=1"))
    assert not any(b"secret-" in one for one in files.values())
    assert json.loads(files["results/result.json"]) == before
    described = {one["name"] for one in json.loads(files["dataset_description.json"])["variableMeasured"]}
    assert described == {column for name in files if name.endswith("_data.csv") for column in csv_rows(files[name])[0]}

    copy = SimpleNamespace(researcher=stranger, url=f"/api/experiments/{restore(stranger, content).json()['id']}/")
    assert csv_rows(fetched(stranger, f"{copy.url}judgments.csv")) == [
        row | {"answered_at": ""} for row in study.rows()
    ]
    assert results(copy) == before | {"interim": False}  # The copy is closed.
    for page in ("", "participants/", "sentences/"):
        assert stranger.get(copy.url.removeprefix("/api") + page).status_code == 200


def test_a_design_comes_back_as_a_draft_with_its_audio(owner, stranger):
    url = f"/api/experiments/{owner.post('/api/experiments/', design(), format='json').json()['id']}/"
    owner.post(f"{url}recordings/", {"files": SimpleUploadedFile("one.wav", WAVE)}, format="multipart")
    assert owner.patch(url, {"fillers": [{"text": "Heard.", "audio": "one.wav"}]}, format="json").status_code == 200
    rezipped = zipped({f"folder/{name}": one for name, one in members(fetched(owner, f"{url}archive.zip")).items()})
    copy = f"/api/experiments/{restore(stranger, rezipped).json()['id']}/"
    assert all(
        stranger.get(copy).json()[key] == owner.get(url).json()[key] for key in ("state", "contrasts", "fillers")
    )
    assert fetched(stranger, f"{copy}recordings/{stranger.get(f'{copy}recordings/').json()[0]['key']}/") == WAVE


@pytest.mark.parametrize(
    "spoil",
    [
        lambda record: record.update(format=3),
        lambda record: record.update(design={"task": "riddle"}),
        lambda record: record.update(recordings={"a.wav": "../../secret"}),
        lambda record: record.update(corrections=[{"sentence": 99, "text": "No.", "context": ""}]),
        lambda record: record["participants"][1].update(number=1),
        lambda record: record["participants"][1].update(lists=[9]),
        lambda record: record["participants"][1]["trials"].append([0, [99], "answered", 1, 5, None, None]),
        lambda record: record["participants"][1]["trials"][0].__setitem__(3, 7),
        lambda record: record["participants"][1]["trials"][0].__setitem__(0, 1),
        lambda record: record["participants"][1]["trials"][0].__setitem__(2, "guessed"),
        lambda record: record["numbers"].pop(),
    ],
)
def test_a_spoilt_archive_is_refused_whole(survey, stranger, spoil):
    study = survey()
    study.take(people=2)
    files = members(content := study.download("archive.zip?answers=1"))
    spoil(record := json.loads(files[RECORD]))
    for bad in (
        zipped(files | {RECORD: json.dumps(record)}),
        content[:-40],
        content[:60] + b"!" + content[61:],
        zipped({"a": "b"}),
    ):
        assert "nothing was imported" in restore(stranger, bad).json()["file"][0]
    assert Experiment.objects.count() == 1


def test_an_archive_may_be_larger_than_other_requests_but_not_unpack_without_bound(survey, stranger, visitor, settings):
    files = members(survey().download("archive.zip"))
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 1000
    settings.LARGEST_ARCHIVE = 4 * 2**20
    large = zipped(files | {"notes": bytes(2 * 2**20)})
    assert restore(stranger, large).status_code == 201
    signed_out = visitor.post("/archives/", {"file": SimpleUploadedFile("a.zip", large)}, format="multipart")
    assert signed_out.url.startswith("/sign-in/")
    with zipfile.ZipFile(bomb := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(RECORD, bytes(9 * 2**20))
    assert "unpacks to more than 8 MB" in restore(stranger, bomb.getvalue()).text


def test_an_archive_in_format_1_still_opens(owner):
    """The stored one has simulated answers. Never write it again: it stands for what users have deposited."""
    content = (Path(__file__).parent / "archive-format-1.zip").read_bytes()
    rows = csv_rows(fetched(owner, f"/api/experiments/{restore(owner, content).json()['id']}/judgments.csv"))
    deposited = csv_rows(members(content)["data/type-judgments_data.csv"])
    assert len(deposited) == 24
    assert [{column: row[column] for column in deposited[0]} for row in rows] == deposited


def test_an_archive_opens_after_its_questions_and_plan_have_changed(survey, owner):
    study = survey(distribution="latin-square", questions=[{"key": "age", "type": "number", "text": "Age?"}])
    study.finish(study.start(background={"age": 30}).json())
    changes = {"participants": 1, "questions": [{"key": "age", "type": "yes-no", "text": "Adult?"}]}
    assert owner.patch(study.url, changes).status_code == 200
    assert restore(owner, study.download("archive.zip?answers=1")).status_code == 201


def test_an_archive_says_so_if_its_results_were_not_ready(survey, results):
    study = survey()
    study.take()
    results(study)
    study.take()
    response = study.researcher.get(f"{study.url}archive.zip?answers=1")
    assert "archive-without-results.zip" in response["Content-Disposition"]
    assert b"were not ready" in members(b"".join(response.streaming_content))["README.md"]


def test_an_archive_waits_for_the_results_of_its_own_answers(site):
    study = site.survey(design(sets=1))
    for people in (1, 2):
        study.take()
        archive = study.researcher.get(f"{study.url}archive.zip?answers=1", timeout=120).content
        assert json.loads(members(archive)["results/result.json"])["participants"] == people


def test_a_double_click_opens_an_archive_or_imports_results_once(survey, stranger):
    study = survey()
    study.take(people=2)
    archive = study.download("archive.zip?answers=1")
    table = study.download()
    for _ in range(2):
        opened = stranger.post(reverse("open-archive"), {"file": SimpleUploadedFile("a.zip", archive)}, "multipart")
        assert opened.url.startswith("/experiments/")
        form = {"file": SimpleUploadedFile("r.csv", table), "signature": f"r.csv:{len(table)}", "accept": ""}
        imported = stranger.post(reverse("import-results"), form | {"factor": "That"}, "multipart")
        assert "HX-Redirect" in imported
    assert Experiment.objects.filter(owner=stranger.user).count() == 2
