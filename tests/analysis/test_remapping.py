"""What an import carries beside its answers, changing that afterwards, and planning from it."""

import io
import json
import zlib
from dataclasses import dataclass

import pandas as pd
import pytest
from rest_framework.test import APIClient

from analysis.jobs.running import run_job
from analysis.models import Analysis, Dataset

from ..conftest import signed_in
from ..studies import GAP, THAT
from .test_importing import FACTORS, SPLIT, effects, expected, simulated, upload

WORST = "That=present,Gap=subject"


def ratings():
    """From 2 to 6, on what may have been a longer scale."""
    return simulated(lambda liking: min(max(round(4 + 1.5 * liking), 2), 6))


@dataclass
class Import:
    client: APIClient
    id: int

    @property
    def url(self):
        return f"/api/experiments/{self.id}/"

    def remap(self, revision=None, **mapping):
        body = {"mapping": mapping} if revision is None else {"mapping": mapping, "revision": revision}
        return self.client.patch(f"{self.url}mapping/", body)

    def job(self):
        return finished(self.client, self.client.post(f"{self.url}analyses/").json())

    def result(self):
        return self.job()["result"]

    def methods(self):
        return self.client.get(self.job()["url"] + "paragraphs.txt").text

    def table(self):
        content = b"".join(self.client.get(self.job()["url"] + "judgments.csv").streaming_content)
        return pd.read_csv(io.BytesIO(content), dtype=str)


def finished(client, job):
    while job["state"] == "queued":
        run_job(job["id"])
        job = client.get(job["url"]).json()
    return job


def main_verdict(result):
    [main] = [effect for effect in result["contrasts"][0]["effects"] if effect["main"]]
    return main["verdict"]


@pytest.fixture
def imported(owner):
    def make(table, **mapping):
        reply = upload(owner, table.to_csv(index=False), **{"factor": ["That", "Gap"]} | mapping)
        assert reply.status_code == 201, reply.json()
        return Import(owner, reply.json()["id"])

    return make


def test_stars_give_a_verdict_on_the_prediction_and_the_text_says_when_it_was_entered(imported):
    study = imported(ratings())
    assert main_verdict(study.result()) == "reliable"
    assert "prediction" not in study.methods()
    study.remap(star=[WORST])
    assert main_verdict(study.result()) == "as-predicted"
    assert "after they had been collected" in study.result()["notes"][-1]
    assert "entered for this analysis after the answers had been collected" in study.methods()
    study.remap(star=["That=absent"])
    assert study.result()["contrasts"][0]["starred"] == [0, 1]
    assert main_verdict(study.result()) == "against-prediction"


def test_a_star_can_name_one_contrast_and_a_level_with_a_comma(imported):
    table = ratings().replace({"present": "yes, overt"})
    both = pd.concat([table.assign(Experiment=name) for name in ("one", "two")])
    study = imported(both, star=["contrast=two,That=yes, overt,Gap=subject"])
    assert [contrast["starred"] for contrast in study.result()["contrasts"]] == [[], [3]]


def test_in_forced_choice_the_prediction_is_an_answer(imported):
    study = imported(simulated(lambda liking: int(liking > -1.2)), factor=["-"])
    assert main_verdict(study.result()) == "reliable"
    study.remap(yes="1")
    assert main_verdict(study.result()) == "as-predicted"
    study.remap(yes="0")
    assert main_verdict(study.result()) == "against-prediction"
    assert "has no starred conditions" in study.remap(star=[WORST]).json()["yes"][0]


def test_a_stated_scale_reaches_the_result_and_the_methods(imported):
    study = imported(ratings(), lowest=1, highest=7)
    result = study.result()
    assert result["answer_range"] == [1, 7]
    assert len(result["contrasts"][0]["conditions"][0]["counts"]) == 7
    assert "on a scale from 1 to 7" in study.methods()
    study.remap(lowest=None, highest=None)
    assert "rated each item on a scale." in study.methods()


def test_the_command_takes_a_prediction_and_a_scale(command, tmp_path):
    ratings().to_csv(tmp_path / "a.csv", index=False)
    flags = [*FACTORS, "--star", WORST, "--lowest", 0, "--highest", 10, "--json"]
    _, output = command("analyze", tmp_path / "a.csv", *flags)
    result = json.loads(output.out)
    assert main_verdict(result) == "as-predicted"
    assert result["answer_range"] == [0, 10]


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        ({"lowest": 1, "highest": 5}, "outside the scale from 1 to 5"),
        ({"lowest": 1}, "needs its highest"),
        ({"lowest": 7, "highest": 1}, "above its lowest"),
        ({"lowest": 0.5, "highest": 7}, "whole ends"),
        ({"star": ["That=there"]}, "No condition is"),
        ({"star": ["That=absent", "That=present"]}, "Every condition"),
        ({"factor": ["cond"]}, "There is no column cond"),
        ({"keep": ["cond"]}, "There is no column cond"),
        ({"response": "-"}, "Which column has the answers"),
        ({"where": ["That=absent", "That!=absent"]}, "leave no rows"),
        ({"task": "dance"}, "no task called dance"),
        ({"stars": [WORST]}, "no key stars"),
        ({"star": WORST}, "Expected `array`"),
    ],
)
def test_a_bad_mapping_is_refused_and_changes_nothing(imported, mapping, message):
    study = imported(ratings())
    before = bytes(Dataset.objects.get().content)
    reply = study.remap(**mapping)
    assert reply.status_code == 400
    assert message in reply.text
    assert bytes(Dataset.objects.get().content) == before


