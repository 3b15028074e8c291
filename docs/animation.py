"""Make the README's animation: a simulated reveal, with what the real referee saw and said drawn on it.

python -m docs.animation
"""

from __future__ import annotations

from pathlib import Path

import cv2
from PIL import Image, ImageDraw, ImageFont

from benchmarks.simulated_game import SimulatedGame
from tabletop.sim.habits import Habits
from tabletop.text import say, verdicts
from tabletop.vision.reader import Reader

_HANDS = ((4, 2, 4, 6, 3), (5, 1, 3, 2), (4, 6, 6, 1, 5), (2, 4, 3))
_FPS, _WIDTH, _BAR, _LAST_FRAME_MS = 10, 840, 48, 3000


def _caption(table: SimulatedGame) -> str:
    view = table.view
    if view.ruling:
        return " ".join(map(say, verdicts.finding_notes(view.ruling)))
    return say(verdicts.open_call_note(table.game)) + (f"   {view.total} so far" if view.total else "")


def _frame(table: SimulatedGame) -> Image.Image:
    picture = table.scene.picture(table.now)
    scale, shown = _WIDTH / picture.shape[1], table.view.ruling or table.view
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    for die in (reading.die for reading in shown.dice if reading.id in shown.ringed):
        middle = round(die.x * scale), round(die.y * scale)
        cv2.circle(small, middle, round(die.size * scale * 0.85), (255, 255, 255), 2, cv2.LINE_AA)
    small = cv2.copyMakeBorder(small, 0, _BAR, 0, 0, cv2.BORDER_CONSTANT, value=(24, 24, 24))
    image, font = Image.fromarray(small[..., ::-1]), ImageFont.load_default(24)
    ImageDraw.Draw(image).text((_WIDTH / 2, image.height - _BAR / 2), _caption(table), "white", font, "mm")
    return image


def main() -> None:
    with SimulatedGame(Reader(), hands=_HANDS, habits=Habits(aside=("down", "up")), seed=5, fps=_FPS) as table:
        table.session.set_emblem(1)
        table.wait(3)
        table.bid(7, 4)
        table.call()
        for number, player in enumerate(table.players):
            player.lift(table.now + 0.6 + 0.8 * number)
        frames, end = [], table.people.free_at + 1
        while table.now < end:
            table.wait(1 / _FPS)
            frames.append(_frame(table))
        if not table.ruling:
            raise SystemExit(f"The camera gave no verdict. It asked: {' '.join(map(say, table.asked))}")
    durations = [1000 // _FPS] * (len(frames) - 1) + [_LAST_FRAME_MS]
    path = Path(__file__).with_name("reveal.webp")
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=durations, loop=0, quality=72)
    print(f"{path}: {len(frames)} frames, {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
