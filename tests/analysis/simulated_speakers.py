"""Designs and simulated speakers for the tests of parts, groups and kinds of answer."""

LANGUAGE = {
    "key": "l1",
    "type": "choice",
    "text": "Language?",
    "options": ["English", "Korean", "Other"],
    "groups": True,
}
CHOICE = {"name": "Order", "levels": ["SVO", "SOV", "VSO"]}
TRUTH = ["True", "False", "Can't tell"]


def version(trial):
    """The letter of a sentence such as “Set 3 version b.”"""
    return trial["sentences"][0][-2]


def rates(means, noise=0.8, low=1, high=7):
    """`means` has a mean for each version, and perhaps for some parts' own."""

    def respond(trial, random):
        mean = means.get((trial["part"], version(trial)), means.get(version(trial), (low + high) / 2))
        return min(max(round(random.gauss(mean, noise)), low), high)

    return respond


def chooses(**weights):
    def respond(trial, random):
        chances = [weights[sentence[-2]] for sentence in trial["sentences"]]
        return random.choices(range(len(chances)), chances)[0]

    return respond


def picks_option(**weights):
    def respond(trial, random):
        chances = weights[version(trial)]
        return random.choices(range(len(chances)), chances)[0]

    return respond


def estimates(**means):
    return lambda trial, random: round(means.get(version(trial), 100) * random.lognormvariate(0, 0.4), 1)


def starring(document, *conditions):
    document["contrasts"][0]["starred"] = [list(levels) for levels in conditions]
    return document


def part(name, **settings):
    return {"name": name, "contents": ["main"], **settings}


def word_list(count, **settings):
    """Each word's number is its attribute `score`."""
    items = [{"text": f"word{number}", "attributes": {"score": number, "onset": "w"}} for number in range(count)]
    return {"title": "Secret hypothesis", "task": "likert", "items": items, **settings}


def rates_words(trial, random):
    return min(max(round(random.gauss(2 + int(trial["sentences"][0][4:]) / 3, 1)), 1), 7)
