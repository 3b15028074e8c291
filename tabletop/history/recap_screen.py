"""The recap in words: the text for a group chat, and every line of the picture that the page draws."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import date
from functools import partial

from tabletop.history.exports import Facts
from tabletop.history.league import event_on
from tabletop.history.nights import Nights
from tabletop.history.recap import Recap, games_by_night, recap
from tabletop.history.results import Result
from tabletop.history.roster import Roster
from tabletop.referee.events import Log
from tabletop.rules import Note, note
from tabletop.text import Language, catalogue, isolated, say, wording_for

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_ICONS = {"bluff": "🎭", "calza": "🎯", "comeback": "🔥"}
_LABELS = (
    *("title", "none", "hint", "copy", "copied", "save", "share", "earlier", "later", "back", "other-language"),
    *("the-winners", "the-table", "by-the-final", "final", "computer", "games", "wins", "points"),
    *("their-cup", "against", "signature"),
)


@dataclass(frozen=True)
class _Moment:
    kind: str
    title: str
    name: str
    story: str
    bid: tuple[int, int] | None = None
    hand: tuple[int, ...] = ()
    hands: tuple[int, int] | None = None
    """How many dice the winner and the leader held."""


def _chance(chance: float) -> Note:
    if chance == 0:
        return note("recap-no-chance")
    return note("recap-tiny-chance") if chance < 0.01 else note("recap-chance", percent=round(100 * chance))


def _moments(told: Recap, language: Language) -> Iterator[_Moment]:
    if bluff := told.bluff:
        words = partial(say, language=wording_for(language, bluff.rules))
        hand = "\N{NO-BREAK SPACE}".join(map(str, bluff.hand))
        bid = note("recap-bluff-story", name=bluff.name, bid=bluff.bid, hand=hand, chance=_chance(bluff.chance))
        story = f"{words(bid)} {words(note(f'recap-bluff-{bluff.how}', name=bluff.opponent))}"
        shown = bluff.bid.quantity, bluff.bid.face
        yield _Moment("bluff", words(note("recap-bluff")), bluff.name, story, shown, bluff.hand)
    if calza := told.calza:
        words = partial(say, language=wording_for(language, calza.rules))
        key = "recap-calza-story" if calza.knew_hand else "recap-calza-story-public"
        story = words(note(key, name=calza.name, bid=calza.bid, in_play=calza.in_play, chance=_chance(calza.chance)))
        yield _Moment("calza", words(note("recap-calza")), calza.name, story, (calza.bid.quantity, calza.bid.face))
    if back := told.comeback:
        words = partial(say, language=language)
        story = words(note("recap-comeback-story", **asdict(back)))
        yield _Moment("comeback", words(note("recap-comeback")), back.name, story, hands=(back.dice, back.leaders_dice))


def _date(night: date, language: Language) -> Note:
    weekday = catalogue()["recap-weekdays"][language].split("|")[night.weekday()]
    month = catalogue()["recap-months"][language].split("|")[night.month - 1]
    return note("recap-date", weekday=weekday, day=night.day, month=month, year=night.year)


def _feat(told: Recap) -> Note:
    if not told.champions:
        return note("recap-no-champion")
    return note("recap-feat" if told.final is None else "recap-feat-final", count=len(told.champions))


def _text(told: Recap, heading: Sequence[str], moments: Sequence[_Moment], words: Callable[[Note], str]) -> str:
    rows = (
        f"{_MEDALS.get(row.place, f'{row.place}.')} "
        + words(note("recap-row", name=row.name, wins=row.wins, points=row.points))
        + " 🤖" * row.computer
        for row in told.table
    )
    winners = note("recap-winners", count=len(told.winners), names=", ".join(map(isolated, told.winners)))
    champion = [f"👑 {words(note('recap-champion', names=told.champions, feat=_feat(told)))}"] if told.champions else []
    paragraphs = (
        "🎲 " + "\n".join(heading),
        "\n".join([*champion, words(winners)]),
        "\n".join([*([] if told.final is None else [words(note("recap-by-the-final"))]), *rows]),
        *(f"{_ICONS[moment.kind]} {moment.title}\n{moment.story}" for moment in moments),
    )
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def worded(told: Recap, language: Language, club: str = "") -> Facts:
    words = partial(say, language=language)
    heading = " · ".join(map(isolated, filter(None, (club, told.event)))) or words(note("recap-heading"))
    night = words(_date(told.night, language))
    parts = [
        note("recap-count-games", count=len(told.winners)),
        *([note("recap-count-rounds", count=told.rounds)] if told.rounds else []),
        *([] if told.in_the_league else [note("recap-friendly")]),
    ]
    totals, moments = " · ".join(map(words, parts)), list(_moments(told, language))
    return {
        "night": told.night.isoformat(),
        "heading": heading,
        "date": night,
        "totals": totals,
        "champions": words(note("recap-names", names=told.champions)),
        "feat": words(_feat(told)),
        "winners": told.winners,
        "final": told.final,
        "computers": [at for at, row in enumerate(told.table) if row.computer],
        "table": [
            {"place": row.place, "name": row.name, "games": row.games, "wins": row.wins, "points": row.points}
            for row in told.table
        ],
        "moments": [asdict(moment) for moment in moments],
        "text": _text(told, (heading, night, totals), moments, words),
    }


def recap_screen(
    results: Sequence[Result],
    roster: Roster,
    log_of: Callable[[str], Log],
    nights: Nights,
    night: date | None,
    language: Language,
    club: str = "",
) -> Facts:
    """Of that night, or of the latest. Its "recap" is None if no game was finished then."""
    played = games_by_night(results, roster, nights)
    night = night or max(played, default=date.min)
    earlier = max((other for other in played if other < night), default=None)
    later = min((other for other in played if other > night), default=None)
    told = recap(night, played[night], log_of, event_on(roster, night)) if night in played else None
    return {
        "language": language,
        "labels": {label: say(note(f"recap-{label}"), language) for label in _LABELS},
        "earlier": earlier and earlier.isoformat(),
        "later": later and later.isoformat(),
        "recap": told and worded(told, language, club),
    }
