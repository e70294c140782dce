import html
import io
import random
import re

import pandas as pd
import pytest

from experiments.models import Experiment

from ..studies import design
from .recipes import Recipes


class Simulated:
    """A survey that simulated people take through the API, with its results."""

    def __init__(self, survey, results):
        self.survey = survey
        self.results = results
        self.random = random.Random(1)
        Experiment.objects.filter(pk=survey.id).update(seed=1)  # so that every run has the same orders and answers

    def take(self, people, respond, **background):
        """`respond` is given a trial and a random generator. It gives a value, or a whole answer."""
        for _ in range(people):
            session = self.survey.start(background=background).json()
            for trial in session["trials"]:
                given = respond(trial, self.random)
                answer = {"value": None, **given} if isinstance(given, dict) else {"value": given}
                response = self.survey.answer(session, trial["position"], **answer)
                assert response.status_code == 200, response.json()
        return self

    def analyse(self):
        """Everything that can be made from the result must work."""
        self.result = self.results(self.survey)
        self.contrasts = {contrast["name"]: contrast for contrast in self.result["contrasts"]}
        self.job = self.survey.researcher.post(f"{self.survey.url}analyses/").json()["id"]
        self.pages = [self.page(f"?contrast={number}") for number in range(1, len(self.contrasts) + 1)]
        self.text = self.page()
        self.paragraphs = self.file("paragraphs.txt")
        for name in ("report.html", "tables.tex", "analysis.R", "items.csv"):
            assert self.file(name)
        return self

    def html(self, query=""):
        response = self.survey.researcher.get(f"/experiments/{self.survey.id}/results/{query}")
        assert response.status_code == 200
        return response.content.decode()

    def page(self, query=""):
        return " ".join(html.unescape(re.sub("<[^>]+>", " ", self.html(query))).split())

    def file(self, name):
        return self.survey.download(f"analyses/{self.job}/{name}").decode("utf-8-sig")

    @property
    def rows(self):
        return pd.read_csv(io.BytesIO(self.survey.download()))

    def effects(self, name="main"):
        return {effect["term"]: effect for effect in self.contrasts[name]["effects"]}


@pytest.fixture
def simulated(survey, results):
    return lambda document=None, **options: Simulated(survey(document, **options), results)


@pytest.fixture
def draft(owner):
    """Makes a draft, from a whole document or from the arguments of `design`, and gives its recipes."""

    def make(document=None, **options):
        created = owner.post("/api/experiments/", document or design(**options), format="json")
        assert created.status_code == 201, created.json()
        Experiment.objects.filter(pk=created.json()["id"]).update(seed=1)
        return Recipes(owner, created.json()["id"])

    return make
