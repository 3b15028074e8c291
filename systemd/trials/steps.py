"""What the trials do in Python. It is here, and not in their scripts, so that the tests can run it too."""

import sys
from contextlib import closing

import cv2

from tabletop.network.manager import NetworkManager
from tabletop.referee.moves import Start
from tabletop.session import GameSession
from tabletop.sim.table import photograph
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import open_journal
from tabletop.storage.places import Places


def draw_table() -> None:
    cv2.imwrite("trial-table.jpg", photograph([[2, 3, 4], [5, 6, 6]], 1))


def start_game() -> None:
    places = Places.find()
    with open_journal(places) as journal, closing(GameSession(journal, Evidence(places.evidence))) as session:
        session.do(Start(("Ana", "Ben")))


def check_permissions() -> None:
    if missing := NetworkManager().missing_permissions():
        sys.exit(f"The service lacks {missing}.")


if __name__ == "__main__":
    {"draw-table": draw_table, "start-game": start_game, "check-permissions": check_permissions}[sys.argv[1]]()
