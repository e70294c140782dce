import io
from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from analysis.jobs import requesting
from analysis.models import Analysis, SavedRecipe
from analysis.saved import saving

from ..clients import signed_in
from ..studies import GAP, THAT, noisy
from .recipes import FormReader, Recipes, text_of, work

FORMULA = "response ~ That + (1|participant)"
EARLY = {"rows": [{"column": "order", "highest": 3}]}
AGE = {"key": "age", "type": "number", "text": "Age?"}
LANGUAGE = {"key": "l1", "type": "choice", "text": "First language?", "options": ["English", "Korean"]}


@pytest.fixture
def study(survey):
    opened = survey(task="likert")
    opened.take(noisy("likert"), people=4)
    return opened


@pytest.fixture
def answered(study, owner):
    return Recipes(owner, study.id)


@pytest.fixture
def imported(owner):
    lines = ["participant,set,That,response,age,logp"]
    for person in range(6):
        lines += [f"p{person},s{n // 2},{'ab'[n % 2]},{1 + (person * n + n) % 7},{20 + person},-{n}" for n in range(6)]
    file = SimpleUploadedFile("answers.csv", "\n".join(lines).encode())
    mapping = '{"factor": ["That"], "keep": ["age", "logp"]}'
    return Recipes(owner, owner.post("/api/imports/", {"file": file, "mapping": mapping}, "multipart").json()["id"])


def test_a_recipe_is_superseded_without_disturbing_the_others(study, answered, owner):
    path = f"recipes/{answered.save(**EARLY)['id']}/analyses/"
    automatic = answered.run()
    own = answered.run(path)
    sent = answered.run(body={"formula": FORMULA})
    assert sent["result"]["models"]
    study.take(noisy("likert"))
    later = answered.run(path)
    assert owner.get(own["url"]).json()["id"] == later["id"]
    assert [owner.get(job["url"]).json()["id"] for job in (automatic, sent)] == [automatic["id"], sent["id"]]
    for name in ("report.html", "paragraphs.txt", "tables.tex", "analysis.R"):
        assert owner.get(own["url"] + name).status_code == 200
        assert owner.get(sent["url"] + name).status_code == 200


def test_erasure_forgets_every_recipes_results(answered, owner):
    answered.run(f"recipes/{answered.save(**EARLY)['id']}/analyses/")
    waiting = answered.post("analyses/", {"formula": FORMULA}).json()
    owner.delete(f"{answered.url}participants/1/")
    assert not Analysis.objects.filter(result__isnull=False).exists()
    again = Analysis.objects.get(pk=owner.get(waiting["url"]).json()["id"])
    assert (again.options["recipe"], again.options["counted"]) == ({"formula": FORMULA}, [2, 3, 4])


def test_a_cancelled_recipe_stays_so_until_it_is_asked_for_again(answered, owner):
    saved = answered.save(**EARLY)
    job = answered.post(f"recipes/{saved['id']}/analyses/").json()
    assert owner.delete(job["url"]).json()["state"] == "cancelled"
    assert "was cancelled" in answered.page(f"analyses/{saved['id']}/")
    answered.send(f"{saved['id']}/", {})
    assert "Take it away" in answered.page(f"analyses/{saved['id']}/")


def test_there_are_limits_on_recipes_and_their_jobs(answered, monkeypatch):
    monkeypatch.setattr(saving, "MOST_SAVED_RECIPES", 1)
    monkeypatch.setattr(requesting, "MOST_UNFINISHED_RECIPES", 2)
    monkeypatch.setattr(requesting, "MOST_UNSAVED_RECIPES", 2)
    answered.save()
    assert answered.post("recipes/", {}).status_code == 409
    bodies = [{"rows": [{"column": "order", "highest": last}]} for last in (4, 5, 6)]
    assert [answered.post("analyses/", body).status_code for body in bodies] == [202, 202, 409]
    work()
    assert answered.post("analyses/", bodies[2]).status_code == 202
    assert [job.options["recipe"] for job in Analysis.objects.order_by("pk")] == bodies[1:]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ({"formla": FORMULA}, "has no field “formla”"),
        ({"formula": "response ~ that + (1|participant)"}, "Did you mean “That”?"),
        ({"formula": "response ~ system(That) + (1|participant)"}, "not supported"),
        ({"formula": FORMULA, "covariates": ["order"]}, "no use beside a formula"),
        ({"formula": FORMULA, "response": "rt_ms"}, "Make them the same"),
        ({"formula": FORMULA, "means": ["Gap"]}, "no column “Gap”"),
        ({"formula": "response ~ \0"}, "unprintable"),
        ({"rows": [{"column": "That", "keep": ["gone"]}]}, "never “gone”"),
        ({"rows": [{"column": "order", "lowest": "nan"}]}, "not finite"),
        ({"covariates": ["That"]}, "not a number"),
        ({"transform": "binary"}, "count as 1"),
        ([{"formula": FORMULA}], "as a JSON object"),
    ],
)
def test_what_is_plainly_wrong_is_refused_at_once(survey, owner, body, reason):
    response = Recipes(owner, survey().id).post("analyses/", body)
    assert response.status_code == 400
    assert reason in str(response.json())
    assert not Analysis.objects.exists()


