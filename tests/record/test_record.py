import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabletop.record import grammar
from tabletop.record.export import export_record
from tabletop.record.grammar import Photo, Video, parse_statement
from tabletop.referee import moves
from tabletop.referee.referee import Referee
from tabletop.replay.output import facts, story
from tabletop.replay.replayer import Replayer
from tabletop.rules import Bid, RefusedError
from tests.rules.tables import worded

CLEAN = """\
players José, Mary Ann, "Cy, #3"
rules perudo calza=on-turn
dice 2 2 1
starter Mary Ann
bid 2x4
bid 4x5 by José
dudo
reveal 1 2 5 5 6
set Mary Ann 3
join Dee Dee 3 after José
change calza=off wild-ones=off
leave "Cy, #3"
bid 2x1
"""


def state(text):
    return facts("game.txt", Replayer().replay(text))


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("4x5", "4 x 5"),
        ("4x5", "4×5"),
        ("4x5", "4X5"),
        ("4x5", "4 fives"),
        ("4x5", "Four Fives,"),
        ("4x5", "4 5's"),
        ("2x1", "two aces"),
        ("1 2 5 5 6", "6,5, 5 ,2,1,"),
        ("1 2 5 5 6", "1 2 / 5 5 / 6"),
        (" ", "\t"),
        (" ", "\u00a0"),
        (" ", "  "),
        ("\n", " \n\n\t"),
        ("\n", '# a "remark, with one quote\n'),
        ("\n", "\u200b\n\ufeff"),
        ("by José", "BY JOSE\u0301"),
        ("players", "Players:"),
        ("dudo", "DUDO! mary ann"),
        ('"Cy, #3"', "“Cy, #3”"),
        ("perudo calza=on-turn", "Calza = ON_TURN"),
        ("off wild", "off, wild"),
        ("dice 2 2 1\nstarter Mary Ann", 'starter "Mary Ann"\ndice 2, 2, 1'),
    ],
)
def test_a_record_as_people_type_it_reads_like_a_clean_one(clean, typed):
    assert clean in CLEAN
    replayed, expected = Replayer().replay(CLEAN.replace(clean, typed)), Replayer().replay(CLEAN)
    assert (replayed.error, expected.error, replayed.log.game) == (None, None, expected.log.game)
    assert facts("", replayed) == facts("", expected)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_a_record_as_editors_save_it(tmp_path, encoding, ending):
    (path := tmp_path / "game night.txt").write_bytes(CLEAN.replace("x", "×").replace("\n", ending).encode(encoding))
    assert facts("game.txt", Replayer().replay_file(path)) == state(CLEAN)


@pytest.mark.parametrize(
    ("line", "statement"),
    [
        ("photo my  table 2.jpg", Photo("my  table 2.jpg")),
        ("PHOTO a=b.jpg emblem=6 Die-Px = 34.5 # note", Photo("a=b.jpg", 34.5, 6)),
        ("photo a.jpg emblem=Auto seat=2", Photo("a.jpg", None, None, 2)),
        ('photo "#1 die-px=9" die-px=34px', Photo("#1 die-px=9", 34)),
        ("video c.mp4 die_px=34 at=2,5s", Video("c.mp4", 2.5, 34)),
        ("video c.mp4 at=0", Video("c.mp4", 0)),
        ("bid twenty-one sixes", moves.PlaceBid(Bid(21, 6))),
        ("bid sixteen 6s by by", moves.PlaceBid(Bid(16, 6), "by")),
        ("set Player 2 3", moves.SetHand("Player 2", 3)),
        ('leave Al "Ace" O"Hara', moves.Leave('Al "Ace" O"Hara')),
        ('rename "a to ""b""" to Bo B', moves.Rename('a to "b"', "Bo B")),
        ("seats C, B,A,", moves.Reseat(("C", "B", "A"))),
    ],
)
def test_statements(line, statement):
    assert parse_statement(line) == statement


