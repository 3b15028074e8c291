"""A box with a calendar of its own, seen through the history's routes."""

from datetime import UTC, datetime

from starlette.applications import Starlette
from starlette.testclient import TestClient

from tabletop.rules import RefusedError
from tabletop.session import GameSession
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal
from tabletop.web.history_routes import routes
from tabletop.web.refusals import refusal
from tests.history.games import play, quick_game


def _refuse(request, error):
    return refusal(error.why, "en")


class Club:
    def __init__(self, places):
        self.places = places
        self.at("2025-03-07 20:00")
        self.open()

    def open(self):
        self.session = GameSession(Journal(self.places.journal), Evidence(self.places.evidence), lambda: self.now)
        self.client = TestClient(Starlette(routes=routes(self.session), exception_handlers={RefusedError: _refuse}))

    def restart(self):
        self.session.close()
        self.open()

    def at(self, moment):
        self.now = datetime.fromisoformat(moment).replace(tzinfo=UTC).timestamp()

    def play(self, *placings):
        return play(self.session, quick_game(*placings))

    def export(self, what):
        return self.client.get(f"/history/export/{what}.json").json()

    def data(self, what, **asked):
        self.export("players")  # reads every game, however slow the machine
        return self.client.get(f"/history/data/{what}", params={"offset": 0, **asked}).json()

    def id(self, name):
        return next(person["id"] for person in self.data("people")["people"] if person["name"] == name)

    def edit(self, do, **details):
        """None, or the refusal's key."""
        response = self.client.post("/history/data/roster?offset=0", json={"do": do, **details})
        return None if response.status_code == 204 else response.json()["refused"]

    def tallies(self):
        """Each person's games and wins."""
        return {player["name"]: (player["games"], player["wins"]) for player in self.data("players")["players"]}