def test_a_body_that_is_no_recipe_still_gets_the_automatic_analysis(answered, owner):
    url = f"{answered.url}analyses/"
    automatic = owner.post(url).json()
    replies = [
        answered.post("analyses/", {"kind": "results", "name": "mine"}),
        owner.post(url, {"wait": "1"}, format="multipart"),
        owner.post(url, "go", content_type="text/plain"),
    ]
    assert {reply.json()["id"] for reply in replies} == {automatic["id"]}
    assert all("automatic" in reply.json()["notice"] for reply in replies)
    as_curl_sends_it = owner.post(url, f'{{"formula": "{FORMULA}"}}', content_type="application/x-www-form-urlencoded")
    assert as_curl_sends_it.status_code == 400


def test_opening_fixes_what_was_planned(draft, owner):
    recipes = draft(task="likert")
    planned = recipes.save(name="Early", **EARLY)
    typed = recipes.form(f"{planned['id']}/edit/").values  # in a tab that was opened before the survey was
    recipes.post("open/")
    assert owner.put(planned["url"], {"name": "Early"}, format="json").status_code == 409
    assert owner.delete(planned["url"]).status_code == 409
    for _ in range(2):
        recipes.send(f"{planned['id']}/edit/", typed | {"rows-0-highest": "2"})
        recipes.send(f"{planned['id']}/delete/", {})
    assert recipes.standings() == {"Early": "planned", "Early (2)": "exploratory"}
    assert recipes.listed()[0] == planned


def test_the_page_and_the_paper_say_what_was_planned(answered, owner):
    planned = answered.save(name="First", **EARLY)
    SavedRecipe.objects.update(planned_on=date(2026, 5, 4))
    later = answered.save(name="Second", response="response", transform="binary", yes_from=4)
    for saved, words in ((planned, "planned: it was saved on 2026-05-04"), (later, "is exploratory")):
        assert words in answered.page(f"analyses/{saved['id']}/")
        assert words in owner.get(answered.run(f"recipes/{saved['id']}/analyses/")["url"] + "paragraphs.txt").text
    assert answered.run(body=EARLY)["result"]["standing"] == "planned"
    assert answered.run(body={"formula": FORMULA})["result"]["standing"] == "exploratory"


def test_copies_are_planned_only_in_a_new_draft(draft, owner):
    recipes = draft()
    planned = recipes.save(name="A", **EARLY)
    SavedRecipe.objects.update(planned_on=date(2026, 5, 4))
    recipes.post("open/")
    recipes.send(f"{planned['id']}/copy/", {})
    recipes.post("close/")
    recipes.post("open/")
    assert recipes.standings() == {"A": "planned", "A (2)": "exploratory"}

    def reopened(query):
        file = io.BytesIO(owner.get(f"{recipes.url}archive.zip{query}").getvalue())
        return Recipes(owner, owner.post("/api/archives/", {"file": file}, "multipart").json()["id"])

    assert [saved["planned_on"] for saved in reopened("?answers=1").listed()] == ["2026-05-04", None]
    for new_draft in (reopened(""), Recipes(owner, recipes.post("duplicate/").json()["id"])):
        assert new_draft.standings() == {"A": "planned", "A (2)": "planned"}
        assert "2026-05-04" not in str(new_draft.listed())


def test_recipes_follow_a_renamed_factor(draft, owner):
    recipes = draft(task="likert", factors=(THAT | {"name": "log"}, GAP))
    recipes.save(formula="log(rt_ms) ~ log*Gap + (`log`|set)", reference={"log": "present"}, means=["log | Gap"])
    comparison = {"these": [{"log": "absent"}], "against": [{"log": "present"}]}
    recipes.save(rows=[{"column": "log", "drop": ["absent"]}], comparisons=[comparison])
    recipes.post("open/")
    renaming = {"factor": "log", "name": "Comp type", "levels": {"absent": "null", "present": "absent"}}
    assert owner.patch(f"{recipes.url}factors/", renaming, format="json").status_code == 200
    formula, menus = (saved["recipe"] for saved in recipes.listed())
    assert formula["formula"] == "log(rt_ms) ~ `Comp type`*Gap + (`Comp type`|set)"
    assert (formula["reference"], formula["means"]) == ({"Comp type": "absent"}, ["`Comp type` | Gap"])
    assert menus["rows"] == [{"column": "Comp type", "drop": ["null"]}]
    assert menus["comparisons"][0]["against"] == [{"Comp type": "absent"}]
    assert set(recipes.standings().values()) == {"planned"}


