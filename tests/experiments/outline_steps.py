"""Fills in the outline's forms as a browser would."""

import html

from ..studies import design

ROW_SETS = ("follow_ups", "new_questions")


class Form:
    """One of the outline's forms, as it was when it loaded."""

    def __init__(self, client, address):
        self.client = client
        self.address = address
        self.show(client.get(address))

    def show(self, response):
        form = response.context["form"]
        row_sets = [getattr(form, name) for name in ROW_SETS if hasattr(form, name)]
        pieces = [form, *(piece for rows in row_sets for piece in (rows.management_form, *rows))]
        values = {field.html_name: field.value() for piece in pieces for field in piece}
        self.values = {name: value for name, value in values.items() if value is not None and value is not False}
        self.text = readable(response)

    def save(self, **typed):
        response = self.client.post(self.address, self.values | typed, format="multipart")
        if response.status_code == 200:
            self.show(response)
        return response.status_code == 302


def readable(response):
    return html.unescape(response.text).replace("\u2068", "").replace("\u2069", "")


class Draft:
    def __init__(self, client, document=None, **options):
        self.client = client
        created = client.post("/api/experiments/", document or design(**options))
        assert created.status_code == 201, created.json()
        self.url = f"/api/experiments/{created.json()['id']}/"
        self.outline = f"{self.url.removeprefix('/api')}outline/"

    def form(self, address):
        return Form(self.client, self.outline + address)

    def stored(self):
        return self.client.get(self.url).json()

    def names(self):
        return [part["name"] for part in self.stored()["parts"]]

    def text(self):
        return readable(self.client.get(self.outline))

    def buttons(self):
        """Presses those beside the parts, on the page as it is now."""
        shown = self.client.get(self.outline).context["arranging"]["shown"].value()

        def press(**button):
            body = {"shown": shown, **button}
            return readable(self.client.post(f"{self.outline}arrange/", body, format="multipart", follow=True))

        return press
