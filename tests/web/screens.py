"""Every screen, with as many players and as long names as there can be."""

from unittest.mock import patch

from playwright.sync_api import expect

from tabletop.calibration.mounting import place_note
from tabletop.referee import commands, moves
from tabletop.rules import PRESETS, Bid, Rules, note
from tabletop.session.camera_setup import Aim, SeatInView
from tests.history.games import play, quick_game, readings
from tests.web.pages import in_step, tap
from tests.web.props import lying, report, show

LONG_NAMES = (
    "Maximiliana de la Cruz I",
    "Wolfeschlegelsteinhausen",
    "Guadalupe Montemayor Paz",
    "Bartholomew Featherstone",
    "MARIA INMACULADA QUESADA",
    "عبد الرحمن بن محمد الطيب",
    "Oluwadamilare Adebayo-Ng",
    "Anastasia Konstantinidou",
    "Juan Nepomuceno Almagro.",
    "Siobhán Ní Mhuircheartai",
)
FACES = [5, 2, 1, 3, 4, 6, 2, 3, 4, 6]


def screens(page, session, names=LONG_NAMES, with_sheets=True):
    """Brings each screen of a game up in turn, and yields its name."""

    def reached(*commands):
        for command in commands:
            session.do(command)
        in_step(page, session)

    def sheet(name, *keys):
        if with_sheets:
            tap(page, *keys)
            expect(page.get_by_role("dialog")).to_be_visible()
            yield name
            page.keyboard.press("Escape")

    def hands(cups, doubt=None):
        faces = [FACES[index % len(FACES)] for index in range(5 * cups)]
        owners = [names[index // 5] for index in range(5 * cups)]
        show(session, [*faces[:-1], doubt or faces[-1]], waited=cups == len(names), owners=owners)

    in_step(page, session)
    yield "lobby"
    yield from sheet("first-game", "page-menu", "page-new-game")
    rules = Rules().switched([("direction", "opener"), ("count-up", "cup-by-cup")])
    reached(moves.Start(names, rules))
    yield "opening"
    matching = sum(FACES[index % len(FACES)] in (1, 5) for index in range(5 * len(names)))
    reached(*(moves.PlaceBid(Bid(quantity, 5)) for quantity in range(1, matching + 2)))
    yield "bidding"
    yield from sheet("caller", "dudo")
    yield from sheet("catch-up", "page-catch-up")
    yield from sheet("amend", "page-amend")
    yield from sheet("menu", "page-menu")
    yield from sheet("players", "page-menu", "page-players")
    yield from sheet("rules", "page-menu", "page-rules")
    yield from sheet("new-game", "page-menu", "page-new-game", "same")
    yield from sheet("computer", "page-menu", "page-new-game", "computer")
    yield from sheet("reroll", "page-menu", "page-reroll")
    yield from sheet("invite", "page-menu", "page-invite")
    yield from sheet("screens", "page-menu", "page-screens")
    reached(commands.Undo())
    yield "undone"
    yield from sheet("redo", "redo")
    reached(commands.Redo())
    reached(moves.MakeCall("calza", names[-1] if session.snapshot.view.game.standing.bidder != names[-1] else names[0]))
    yield "call"
    yield from sheet("whole-call", "correct")
    hands(cups=len(names) // 2)
    expect(page.locator(".hand .seen")).to_have_count(5 * (len(names) // 2))
    yield "cups-in-turn"
    hands(len(names), doubt=(4, 5))
    expect(page.locator(".question .close-up")).to_be_visible()
    yield "question"
    hands(len(names))
    expect(page.locator(".outcome")).to_be_visible()
    yield "verdict"
    yield from sheet("die", "die-1")
    yield from sheet("missed-die", "add")
    loser = session.snapshot.view.game.turn
    reached(moves.SetHand(loser, 2), moves.PlaceBid(Bid(10, 5)), moves.MakeCall("dudo"), moves.GiveCount(0))
    yield "palifico"
    session.prefer(calls_only=True)
    reached(moves.Reroll())
    expect(page.locator(".calls-only")).to_be_attached()
    yield "calls-only"
    yield from sheet("calls-only-call", "dudo")
    session.prefer(calls_only=False)
    other = next(name for name in names if name != loser)
    reached(*(moves.SetHand(name, 0) for name in names if name not in (loser, other)))
    reached(moves.PlaceBid(Bid(2, 5), loser), moves.MakeCall("dudo"), moves.GiveCount(0))
    expect(page.locator(".standings")).to_be_visible()
    yield "won"
    yield from sheet("players-after-a-win", "page-menu", "page-players")
    reached(moves.Start(names, dice=(1,) * len(names)))
    yield from sheet("discard-game", "undo")
    reached(moves.PlaceBid(Bid(2, 5)), moves.MakeCall("dudo"))
    show(session, [5, 5, *[2] * (len(names) - 2)], owners=names)
    reached(commands.Undo(), commands.Undo(), moves.MakeCall("dudo"))
    expect(page.locator(".answers button")).to_have_count(3)
    yield "yes-or-no"
    reached(moves.Start(names, PRESETS["dudo"]))
    reached(moves.PlaceBid(Bid(9, 4)), moves.MakeCall("calza", names[1]), moves.GiveCount(9))
    reached(moves.PlaceBid(Bid(9, 4)), moves.Pass())
    yield "passed"
    yield from sheet("who-lost", "page-say-who-lost")
    reached(moves.MakeCall("dudo"))
    yield "pass-doubted"
    reached(moves.JudgePass(True))
    people = [name for name in names for _ in range(5)][1:]
    report(session, tally=lying([FACES[at % len(FACES)] for at in range(len(people))], people), uncalled=True)
    expect(page.locator(".tally")).to_be_visible()
    yield "tally"


def box_screens(page, session, vision, fittings):
    """The sheets and notices that are about the box, during a game."""
    dialog = page.get_by_role("dialog")
    session.do(moves.Start(LONG_NAMES))
    session.do(moves.PlaceBid(Bid(12, 5)))
    in_step(page, session)
    for key in ("page-dice-sets", "page-power-off"):
        tap(page, "page-menu", key)
        yield key.removeprefix("page-")
        page.keyboard.press("Escape")

    advice = (note("aim-seats-missing", count=8),)
    seats = (SeatInView((0.1, 0.1, 0.2, 0.3), True), SeatInView((0.5, 0.9, 0.6, 1.1), False))
    vision.aim = lambda _: Aim(seats, 21, False, advice, 6, (0.4, 0.4, 0.6, 0.6))
    over_a_seat = note("calibrate-zone-chosen-covers-seat", place=place_note(0.1, 0.2))
    vision.calibrate = lambda _: (False, (*advice, over_a_seat))
    tap(page, "page-menu", "page-calibrate")
    yield "live-view-closed"
    dialog.locator(".primary").click()
    expect(dialog.get_by_role("status")).to_be_visible()
    yield "live-view-asked"
    session.allow_live_view()
    dialog.locator(".calibration .primary").click()
    expect(dialog.locator(".lose ~ .advice")).to_be_visible()
    expect(dialog.locator(".advice li")).to_have_count(2)  # what aiming and calibrating both say is said once
    yield "calibration"
    page.keyboard.press("Escape")

    expect(page.locator(".notice")).to_have_count(0)
    session.ask_live_view()
    session.prefer(recording=True)
    fittings.panel.change(asking=(note("panel-undo-ask", what=session.snapshot.view.undo),))
    expect(page.locator(".prompt")).to_be_visible()
    yield "notices"
    session.close_live_view()
    fittings.panel.change(real=False, asking=())
    page.set_viewport_size({"width": 390, "height": 720})
    tap(page, "page-panel")
    expect(page.locator(".panel")).to_be_visible()
    yield "drawn-panel"


def other_pages(page, session, url):
    """The history, and the pages for joining and for an unknown address."""

    def opened(query):
        page.goto(f"{url}/history{query}")
        page.wait_for_selector("#screen > *")

    opened("")
    yield "no-games"
    names = ["W" * 24, *LONG_NAMES[1:9], "Player 10"]
    start, *rest = quick_game(*names)
    play(session, quick_game(*LONG_NAMES[1:4]))
    game = play(session, [start, *rest[:2], commands.Judge(readings({name: [3] for name in names})), *rest[3:]])
    for query in ("", "?league", "?players", "?people", "?backup", "?game=none", f"?game={game}"):
        opened(query)
        yield f"history{query[:10]}"
        if page.locator("summary").count():
            page.locator("summary").first.click()
            expect(page.locator("details[open] input").first).to_be_visible()
            yield f"history{query[:5]}-opened"
    page.goto(f"{url}/nowhere")
    yield "not-found"
    with patch("tabletop.web.guards.is_host", return_value=False):
        page.goto(url)
        yield "join"
        page.goto(f"{url}/?code=WRONG")
        yield "wrong-code"
