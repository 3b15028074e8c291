"""The settings file."""

import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabletop.assets import asset
from tabletop.panel.logic.presses import KEYS
from tabletop.panel.output import LIGHTS
from tabletop.settings.file import SettingsError, load_settings, parse_settings
from tabletop.settings.values import RESERVED_PINS
from tabletop.text import say

SHIPPED = asset("calibration", "settings.toml").read_text(encoding="utf-8")
ENGLISH = re.compile(r"\b(is|or|and|not|the|must|of|for|than|None)\b")
OWNERS = '# Salón\n[buttons]\nok = 8\nundo = 4\n\n[display]\ncontroller = "sh1106"\nupside_down = true\n'


def test_the_defaults_fit_every_part_and_an_absent_file_changes_nothing(tmp_path):
    defaults = load_settings(None)
    assert (tuple(defaults.buttons), tuple(defaults.leds)) == (KEYS, LIGHTS)
    assert load_settings(tmp_path / "settings.toml") == parse_settings(SHIPPED) == defaults


@pytest.mark.parametrize(
    "saved",
    [
        OWNERS.encode(),
        OWNERS.encode("utf-8-sig"),
        OWNERS.encode("utf-16"),
        OWNERS.replace("\n", "\r\n").encode("cp1252"),
        OWNERS.replace(" = ", "\u00a0=\t").encode(),
        OWNERS.replace('"sh1106"', "“sh1106”").encode(),
        OWNERS.replace("[display]", "[Display]").replace("sh1106", "SH1106").replace("_", "-").encode(),
    ],
)
def test_an_owners_file_overrides_only_what_it_names(tmp_path, saved):
    (path := tmp_path / "settings.toml").write_bytes(saved)
    owners = load_settings(path)
    assert (owners.buttons["ok"], owners.buttons["undo"], owners.buttons["1"]) == (8, 4, 5)
    assert (owners.display.controller, owners.display.upside_down, owners.display.address) == ("sh1106", True, 0x3C)


def test_a_part_left_out_frees_its_pin():
    owners = parse_settings('buzzer.pin = "none"\nleds.gain = 18\nleds.lose = "none"')
    assert (owners.buzzer.pin, owners.leds["gain"], "lose" in owners.leds) == (None, 18, False)


@pytest.mark.parametrize(("written", "size"), [("Auto", None), ("3840x2160", (3840, 2160)), ("640 × 480 ", (640, 480))])
def test_a_cameras_size_is_a_width_and_a_height(written, size):
    assert parse_settings(f'camera.size = "{written}"').camera.size == size


def test_a_voice_is_found_from_the_files_folder(tmp_path):
    (path := tmp_path / "settings.toml").write_text('[sound.piper_voices]\nes = "voces/una.onnx"')
    assert load_settings(path).sound.piper_voices == {"es": tmp_path / "voces" / "una.onnx"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[buttons]\ndodo = 4", "no setting 'buttons.dodo'. Did you mean buttons.dudo?"),
        ("[butons]", "no section 'butons'"),
        ("mains_hz = 50", "Did you mean camera.mains_hz?"),
        ("buttons = 3", "no setting 'buttons'"),
        ("leds.gain = 2", "leds.gain is on GPIO 2, which is reserved for I2C"),
        ("buzzer.pin = 14", "reserved for the serial console"),
        ("leds.gain = 5", "GPIO 5 is used twice, by buttons.1 and leds.gain"),
        ("leds.gain = 40", "leds.gain must be a GPIO number from 4 to 27"),
        ("leds.gain = true", "not true"),
        ('camera.mains_hz = "50"', "camera.mains_hz must be a whole number with no quotes, not '50'"),
        ("camera.mains_hz = 55", "must be 0, 50 or 60, not 55"),
        ("camera.mains_hz = false", "must be a whole number with no quotes, not false"),
        ("camera.size = '4k'", 'camera.size must be "auto", or a width and a height from 320 to 8192'),
        ("camera.size = '9000x500'", "such as \"3840x2160\", not '9000x500'"),
        ("sound.engine = 'festival'", "sound.engine must be 'auto', 'espeak', 'piper' or 'off', not 'festival'"),
        ("sound.piper_voices.en = 3", "sound.piper_voices.en must be text in quotes, not 3"),
        ("digits.enabled = 1", "must be true or false"),
        ("digits.enabled = true\ndigits.address = 0x3C", "are both 0x3c"),
        ("evidence.cap_mb = 0", "must be from 1 to 1000000"),
        ("evidence.cap_mb = 0x" + "f" * 9000, "so large a number"),
        ("evidence.cap_mb = " + "9" * 9000, "too long"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ('sound.piper_voices.fr = "x"', "no setting 'sound.piper_voices.fr'"),
        ('sound.card = "a\\u0000"', "control character"),
        ("[sound]\nengine = off", "'engine = off' is not TOML"),
        ("[sound]\ncard = 'a'\nCARD = 'b'", "sound.card is set twice"),
        ("#" * 17_000, "larger than the limit of 16 kB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named(tmp_path, text, message):
    (path := tmp_path / "settings.toml").write_text(text)
    with pytest.raises(SettingsError, match=re.escape(message)) as refusal:
        load_settings(path)
    assert str(path) in str(refusal.value)
    assert not ENGLISH.search(say(refusal.value.why, "es"))


LINES = [line for line in SHIPPED.splitlines() if line and not line.startswith("#")]
VALUES = st.sampled_from(["[]", "[1]", "{}", "{a = 1}", "nan", "1.5", "1979-05-27", '""', '"none"', "true", "'~'"])


@settings(max_examples=150)
@given(st.data())
def test_whatever_is_written_is_refused_or_gives_sound_pins(data):
    lines = list(LINES)
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(lines) - 1))
        key = lines[at].partition("=")[0]
        values = VALUES | st.integers(-2, 130).map(str)
        lines[at] = data.draw(values.map(f"{key}= ".__add__) | st.sampled_from(["", *LINES]) | st.text(max_size=12))
    with suppress(SettingsError):
        read = parse_settings("\n".join(lines))
        used = [*read.buttons.values(), *read.leds.values(), *filter(None, [read.buzzer.pin])]
        assert sorted(used) == sorted(set(used) & (set(range(28)) - RESERVED_PINS.keys()))


@pytest.mark.parametrize("line", ["password = 271828", "password = hunter271828", 'Password = "271828\\n"'])
def test_a_complaint_never_quotes_a_password(line):
    with pytest.raises(SettingsError, match="assword") as refused:
        parse_settings(f"[mqtt]\n{line}")
    assert "271828" not in str(refused.value) + repr(refused.value.why)
