"""Participants who keep answering through anything, and retry as the survey page does."""

import random
import threading
import time
import uuid
from collections import Counter

import httpx

from ..server import wait_for


class Crowd:
    def __init__(self, study, size):
        self.study = study
        self.lock = threading.Lock()
        self.acknowledged = Counter()
        self.finished = 0
        self.refusals = Counter()
        self.refused_answers = 0
        self.unexpected = []
        self.admitting = True
        self.abandoned = False
        self.people = [threading.Thread(target=self._take_part, args=(seed,), daemon=True) for seed in range(size)]
        for person in self.people:
            person.start()

    def _until_accepted(self, send, *arguments, **options):
        while not self.abandoned:
            try:
                reply = send(*arguments, **options)
            except httpx.TransportError:
                self.refusals["no reply"] += 1
            else:
                if reply.is_success:
                    return reply.json()
                self.refusals[reply.status_code] += 1
                if reply.request.method == "PUT":
                    self.refused_answers += 1
                if reply.status_code not in (503, 507):
                    self.unexpected.append((reply.status_code, reply.text))
            time.sleep(0.2)
        threading.Event().wait()  # The test has failed, and this thread ends with its process.

    def _take_part(self, seed):
        generator = random.Random(seed)
        while self.admitting:
            name = uuid.uuid4().hex
            session = self._until_accepted(self.study.start, start_key=name, platform_id=name)
            for trial in session["trials"]:
                time.sleep(generator.uniform(0, 0.3))
                value = generator.randint(1, 7)
                reply = self._until_accepted(self.study.answer, session, trial["position"], value)
                with self.lock:
                    self.acknowledged[name, str(trial["position"]), trial["sentences"][0], str(value)] += 1
            if reply["complete"]:
                with self.lock:
                    self.finished += 1

    def carries_on(self, answers=100):
        """Waits until so many more answers have been acknowledged."""
        wanted = len(self.acknowledged) + answers
        wait_for(lambda: len(self.acknowledged) >= wanted, 90)

    def finish(self):
        self.admitting = False
        wait_for(lambda: not any(person.is_alive() for person in self.people), 90)
