import pytest

from tabletop import rules
from tests.rules.tables import refusal


@pytest.mark.parametrize(
    "name", ["\u3164", "\u200b\u200d", "\u2800 \uffa0", "\u202e", "\ufe0f", "\u034f", "\u115f\u1160"]
)
def test_a_new_name_must_be_visible_but_a_stored_one_need_not(name):
    assert "can be seen" in refusal(rules.checked_new_name, name)
    assert rules.new_game(["Ana", name]).players[1].name == name


@pytest.mark.parametrize("name", ["🎲", "👨\u200d👩\u200d👧", "דנה", "李雷", "é", "-", "\u202eAna", "한"])
def test_these_can_be_seen(name):
    assert rules.checked_new_name(f" {name} ") == name


def test_invisible_characters_do_not_tell_two_names_apart():
    assert "cannot both" in refusal(rules.checked_new_name, "an\u200ba\u3164", ["Ben", "Ana"])
