"""The date, on a box with no clock battery."""

from contextlib import closing

import pytest

from tabletop.referee import moves
from tabletop.referee.referee import Referee
from tabletop.storage.journal import Journal
from tabletop.system.calendar import Calendar

STALE, TONIGHT, DAY = 1_798_000_000, 1_800_000_000, 86_400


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
    boot.calendar.tell("phone", TONIGHT + 180)
    boot.calendar.tell("a second phone", TONIGHT + DAY)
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
    synchronised.tell("phone", TONIGHT + DAY)
    calendar = Boot(journal).calendar
    for impossible in (0, -1e18, 1e300):
        calendar.tell("phone", impossible)
    assert (synchronised(), calendar(), journal.kept()) == (TONIGHT, STALE, {})
    calendar.tell("phone", TONIGHT)
    assert calendar() == TONIGHT


@pytest.mark.parametrize("phone", [None, TONIGHT + 60, TONIGHT + 20 * DAY], ids=["no phone", "right", "wrong"])
def test_network_time_that_comes_later_has_the_last_word(journal, phone):
    boot = Boot(journal)
    boot.play("first")
    if phone:
        boot.calendar.tell("phone", phone)
    boot.clock, boot.synchronised = TONIGHT, True
    assert (boot.calendar(), boot.dates) == (TONIGHT + 60, {"first": (TONIGHT, TONIGHT)})
    assert Boot(journal, TONIGHT + DAY).calendar() == TONIGHT + DAY


def test_after_a_reboot_time_goes_on_from_the_last_game_until_a_phone_joins(places):
    with closing(Journal(places.journal)) as journal:
        boot = Boot(journal)
        boot.play("resumed")
        boot.calendar.tell("phone", TONIGHT + 60)
        boot.up += 3540
        boot.play("resumed")
    with closing(Journal(places.journal)) as journal:
        boot = Boot(journal, STALE + 4000)
        assert boot.calendar() == TONIGHT + 3600
        boot.play("resumed")
        boot.calendar.tell("phone", TONIGHT + 7 * DAY + 60)
        assert boot.dates == {"resumed": (TONIGHT, TONIGHT + 7 * DAY)}


@pytest.mark.parametrize("phones", [1, 2, 5])
def test_no_number_of_guests_dates_a_game_in_2096(journal, phones):
    boot = Boot(journal)
    for phone in range(phones):
        boot.calendar.tell(f"phone {phone}", 4_000_000_000)
    boot.play("first")
    assert boot.dates == {"first": (STALE, STALE)}


@pytest.mark.parametrize("wrong", [STALE, TONIGHT + 20 * DAY], ids=["slow", "fast"])
def test_a_wrong_clock_that_joins_first_is_outvoted(journal, wrong):
    boot = Boot(journal)
    boot.calendar.tell("wrong", wrong)
    boot.play("first")
    for phone in ("Ana's", "Ben's", "wrong", "wrong"):
        boot.calendar.tell(phone, (wrong if phone == "wrong" else TONIGHT) + 60)
    assert boot.dates == {"first": (TONIGHT, TONIGHT)}


@pytest.mark.parametrize("days", [46, 365, 1000])
def test_a_long_leap_takes_a_second_phone_that_agrees_and_the_table_is_asked_for_one(journal, days):
    boot, later = Boot(journal), STALE + days * DAY
    boot.play("first")
    for phone, its_time in (("Ana's", later), ("Ana's", later), ("a wrong one", later + 30 * DAY)):
        boot.calendar.tell(phone, its_time + 60)
        assert (boot.dates, boot.calendar.notice.key) == ({"first": (STALE, STALE)}, "date-doubted")
    boot.calendar.tell("Ben's", later + 60)
    assert (boot.dates, boot.calendar.notice) == ({"first": (later, later)}, None)


def test_one_slow_phone_does_not_take_the_date_back_by_a_year(journal):
    first = Boot(journal).calendar
    for phone in ("Ana's", "Ben's"):
        first.tell(phone, STALE + 365 * DAY)
    after_a_reboot = Boot(journal).calendar
    after_a_reboot.tell("slow", STALE)
    assert after_a_reboot() == STALE + 365 * DAY
