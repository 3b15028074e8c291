"""Dice as a camera would report them, and whole games of simulated players."""

import math
import random

from tabletop.bots.opponents import choose
from tabletop.referee import commands, moves
from tabletop.referee.referee import Referee
from tabletop.reveal.report import Reading
from tabletop.rules import FACES, Rules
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
            command = commands.Judge(readings(hands))
        else:
            command = (players or {}).get(game.turn, choose)(game, game.turn, hands[game.turn], rng)


def played(commands):
    referee = Referee()
    for command in commands:
        referee.do(command)
    return referee.log
