"""The scripts and the catalogue agree."""

import re

from tabletop.rules import PRESETS, SWITCHES
from tabletop.text import catalogue
from tabletop.web.site import STATIC


def test_every_word_that_the_scripts_ask_for_is_in_the_catalogue():
    scripts = "".join(path.read_text(encoding="utf-8") for path in STATIC.glob("*.js"))
    settings = {value for values in SWITCHES.values() for value in values if not value.isdigit()}
    asked = {
        *re.findall(r'"(page-[a-z-]+)"', scripts),
        *re.findall(r'\bt\("([a-z-]+)"', scripts),
        *(f"page-switch-{switch}" for switch in SWITCHES),
        *(f"page-setting-{value}" for value in settings),
        *(key for name in PRESETS for key in (f"page-preset-{name}", f"preset-{name}-sentence")),
        *(f"page-palifico-{lock}" for lock in SWITCHES["palifico-lock"]),
    }
    assert len(asked) > 100
    assert asked - catalogue().keys() == set()
