"""A walk through every screen of the panel."""

from dataclasses import replace

from tabletop.reveal.report import Doubt, Unsettled
from tabletop.session.network import Hotspot
from tabletop.session.snapshot import PowerRequest
from tests.panel.bench import dice, die

FIRST_NAMES = ("María", "Íñigo", "Wiebke", "José", "Zoë", "Mme", "Mario", "Óscar", "Guillermo", "Maximiliano")
LONG = tuple(f"{first} Ángeles Núñez-Peñalosa"[:24].strip() for first in FIRST_NAMES)
ADDRESS = "http://192.168.100.123:8080"
HOTSPOT = Hotspot("Tabletop-7K3F", "mw4mw7k2qx")


def _rounds_with_no_call(bench, names):
    bench.start(names)
    tally = dice("1" * 10 + "23456" * 8)
    whose, ended = Doubt(1, "whose-hand", tally[10:15]), Unsettled(0)
    for calls_only in (True, False):
        bench.session.prefer(calls_only=calls_only)
        for report in (
            {"tally": tally},
            {"tally": tally, "doubt": whose},
            {"doubt": whose},
            {"tally": tally, "unsettled": ended, "doubt": Doubt(2, "who-lost")},
            {"unsettled": ended, "doubt": Doubt(2, "who-lost")},
        ):
            bench.see((), **report)
            yield
    for key in ("ok", "+", "2", "5", "dudo", "3"):
        bench.press(key)
        yield
    for readings in ([*tally, die(50, 3)], [replace(one, cocked=True) for one in tally]):
        bench.see(readings, waited=True)
        yield


def tour(bench, names):
    """Pauses at each screen. It takes ten names."""
    session = bench.session

    def walk(keys):
        for key in keys.split():
            bench.press(key)
            yield

    def after(seconds=0):
        bench.wait(seconds)
        yield

    yield from walk("1 4_ undo")
    session.advertise(ADDRESS, "123456")
    yield from after(5)
    yield from walk("menu 6 6 2 undo 1 ok")
    bench.start(LONG)  # so that the roster has people
    bench.start(names, (5, 2, *[5] * 8), direction="opener")
    yield from walk("+ - 5 + + ok 6 - calza 2 + calza 6 undo undo undo undo_ calza calza 3 ok 1 undo dudo 3 + + ok")
    cups = [die(at, 2 + at % 4, names[2 + at // 5]) for at in range(15)]
    for readings, waited in ((cups, False), (cups[:14], True), (cups, True)):
        bench.see(readings, waited=waited)
        yield
    bench.show("5" * 5, waited=True)
    yield from after()
    owners = [player.name for player in bench.game.players for _ in range(player.dice)]
    doubts = [die(at, 5, owner, or_else=4) for at, owner in enumerate(owners)]
    for pictures in (True, False):
        bench.see([replace(one, die=replace(one.die, open_emblem=pictures)) for one in doubts], waited=True)
        yield
    yield from walk("ok undo + 1 2 ok")
    yield from after(6)
    yield from walk("menu 1 + ok 1 2 undo undo undo 1 undo undo 2 6 4 undo 5_ undo - menu")
    yield from walk("menu 2 1 undo 2 undo 3 undo 4 undo 5 undo undo 3_ menu")
    yield from walk("menu 3 undo 4 2 - - ok menu menu 5 1 2 undo undo undo undo undo ok")
    yield from walk("+ ok menu 6 5 2 5 dudo 4_ 1 2 3 dudo undo + ok menu 6 1 undo")
    session.show_network(HOTSPOT)
    yield from walk("menu 6 1 ok ok")
    session.ask_live_view()
    yield from after()
    yield from walk("undo")
    session.ask_to_power_off(PowerRequest(lambda allowed: session.ask_to_power_off(None)))
    yield from after()
    yield from walk("undo")
    yield from _rounds_with_no_call(bench, names)
    yield from walk("menu 1 4_ - - - ok 2 3 - ok undo undo")
    bench.start(names, paso=True, calza_spare=True)
    yield from walk("+ dudo 2 calza_ 1 3 calza_ dudo ok 2 menu 2_ ok")
    bench.start(names[:2], (1, 1))
    yield from walk("undo undo menu 5 3 ok 1 menu dudo 2 1 2 + ok 3")
    for _ in range(4):
        yield from after(6)
