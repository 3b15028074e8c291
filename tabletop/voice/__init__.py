"""The box's voice: bids, questions and verdicts, through espeak-ng or Piper."""

from tabletop.voice.engines import SpeechError
from tabletop.voice.speaker import say_test_line
from tabletop.voice.voice import Voice, speak

__all__ = ["SpeechError", "Voice", "say_test_line", "speak"]
