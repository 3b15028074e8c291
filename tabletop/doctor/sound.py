"""The voice, and where it comes out."""

from __future__ import annotations

from collections.abc import Iterator

from tabletop.doctor.finding import Finding, Owner
from tabletop.settings.file import SoundSettings
from tabletop.voice import SpeechError, say_test_line
from tabletop.voice.speaker import outlet


def sound(settings: SoundSettings, owner: Owner | None) -> Iterator[Finding]:
    """A box needs no voice, so a silent one has failed only if its settings ask for one."""
    if settings.engine == "off":
        yield Finding("sound", "skip", "The voice is off.")
        return
    wanted = settings.engine != "auto" or settings.card or settings.piper_voices
    try:
        engine, player = say_test_line(settings), outlet(settings.card)
    except SpeechError as error:
        yield Finding("sound", "fail" if wanted else "warn", "There is no voice.", str(error))
        return
    where = player.device or "the default card"
    heard = owner.confirm("Did you hear a verdict?") if owner else None
    if player.falls_to_hdmi and not settings.card and not heard:
        remedy = f'Plug in a USB speaker, or set sound.card = "{player.cards[0].name}" if the screen is to speak.'
        yield Finding("sound", "warn", "There is no USB speaker, so the voice goes to HDMI.", remedy)
    elif heard is False:
        names = ", ".join(card.name for card in player.cards) or "the cards in aplay -l"
        remedy = f"Turn it up with alsamixer, or set sound.card to another of {names}."
        yield Finding("sound", "fail" if wanted else "warn", f"{engine} spoke on {where}, but was not heard.", remedy)
    else:
        yield Finding("sound", "ok", f"{engine} spoke on {where}.")
