"""The ways in which a reveal goes. Each starts with the bid logged and the cups down, and logs the call."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from benchmarks.players import DIE_PX, Players


def together(players: Players) -> None:
    players.call()
    players.lift()


def one_by_one(players: Players) -> None:
    players.call()
    players.lift(apart=players.rng.uniform(0.8, 1.8))


def before_the_press(players: Players) -> None:
    players.lift()
    players.wait_until_clear(players.rng.uniform(-0.5, 3))
    players.call()
    players.until(players.now)


def scooped_before_the_press(players: Players) -> None:
    players.lift()
    players.wait_until_clear(2)
    players.scoop()
    players.wait(1)
    players.call()
    players.until(players.now)


def hovering_hand(players: Players) -> None:
    """Every die is seen, but never all at once."""
    first, *others = players.rng.sample(players.seats, len(players.seats))
    players.call()
    players.lift([first])
    players.wait_until_clear(0.6)
    players.stage.hover(first, players.now, 4)
    players.lift(others)


def pushed_together(players: Players) -> None:
    """Dice are gathered to be counted while the last cup is still down."""
    *first, last = players.rng.sample(players.seats, len(players.seats))
    players.call()
    players.lift(first)
    players.wait_until_clear(0.6)
    for number, seat in enumerate(first[:3]):
        to = players.stage.table.middle + np.array([number * 1.5 - 1.5, -4.8]) * DIE_PX
        players.until(players.stage.push(players.stage.hands[seat][0], to, players.now + number * 0.3, seat))
    players.wait_until_clear(-0.5)
    players.lift([last])


def rolling_die(players: Players) -> None:
    seat, table = players.rng.choice(players.seats), players.stage.table
    players.call()
    players.lift()
    away = table.seats[seat] - table.outward[seat] * 4.5 * DIE_PX
    players.until(players.stage.tumble(players.stage.hands[seat][0], away, players.now + 0.3, 2))


def drink_on_the_move(players: Players) -> None:
    glass = players.stage.put_glass(players.rng.choice(players.seats), players.now)
    corner = np.array([3.0, 3.0]) * DIE_PX
    glass.path = [(players.now + step * 0.4, corner + (step % 2) * DIE_PX) for step in range(30)]
    glass.gone = players.now + 12
    together(players)


def after_a_peek(players: Players) -> None:
    players.until(players.stage.peek(players.rng.choice(players.seats), players.now, 1.2))
    players.wait_until_clear(players.rng.uniform(0.2, 3))
    together(players)


def fiddled_pile(players: Players) -> None:
    stage = players.stage
    if stage.pile:
        to = stage.pile_spot(len(stage.pile) - 1) + np.array([players.rng.uniform(0.3, 0.5), 0.2]) * DIE_PX
        players.until(stage.push(stage.pile[-1], to, players.now, players.seats[0]))
        players.wait_until_clear(players.rng.uniform(-1, 1))
    together(players)


def after_a_restart(players: Players) -> None:
    players.restart()
    players.wait(1.5)
    together(players)


def light_changes(players: Players) -> None:
    together(players)
    players.wait(0.6)
    players.brightness = 0.6 if players.brightness == 1 else 1


def one_cup_stays_down(players: Players) -> None:
    players.call()
    players.lift(players.rng.sample(players.seats, len(players.seats) - 1))


def stacked_dice(players: Players) -> None:
    seat = max(players.seats, key=lambda seat: len(players.hands[seat]))
    if len(players.hands[seat]) > 1:
        players.stage.stack(seat)
    together(players)


Kind = Callable[[Players], None]
ALL_SEEN: tuple[Kind, ...] = (
    together,
    one_by_one,
    before_the_press,
    scooped_before_the_press,
    hovering_hand,
    pushed_together,
    rolling_die,
    drink_on_the_move,
    after_a_peek,
    fiddled_pile,
    after_a_restart,
    light_changes,
)
SOME_HIDDEN: tuple[Kind, ...] = (one_cup_stays_down, stacked_dice)
