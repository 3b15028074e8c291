"""Every screen of the live page, with as many players and as long names as there can be."""

from playwright.sync_api import expect

from tabletop.referee import moves
from tabletop.rules import Bid, Rules
from tests.web.pages import in_step, tap
from tests.web.props import show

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
    """Brings each screen up in turn, and yields its name."""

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
    yield from sheet("reroll", "page-menu", "page-reroll")
    yield from sheet("invite", "page-menu", "page-invite")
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