def test_only_chosen_and_kept_columns_are_stored(imported):
    table = ratings().assign(email="ann@example.org", Position="secret agent", age=31, code="007", role="target")
    study = imported(table, keep=["age", "code", "role"], where=["email=ann@example.org"])
    stored = zlib.decompress(Dataset.objects.get().content)
    assert b"ann@" not in stored
    assert b"secret" not in stored
    assert study.table().iloc[0, -3:].to_dict() == {"age": "31", "code": "007", "role_kept": "target"}


def test_a_kept_column_can_take_over_and_the_change_can_be_undone(imported):
    study = imported(ratings().assign(accepted=simulated()["Response"]), keep=["accepted"])
    first = study.table()
    study.remap(response="accepted", task="")
    assert study.client.get("/api/experiments/").json()["results"][0]["task"] == "yes-no"
    assert effects(study.result()) == expected(simulated(), "yes-no")
    study.remap(where=["Subject!=José 0"])
    assert study.result()["participants"] == 11
    study.remap(response="Response", task="likert", where=[])
    assert study.table().equals(first)


SENTENCES = ratings().assign(Item=lambda table: table["Item"] * 10 + table["cond"].map("abcd".index))
FILLERS = ratings()[:12].assign(Item=99, type="filler")


@pytest.mark.parametrize(
    ("table", "mapping"),
    [
        (pd.concat([ratings().assign(type="test"), FILLERS]), {}),
        (ratings(), {"factor": [], "split": SPLIT[1::2]}),
        (ratings().assign(cond=lambda table: table["That"] + "_" + table["Gap"]), {"factor": []}),
        (SENTENCES, {"items": "sentences"}),
        (simulated(lambda liking: "Good (F)" if liking > 0 else "Bad (J)"), {"yes": "good"}),
        (ratings().replace({"Response": dict(enumerate("vwxyz", 2))}), {"scale": ["u", *"VWXYZ"]}),
        (ratings(), {"star": ["That=present"], "lowest": 1, "highest": 7, "smallest_effect": 0.3}),
    ],
)
def test_what_is_not_changed_stays(imported, table, mapping):
    study = imported(table, **mapping)
    before = Dataset.objects.get().unpacked()
    assert study.remap().json()["revision"] == 0

    form = study.client.get(f"/experiments/{study.id}/mapping/").context["preview"].form
    reply = study.client.post(
        f"/experiments/{study.id}/mapping/", form.data | {"accept": "", "revision": 0}, "multipart"
    )
    assert "HX-Redirect" in reply
    after = Dataset.objects.get().unpacked()
    assert list(after.csv_rows()) == list(before.csv_rows())
    assert after.claims == before.claims
    assert after.judgments.notes == before.judgments.notes


def test_rows_that_count_as_fillers_have_that_role(imported):
    study = imported(pd.concat([ratings(), ratings()[:12].assign(Item=99, That=None, Gap=None)]))
    assert "12 rows have no set or condition, and count as fillers." in study.result()["notes"]
    assert study.table()["role"].value_counts().to_dict() == {"target": 144, "filler": 12}


def test_a_second_tab_cannot_overwrite_the_first(imported):
    study = imported(ratings())
    assert study.remap(revision=0, star=[WORST]).json()["revision"] == 1
    assert study.remap(revision=0, star=[WORST]).json()["revision"] == 1  # the same request again
    assert study.remap(revision=0, star=["That=absent"]).status_code == 409
    assert study.client.get(f"{study.url}mapping/").json()["mapping"]["star"] == [WORST]


def test_a_viewer_cannot_remap(imported):
    study = imported(ratings())
    viewer = signed_in("viewer@example.org")
    study.client.post(f"{study.url}shares/", {"email": "viewer@example.org", "access": "viewer"})
    assert Import(viewer, study.id).remap(star=[WORST]).status_code == 403
    assert viewer.get(f"/experiments/{study.id}/mapping/").status_code == 403
    assert "Change the columns" not in viewer.get(f"/experiments/{study.id}/results/").text


def test_an_import_serves_as_a_pilot_until_it_is_remapped(imported, survey, owner):
    pilot = imported(ratings())
    pilot.result()
    planned = survey(sets=8, factors=[THAT, GAP], task="likert")
    assert "As in “Old study”" in owner.get(f"/experiments/{planned.id}/plan/").text
    asked = {"pilot": pilot.id, "speakers": [36], "sets": [16], "runs": 20}
    power = finished(owner, owner.post(f"{planned.url}plans/", asked).json())
    assert power["result"]["points"][0]["hits"] >= 16

    assert "How few speakers" in owner.get(f"/experiments/{pilot.id}/results/").text
    resampling = finished(owner, owner.post(f"{pilot.url}plans/", {"kind": "resampling", "runs": 20}).json())
    assert resampling["result"]["points"][-1]["speakers"] == 12
    assert "How few speakers would have done" in owner.get(f"/experiments/{pilot.id}/plan/?job={resampling['id']}").text
    assert owner.post(f"{pilot.url}plans/", {"kind": "power"}).status_code == 409

    pilot.remap(star=[WORST])
    assert not Analysis.objects.exists()