@pytest.mark.parametrize(
    ("statements", "cause"),
    [
        ("bdi 3x4", 'Did you mean "bid"?'),
        ("hello", "A line starts with players, rules"),
        (": 3", '": 3" is no statement'),
        ("bid 34", 'Write it like "bid 3x4"'),
        ("bid 3x4 by", 'Write it like "bid 3x4"'),
        ("bid 3x7", "no face 7"),
        (f"bid {'9' * 900}x2", "cannot be read"),
        ("bid 3x4;count 2", "Nobody has called"),
        ("reveal 1 2", "Nobody has called"),
        ("photo t.jpg", "Nobody has called"),
        ("bid 3x4;dudo;bid 4x4", "settle or undo it first"),
        ("bid 3x4;dudo;reveal 1 2 3", "3 faces are given, but 15"),
        ("bid 3x4;dudo;count -1", 'like "count 7"'),
        ("bid 3x4;dudo;video c.mp4", "at=2.0"),
        ("bid 3x4;dudo;video c.mp4 at=nan", 'at takes a number from 0 to 86400, not "nan"'),
        ("bid 3x4;dudo;photo t.jpg die-px=0", "die-px takes a number from 8"),
        ("bid 3x4;dudo;photo t.jpg emblem=1.5", "emblem takes a number from 1 to 6"),
        ("bid 3x4;dudo;photo die-px=30", "cannot be read"),
        ("bid 3x4;dudo;photo t.jpg at=1", "cannot be read"),
        ("bid 3x4;dudo Cy", "Only Ben"),
        ("dice 5 5 0;bid 3x4;calza Cy", "Cy is out"),
        ("dice 5 5", "2 hands are given for 3 players"),
        ("starter Cy;dice 5 5 0", "Cy is out"),
        ("starter Dee", 'Nobody is called "Dee"'),
        ('starter "Ana', "quote is not closed"),
        ("starter Ana\x1b[0m", "U+001B"),
        ("players Dee, Eve", 'only one "players"'),
        ("rules club;rules basic", 'only one "rules"'),
        ("bid 3x4;undo;dice 1 1 1", "before the first bid"),
        ("rules poker", "Choose perudo, club, classic, basic or dudo"),
        ("rules", "cannot be read"),
        ("change calza", 'like "change calza=off"'),
        ("dice 1 1 1;undo", "nothing to undo"),
        ("undo 2", 'like "undo"'),
        ("leave Ana;leave Ben;reroll", "Cy has won"),
        ("leave Ana;leave Ben;rules club", "Cy has won"),
        ("leave " + "x" * 1000, "limit of 1000 characters"),
    ],
)
def test_an_error_names_its_line_and_cause_and_keeps_the_state_before_it(statements, cause):
    *good, bad = ["# a game", "", "players Ana, Ben, Cy", *statements.split(";")]
    after = state("\n".join([*good, bad, "reroll", "set Ana 1"]))
    assert after["error"]["line"] == len(good) + 1
    assert cause in after["error"]["message"]
    assert {**after, "error": None} == state("\n".join(good))


@pytest.mark.parametrize(("text", "line"), [("", 1), ("# nothing\n", 1), ("\nbid 3x4", 2), ("rules club", 1)])
def test_a_record_needs_its_players_first(text, line):
    after = state(text)
    assert (after["players"], after["turn"], after["error"]["line"]) == ([], None, line)
    assert "starts with its players" in after["error"]["message"]


def test_a_heading_may_follow_other_statements_before_the_first_bid():
    after = state("players Ana, Ben\nset Ben 3\nrules club\nstarter Ben\nbid 1x1")
    assert (after["dice"], after["turn"]) == ([5, 3], "Ben")
    assert "may not open on ones" in after["error"]["message"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "does not exist"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0\x81", "is not text"),
        (codecs.BOM_UTF16_LE + b"p\0l", "is not text"),
        (b"#" * 1_000_001, "limit of 1000 kB"),
    ],
    ids=["missing", "picture", "cut", "large"],
)
def test_a_file_that_cannot_be_read_has_no_line(tmp_path, content, cause):
    if content:
        (tmp_path / "game.txt").write_bytes(content)
    replayed = Replayer().replay_file(tmp_path / "game.txt")
    assert (replayed.line, cause in worded(replayed.error)) == (None, True)


def test_statements_are_limited_and_comments_are_not():
    long = ["players Ana, Ben", "#" * 5000, *["reroll", "undo"] * (grammar.MOST_STATEMENTS // 2)]
    assert state("\n".join(long[:-1]))["error"] is None
    assert state("\n".join(long))["error"]["line"] == len(long)


WORDS = st.sampled_from(
    [
        *CLEAN.split(),
        *["calza", "count", "undo", "reroll", "rename", "to", "seats", "photo", "video", "at=", "die-px=", "emblem="],
        *'"#,=:!x“”\0\t\ufeff\ud800',
        *["0", "7", "1e9", "٣", "²", "\u017fix", "f\u0130ve", "d\u0131e-px=9", "{0}", "club"],
    ]
)
LINES = st.lists(WORDS | st.text(max_size=4), max_size=7).map(" ".join) | st.lists(WORDS, max_size=5).map("".join)


@settings(max_examples=250)
@given(st.sampled_from(list(grammar._FORMS)), LINES)
def test_any_line_is_a_statement_or_is_refused_in_words(keyword, rest):
    try:
        assert isinstance(parse_statement(f"{keyword} {rest}"), grammar.Statement)
    except RefusedError as refused:
        why = refused.why
    else:
        return
    assert worded(why)


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, len(CLEAN)), st.integers(0, 6), WORDS | st.text(max_size=2)), max_size=3))
def test_a_mangled_record_replays_or_stops_at_a_line(edits):
    text = CLEAN
    for at, cut, put in edits:
        text = text[:at] + put + text[at + cut :]
    replayed = Replayer().replay(text)
    assert all(story(replayed))
    if replayed.error:
        assert worded(replayed.error)
        assert Replayer().replay("\n".join(text.split("\n")[: replayed.line - 1])).log == replayed.log


@settings(max_examples=200)
@given(st.text(st.sampled_from('",#“” 3a\ufeff\u200b=:') | st.characters(), min_size=1, max_size=12))
def test_any_name_that_the_rules_allow_survives_an_export(name):
    referee = Referee()
    try:
        referee.do(moves.Start((name, "Second player"), starter=name))
    except RefusedError:
        return
    script = [moves.PlaceBid(Bid(1, 2), "Second player"), moves.MakeCall("calza", name), moves.GiveCount(0)]
    script += [moves.Rename(name, "The first player"), moves.Join(name, 2, "Second player"), moves.SetHand(name, 1)]
    for move in script:
        referee.do(move)
    assert Replayer().replay(export_record(referee.log)).log.game == referee.log.game
