"""Dice as a camera would report them, and whole games of simulated players."""

import math
import random
import uuid
from dataclasses import replace

import numpy as np

from tabletop.bots.opponents import choose
from tabletop.referee import commands, moves
from tabletop.referee.referee import Referee
from tabletop.reveal.report import Reading
from tabletop.rules import FACES, Bid, Rules
from tabletop.vision.die import Die


def readings(hands, owned=True):
    dice = []
    for seat, (name, hand) in enumerate(hands.items()):
        angle = 2 * math.pi * seat / len(hands)
        for place, face in enumerate(hand):
            x, y = 260 + 200 * math.cos(angle) + 30 * place, 240 + 180 * math.sin(angle)
            die = Die(x, y, 24, tuple(float(face == other) for other in FACES))
            dice.append(Reading(len(dice), die, name if owned else None))
    return tuple(dice)


def game_commands(names, seed, rules=None, players=None):
    """Every command of a game to its winner. `players` maps names to others than the simulated opponent."""
    rng, referee = random.Random(seed), Referee()
    command, roll = moves.Start(tuple(names), rules or Rules(), starter=rng.choice(names)), 0
    while True:
        referee.do(command)
        yield command
        game = referee.log.game
        if game.winner:
            return
        if game.roll != roll:
            roll, hands = game.roll, {player.name: rng.choices(FACES, k=player.dice) for player in game.playing}
        if game.call:
            command = commands.Judge(
                readings({name: hand for name, hand in hands.items() if game.doubted in (None, name)})
            )
        else:
            command = (players or {}).get(game.turn, choose)(game, game.turn, hands[game.turn], rng)


def quick_game(*placings):
    """A game of one die each that ends with these placings, the winner first."""
    yield moves.Start(placings, dice=(1,) * len(placings))
    for loser in reversed(placings[1:]):
        yield from (moves.PlaceBid(Bid(1, 2), by=loser), moves.MakeCall("dudo"), moves.GiveCount(0))


def play(session, script):
    """Each reveal comes with a picture. Returns the game's id."""
    for command in script:
        named = replace(command, evidence=uuid.uuid4().hex) if isinstance(command, commands.Judge) else command
        session.do(named, photo=np.full((480, 640, 3), 90, np.uint8))
    return session.snapshot.game_id


def played(commands):
    referee = Referee()
    for command in commands:
        referee.do(command)
    return referee.log
