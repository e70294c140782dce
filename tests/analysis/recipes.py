"""An experiment's saved recipes, through the API and the pages."""

import html
import re
from html.parser import HTMLParser

from analysis.jobs.running import run_job
from analysis.models import Analysis


class FormReader(HTMLParser):
    """What a browser would send from a page's recipe form."""

    def __init__(self, page):
        super().__init__()
        self.values = {}
        self.offered = {}
        self.open = None
        self.feed(page[page.index('<form id="recipe"') :].partition("</form>")[0])

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag in ("select", "textarea"):
            self.open = (tag, given["name"])
        elif tag == "option":
            name = self.open[1]
            self.offered.setdefault(name, []).append(given["value"])
            if "selected" in given or name not in self.values:
                self.values[name] = given["value"]
        elif tag == "input" and given["type"] == "checkbox":
            self.offered.setdefault(given["name"], []).append(given.get("value", "on"))
            if "checked" in given:
                self.values.setdefault(given["name"], []).append(given.get("value", "on"))
        elif tag == "input":
            self.values[given["name"]] = given.get("value", "")

    def handle_data(self, text):
        if self.open and self.open[0] == "textarea":
            self.values[self.open[1]] = text.removeprefix("\n")
            self.open = None


def text_of(response):
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", response.text)).split())


def work():
    for job in Analysis.objects.filter(state="queued"):
        run_job(job.pk)


class Recipes:
    def __init__(self, client, pk):
        self.client = client
        self.id = pk
        self.url = f"/api/experiments/{pk}/"
        self.pages = f"/experiments/{pk}/"

    def post(self, path, body=None):
        return self.client.post(self.url + path, body, format="json")

    def save(self, **recipe):
        response = self.post("recipes/", recipe)
        assert response.status_code == 201, response.json()
        return response.json()

    def listed(self):
        return self.client.get(f"{self.url}recipes/").json()

    def standings(self):
        return {saved["recipe"]["name"]: saved["standing"] for saved in self.listed()}

    def run(self, path="analyses/", body=None):
        asked = self.post(path, body).json()
        assert "id" in asked, asked
        run_job(asked["id"])
        job = self.client.get(asked["url"]).json()
        assert job["state"] == "done", job["error"]
        return job

    def page(self, path):
        """Once any job that it starts has ended."""
        self.client.get(self.pages + path, follow=True)
        work()
        response = self.client.get(self.pages + path, follow=True)
        assert response.status_code == 200
        return text_of(response)

    def form(self, path):
        return FormReader(self.client.get(f"{self.pages}analyses/{path}").text)

    def send(self, path, values, **options):
        return self.client.post(f"{self.pages}analyses/{path}", values, format="multipart", **options)