def test_a_draft_cant_open_with_a_plan_that_no_longer_fits(draft, owner):
    recipes = draft(questions=[AGE])
    saved = recipes.save(name="By age", covariates=["about_age"])
    owner.patch(recipes.url, {"questions": []}, format="json")
    assert "“By age” no longer fits" in recipes.post("open/").json()["design"][0]
    typed = recipes.form(f"{saved['id']}/edit/").values
    assert typed.pop("covariates") == ["about_age"]
    recipes.send(f"{saved['id']}/edit/", typed)
    assert recipes.post("open/").status_code == 200


def test_the_menus_offer_what_the_design_has(draft):
    recipes = draft(task="likert", questions=[AGE, LANGUAGE | {"groups": True}], groups=["x", "y"], participants=16)
    form = recipes.form("new/")
    assert form.offered["response"] == ["response", "rt_ms"]
    assert form.offered["covariates"] == ["order", "rt_ms", "about_age"]
    assert form.values["groups"] == ["about_l1", "assigned_group"]
    redrawn = recipes.send("new/", form.values | {"filtered": "That", "add_filter": 1}, headers={"HX-Request": "true"})
    assert FormReader(redrawn.text).offered["rows-0-keep"] == ["absent", "present"]
    assert not recipes.listed()
    expected = "response ~ That * about_l1 * assigned_group + (That | participant)"
    assert recipes.form("new/?formula=1").values["formula"].startswith(expected)


@pytest.mark.parametrize(
    "recipe",
    [
        {
            "rows": [{"column": "That", "drop": ["absent"]}, {"column": "participant", "keep": ["1", "2"]}],
            "transform": "binary",
            "yes": ["6", "7"],
            "groups": ["about_l1"],
            "comparisons": [{"these": [{"That": "absent", "Gap": "object"}], "against": [{"Gap": "subject"}]}],
        },
        {"formula": FORMULA, "coding": "helmert", "reference": {"That": "present"}, "means": ["That"], **EARLY},
    ],
)
def test_the_form_gives_back_what_it_was_shown(draft, recipe):
    recipes = draft(task="likert", factors=(THAT, GAP), questions=[LANGUAGE])
    saved = recipes.save(**recipe)
    path = f"{saved['id']}/edit/"
    assert recipes.send(path, recipes.form(path).values).status_code == 302
    assert recipes.listed() == [saved]


def test_a_mistake_keeps_what_was_typed(answered):
    typed = answered.form("new/?formula=1").values | {"name": "<b>Mine", "formula": "response ~ Thta + (1|set)"}
    refused = answered.send("new/", typed)
    assert "Did you mean “That”?" in text_of(refused)
    assert FormReader(refused.text).values | {"csrfmiddlewaretoken": ""} == typed | {"csrfmiddlewaretoken": ""}
    assert not answered.listed()


def test_two_clicks_save_once_and_two_tabs_lose_nothing(answered, owner):
    typed = answered.form("new/").values | {"name": "One"}
    assert answered.send("new/", typed).url == answered.send("new/", typed).url
    [saved] = answered.listed()
    path = f"{saved['id']}/edit/"
    in_both_tabs = answered.form(path).values
    assert [answered.send(path, in_both_tabs | {"name": "Two"}).status_code for _ in range(2)] == [302, 302]
    stale = answered.send(path, in_both_tabs | {"name": "Three"})
    assert "changed elsewhere" in text_of(stale)
    answered.send(path, FormReader(stale.text).values | {"as_copy": ""})
    assert list(answered.standings()) == ["Two", "Three"]
    assert owner.put(saved["url"] + "?revision=1", {}, format="json").status_code == 409
    owner.delete(saved["url"])
    answered.send(path, in_both_tabs | {"name": "Four"})
    assert list(answered.standings()) == ["Three", "Four"]


def test_a_recipe_that_cant_be_fitted_says_why_and_an_editor_can_change_it(answered):
    saved = answered.save(rows=[{"column": "order", "lowest": 99}])
    page = answered.page(f"analyses/{saved['id']}/")
    assert "No rows are left" in page
    assert "Change it" in page
    viewer = signed_in("viewer@example.org")
    answered.post("shares/", {"email": "viewer@example.org", "access": "viewer"})
    assert "Change it" not in Recipes(viewer, answered.id).page(f"analyses/{saved['id']}/")


def test_an_imports_recipes_are_exploratory_and_remapping_forgets_their_results(imported, owner):
    form = imported.form("new/?formula=1")
    assert form.values["formula"] == "response ~ That + (That | participant) + (That | set)"
    assert {"age", "logp"} <= set(imported.form("new/").offered["covariates"])
    page = imported.send("new/", form.values | {"formula": "response ~ That + age + (1|participant)"}).url
    assert "is exploratory" in imported.page(page.removeprefix(imported.pages))
    revision = owner.get(f"{imported.url}mapping/").json()["revision"]
    changed = {"revision": revision, "mapping": {"star": ["That=a"]}}
    assert owner.patch(f"{imported.url}mapping/", changed, format="json").status_code == 200
    assert not Analysis.objects.exists()
    assert len(imported.listed()) == 1
