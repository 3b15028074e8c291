"""Starting games and rounds, and what the table settles for itself: hands, seats, names and house rules."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tabletop.rules.game import LEVELS, MOST_PLAYERS, Direction, Game, Level, Player, Said
from tabletop.rules.house import FULL_HAND, Rules
from tabletop.rules.names import checked_name
from tabletop.rules.notes import RefusedError


def _dealt(player: Player, dice: int, fewest: int = 0) -> Player:
    if not fewest <= dice <= FULL_HAND:
        raise RefusedError("bad-hand", fewest=fewest, most=FULL_HAND)
    had_palifico = player.had_palifico or dice == 1
    return replace(player, dice=dice, had_palifico=had_palifico, spares=player.spares if dice else 0)


def _seated(name: str, seat: int, level: Level | None, others: Sequence[Player]) -> Player:
    if level is not None and level not in LEVELS:
        raise RefusedError("unknown-level", level=level, known=LEVELS)
    return Player(checked_name(name, (other.name for other in others)), seat, computer=level)


def new_game(
    names: Sequence[str],
    rules: Rules | None = None,
    dice: Sequence[int] | None = None,
    starter: str | None = None,
    computers: Sequence[Level | None] | None = None,
) -> Game:
    if not 2 <= len(names) <= MOST_PLAYERS:
        raise RefusedError("player-count", most=MOST_PLAYERS)
    rules = rules or Rules()
    dice = [rules.start_dice] * len(names) if dice is None else dice
    if len(dice) != len(names):
        raise RefusedError("hand-count", hands=len(dice), players=len(names))
    computers = computers or [None] * len(names)
    if len(computers) != len(names):
        raise RefusedError("level-count", levels=len(computers), players=len(names))
    players: list[Player] = []
    for seat, (name, hand, level) in enumerate(zip(names, dice, computers, strict=True), 1):
        players.append(_dealt(_seated(name, seat, level, players), hand))
    game = Game(tuple(players), rules, "", None, roll=0)
    if len(game.playing) < 2:
        raise RefusedError("too-few-hands")
    return new_round(game, game.acting(starter or game.playing[0].name).name)


def _to_the_left(game: Game, name: str) -> str:
    """Who takes over the opening, whichever way the last round ran."""
    return replace(game, direction="left").after(name)


def new_round(game: Game, opener: str, palifico: bool = False) -> Game:
    """Shake the cups. If `opener` is out the next player to the left opens, and it is no palifico."""
    rules, still_in = game.next_rules or game.rules, bool(game.player(opener).dice)
    opener = opener if still_in else _to_the_left(game, opener)
    allowed = rules.palifico and len(game.playing) >= (2 if rules.palifico_heads_up else 3)
    turn = None if game.winner else opener
    return Game(game.players, rules, opener, turn, palifico=palifico and still_in and allowed, roll=game.roll + 1)


def with_player(game: Game, changed: Player) -> Game:
    return replace(game, players=tuple(changed if player.seat == changed.seat else player for player in game.players))


def reroll(game: Game) -> Game:
    """Void the round. It keeps its opener and its palifico."""
    game.in_progress()
    return new_round(game, game.opener, game.palifico)


def end_now(game: Game) -> Game:
    """Stop the game. The round is void, and the players are placed by what they hold."""
    return replace(reroll(game), turn=None, palifico=False, ended=True)


def set_hand(game: Game, name: str, dice: int) -> Game:
    """Fix a hand. The round goes on, unless a player who has a part in it is put out."""
    turn = game.in_progress()
    player = _dealt(game.player(name), dice)
    game = with_player(game, player)
    if dice:
        return game
    bidder = game.standing and game.standing.bidder
    spoke_last = game.passer or bidder or game.opener
    with_a_part = (spoke_last, bidder, game.call and game.call.caller, game.palifico and game.opener)
    if game.winner or player.name in with_a_part:
        return reroll(game)
    return replace(game, turn=game.after(spoke_last)) if turn == player.name else game


def leave(game: Game, name: str) -> Game:
    """A player goes. If they had dice, the round is void."""
    game.in_progress()
    player = game.player(name)
    if player.dice:
        game = reroll(with_player(game, replace(player, dice=0)))
    opener = _to_the_left(game, player.name) if game.opener == player.name else game.opener
    staying = tuple(other for other in game.players if other.seat != player.seat)
    return replace(game, players=staying, opener=opener)


def free_seat(game: Game, after: str) -> int:
    """The number that a newcomer takes: the next after their neighbour's if it is free, and else the lowest."""
    taken = {player.seat for player in game.players}
    if not (free := [seat for seat in range(1, MOST_PLAYERS + 1) if seat not in taken]):
        raise RefusedError("table-full", most=MOST_PLAYERS)
    beside = game.player(after).seat + 1
    return beside if beside in free else free[0]


def join(game: Game, name: str, dice: int, after: str, computer: Level | None = None) -> Game:
    """A newcomer sits down to the left of `after`. Nobody else's seat changes its number."""
    game.bidding()
    seat = free_seat(game, after)
    newcomer = _dealt(_seated(name, seat, computer, game.players), dice, 1)
    at = game.players.index(game.player(after)) + 1
    return replace(game, players=(*game.players[:at], newcomer, *game.players[at:]))


def set_direction(game: Game, direction: Direction) -> Game:
    """The opener sends this round to the left or to the right."""
    game.bidding()
    if game.rules.direction != "opener":
        raise RefusedError("no-direction")
    if game.under_way:
        raise RefusedError("direction-too-late")
    return replace(game, direction=direction)


def change_rules(game: Game, settings: Sequence[tuple[str, str]]) -> Game:
    """From the next round, which is this one if nobody has bid yet."""
    game.in_progress()
    if not settings:
        raise RefusedError("nothing-to-change")
    game = replace(game, next_rules=(game.next_rules or game.rules).switched(settings))
    if game.under_way:
        return game
    changed = replace(reroll(game), roll=game.roll)
    return replace(changed, direction=game.direction) if changed.rules.direction == "opener" else changed


def with_name(game: Game, name: str, new_name: str) -> Game:
    """The same position with one name exchanged for another wherever it stands. Nothing is checked."""

    def now(old: str) -> str:
        return new_name if old == name else old

    return replace(
        game,
        players=tuple(replace(player, name=now(player.name)) for player in game.players),
        opener=now(game.opener),
        turn=game.turn and now(game.turn),
        bids=tuple(Said(now(said.bidder), said.bid) for said in game.bids),
        call=game.call and replace(game.call, caller=now(game.call.caller)),
        passer=game.passer and now(game.passer),
    )


def rename(game: Game, name: str, new_name: str) -> Game:
    game.in_progress()
    player = game.player(name)
    others = (other.name for other in game.players if other != player)
    return with_name(game, player.name, checked_name(new_name, others))


def reseat(game: Game, names: Sequence[str]) -> Game:
    """The same players in another order, between rounds. The seats are numbered afresh."""
    game.in_progress()
    if game.under_way:
        raise RefusedError("between-rounds")
    players = [game.player(name) for name in names]
    if sorted(player.seat for player in players) != sorted(player.seat for player in game.players):
        raise RefusedError("everyone-once")
    return replace(game, players=tuple(replace(player, seat=seat) for seat, player in enumerate(players, 1)))
