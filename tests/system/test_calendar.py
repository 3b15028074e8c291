"""The date, on a box with no clock battery."""

from contextlib import closing

import pytest

from tabletop.referee import moves
from tabletop.referee.referee import Referee
from tabletop.storage.journal import Journal
from tabletop.system.calendar import Calendar

STALE, TONIGHT, DAY = 1_750_000_000, 1_800_000_000, 86_400


class Boot:
    def __init__(self, journal, clock=STALE, synchronised=False):
        self.journal, self.clock, self.up, self.synchronised = journal, clock, 0, synchronised
        self.calendar = Calendar(journal, lambda: self.clock + self.up, lambda: self.up, lambda: self.synchronised)

    def play(self, game_id):
        """One move, which takes a minute."""
        referee = Referee(log := self.journal.archive.log(game_id))
        move = moves.Reroll() if log.steps else moves.Start(("Ana", "Ben"))
        self.journal.append(game_id, referee.do(move), self.calendar())
        self.up += 60

    @property
    def dates(self):
        return {game.id: (game.started, game.updated) for game in self.journal.archive.games()}


@pytest.fixture
def journal(places):
    with closing(Journal(places.journal)) as journal:
        yield journal


def test_the_first_phone_dates_tonights_games_also_those_played_before_it_joined(places, request):
    with closing(Journal(places.journal)) as journal:
        Boot(journal, STALE - DAY).play("last week")
    boot = Boot(request.getfixturevalue("journal"))
    for game_id in ("first", "first", "second"):
        boot.play(game_id)
    boot.calendar.tell(TONIGHT + 180)
    boot.calendar.tell(TONIGHT + DAY)
    for game_id in ("second", "third"):
        boot.play(game_id)
    assert boot.dates == {
        "last week": (STALE - DAY, STALE - DAY),
        "first": (TONIGHT, TONIGHT + 60),
        "second": (TONIGHT + 120, TONIGHT + 180),
        "third": (TONIGHT + 240, TONIGHT + 240),
    }


def test_a_phone_is_not_heeded_with_network_time_or_with_an_impossible_date(journal):
    synchronised = Boot(journal, TONIGHT, synchronised=True).calendar
    synchronised.tell(TONIGHT + DAY)
    calendar = Boot(journal).calendar
    for impossible in (0, -1e18, 1e300):
        calendar.tell(impossible)
    assert (synchronised(), calendar(), journal.kept()) == (TONIGHT, STALE, {})
    calendar.tell(TONIGHT)
    assert calendar() == TONIGHT


@pytest.mark.parametrize("phone", [None, TONIGHT + 60, TONIGHT + 400 * DAY], ids=["no phone", "right", "wrong"])
def test_network_time_that_comes_later_has_the_last_word(journal, phone):
    boot = Boot(journal)
    boot.play("first")
    if phone:
        boot.calendar.tell(phone)
    boot.clock, boot.synchronised = TONIGHT, True
    assert (boot.calendar(), boot.dates) == (TONIGHT + 60, {"first": (TONIGHT, TONIGHT)})
    assert Boot(journal, TONIGHT + DAY).calendar() == TONIGHT + DAY


def test_after_a_reboot_time_goes_on_from_the_last_game_until_a_phone_joins(places):
    with closing(Journal(places.journal)) as journal:
        boot = Boot(journal)
        boot.play("resumed")
        boot.calendar.tell(TONIGHT + 60)
        boot.up += 3540
        boot.play("resumed")
    with closing(Journal(places.journal)) as journal:
        boot = Boot(journal, STALE + 4000)
        assert boot.calendar() == TONIGHT + 3600
        boot.play("resumed")
        boot.calendar.tell(TONIGHT + 7 * DAY + 60)
        assert boot.dates == {"resumed": (TONIGHT, TONIGHT + 7 * DAY)}
