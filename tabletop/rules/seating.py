"""Starting games and rounds, and what the table settles for itself: hands, seats, names and house rules."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace

from tabletop.rules.game import FULL_HAND, LONGEST_NAME, MOST_PLAYERS, Game, Player, Said, same_name, tidy_name
from tabletop.rules.house import Rules
from tabletop.rules.notes import RefusedError


def _checked_name(name: str, taken: Iterable[str]) -> str:
    name = tidy_name(name)
    if not 1 <= len(name) <= LONGEST_NAME:
        raise RefusedError("name-length", name=name[: LONGEST_NAME + 1], most=LONGEST_NAME)
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise RefusedError("name-control")
    if any(same_name(name, other) for other in taken):
        raise RefusedError("name-taken", name=name)
    return name


def _dealt(player: Player, dice: int, fewest: int = 0) -> Player:
    if not fewest <= dice <= FULL_HAND:
        raise RefusedError("bad-hand", fewest=fewest, most=FULL_HAND)
    return replace(player, dice=dice, had_palifico=player.had_palifico or dice == 1)


def new_game(
    names: Sequence[str], rules: Rules | None = None, dice: Sequence[int] | None = None, starter: str | None = None
) -> Game:
    if not 2 <= len(names) <= MOST_PLAYERS:
        raise RefusedError("player-count", most=MOST_PLAYERS)
    dice = [FULL_HAND] * len(names) if dice is None else dice
    if len(dice) != len(names):
        raise RefusedError("hand-count", hands=len(dice), players=len(names))
    players: list[Player] = []
    for seat, (name, hand) in enumerate(zip(names, dice, strict=True), 1):
        players.append(_dealt(Player(_checked_name(name, (player.name for player in players)), seat), hand))
    game = Game(tuple(players), rules or Rules(), "", None, roll=0)
    if len(game.playing) < 2:
        raise RefusedError("too-few-hands")
    return new_round(game, game.acting(starter or game.playing[0].name).name)


def new_round(game: Game, opener: str, palifico: bool = False) -> Game:
    """Shake the cups. If `opener` is out the next player opens, and it is no palifico."""
    rules, still_in = game.next_rules or game.rules, bool(game.player(opener).dice)
    opener = opener if still_in else game.after(opener)
    allowed = rules.palifico and len(game.playing) >= (2 if rules.palifico_heads_up else 3)
    turn = None if game.winner else opener
    return Game(game.players, rules, opener, turn, palifico=palifico and still_in and allowed, roll=game.roll + 1)


def with_player(game: Game, changed: Player) -> Game:
    return replace(game, players=tuple(changed if player.seat == changed.seat else player for player in game.players))


def reroll(game: Game) -> Game:
    """Void the round. It keeps its opener and its palifico."""
    game.in_progress()
    return new_round(game, game.opener, game.palifico)


def set_hand(game: Game, name: str, dice: int) -> Game:
    """Fix a hand. The round goes on, unless a player who has a part in it is put out."""
    turn = game.in_progress()
    player = _dealt(game.player(name), dice)
    game = with_player(game, player)
    if dice:
        return game
    spoke_last = game.standing.bidder if game.standing else game.opener
    if game.winner or player.name in (spoke_last, game.call and game.call.caller, game.palifico and game.opener):
        return reroll(game)
    return replace(game, turn=game.after(spoke_last)) if turn == player.name else game


def leave(game: Game, name: str) -> Game:
    """A player goes. If they had dice, the round is void."""
    game.in_progress()
    player = game.player(name)
    if player.dice:
        game = reroll(with_player(game, replace(player, dice=0)))
    opener = game.after(player.name) if game.opener == player.name else game.opener
    staying = tuple(other for other in game.players if other.seat != player.seat)
    return replace(game, players=staying, opener=opener)


def join(game: Game, name: str, dice: int, after: str) -> Game:
    game.bidding()
    if len(game.players) == MOST_PLAYERS:
        raise RefusedError("table-full", most=MOST_PLAYERS)
    neighbour = game.player(after)
    newcomer = _dealt(
        Player(_checked_name(name, (player.name for player in game.players)), neighbour.seat + 1), dice, 1
    )
    at = game.players.index(neighbour) + 1
    players = [*game.players[:at], newcomer, *game.players[at:]]
    if len({player.seat for player in players}) < len(players) or newcomer.seat > MOST_PLAYERS:
        players = [replace(player, seat=seat) for seat, player in enumerate(players, 1)]
    return replace(game, players=tuple(players))


def change_rules(game: Game, settings: Sequence[tuple[str, str]]) -> Game:
    """From the next round, which is this one if nobody has bid yet."""
    game.in_progress()
    if not settings:
        raise RefusedError("nothing-to-change")
    game = replace(game, next_rules=(game.next_rules or game.rules).switched(settings))
    return game if game.bids else replace(reroll(game), roll=game.roll)


def rename(game: Game, name: str, new_name: str) -> Game:
    turn, player = game.in_progress(), game.player(name)
    new_name = _checked_name(new_name, (other.name for other in game.players if other != player))

    def now(old: str) -> str:
        return new_name if old == player.name else old

    return replace(
        with_player(game, replace(player, name=new_name)),
        opener=now(game.opener),
        turn=now(turn),
        bids=tuple(Said(new_name, said.bid) if said.bidder == player.name else said for said in game.bids),
        call=game.call and replace(game.call, caller=now(game.call.caller)),
    )


def reseat(game: Game, names: Sequence[str]) -> Game:
    """The same players in another order, between rounds."""
    game.in_progress()
    if game.bids:
        raise RefusedError("between-rounds")
    players = [game.player(name) for name in names]
    if sorted(player.seat for player in players) != [player.seat for player in game.players]:
        raise RefusedError("everyone-once")
    return replace(game, players=tuple(replace(player, seat=seat) for seat, player in enumerate(players, 1)))
