"""Solve the endgames and train the network. The network needs PyTorch."""

from __future__ import annotations

import argparse
from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from models.computer.cfr import Tree
from tabletop import rules
from tabletop.bots.endgames import REMEMBERED, TABLES, Endgame
from tabletop.bots.network import WEIGHTS
from tabletop.rules import PRESETS, SWITCHES, Rules

ITERATIONS = {2: 120, 3: 200, 4: 200}
_CHANGE_A_ROUND = ("wild-ones", "lower-face", "open-on-ones", "to-ones", "palifico-lock")


def _rounds(house: Rules, dice: tuple[int, int]) -> list[Endgame]:
    game = rules.new_game("AB", house, dice)
    palifico = dice[0] == 1 and house.palifico and house.palifico_heads_up
    return [Endgame.of(replace(game, palifico=each)) for each in {False, palifico}]


def endgames() -> list[Endgame]:
    """One die each under all rules, and the larger endgames under each preset, with calza and without."""
    found = []
    for settings in product(*(SWITCHES[switch] for switch in _CHANGE_A_ROUND)):
        house = Rules().switched(zip(_CHANGE_A_ROUND, settings, strict=True))
        for calza in (house, replace(house, calza="off"), replace(house, start_dice=1)):
            found += _rounds(calza, (1, 1))
    for house in (*PRESETS.values(), Rules(calza="off")):
        for dice in product(range(1, max(REMEMBERED)), repeat=2):
            if sum(dice) in REMEMBERED:
                found += _rounds(house, (dice[0], dice[1]))
    return list(dict.fromkeys(found))


def _save(file: Path, arrays: Mapping[str, Any]) -> None:
    np.savez_compressed(file, **arrays)


def solve() -> None:
    tables = {}
    for endgame in endgames():
        tree = Tree(endgame)
        strategy = tree.solve(ITERATIONS[sum(endgame.dice)])
        tables[endgame.name] = tree.packed(strategy)
        print(f"{endgame.name}, dice {endgame.dice}: the opener takes {tree.evaluate(strategy, 0)[0]:.1%}", flush=True)
    _save(TABLES, tables)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.computer", description=__doc__)
    parser.add_argument("--only", choices=("endgames", "network"))
    parser.add_argument("--checkpoint", type=Path, help="a file that keeps training's progress, and resumes it")
    options = parser.parse_args()
    if options.only != "network":
        solve()
    if options.only != "endgames":
        from models.computer.self_play import train  # only this half needs PyTorch

        _save(WEIGHTS, train(checkpoint=options.checkpoint))


if __name__ == "__main__":
    main()
