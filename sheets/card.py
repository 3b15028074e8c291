"""The card of the buttons and lights, for the players."""

from __future__ import annotations

from sheets import svg

CARD = (
    ("Start", "the number of players, then who opens (OK: by chance)"),
    ("Bid", "the face, 1 to 6: it logs the least legal bid"),
    ("Change its quantity", "+ or -"),
    ("Call", "DUDO or CALZA, then the caller's seat"),
    ("", "(dudo takes the blinking seat after three seconds)"),
    ("Call, in calls only", "DUDO or CALZA, the caller, the quantity, the face"),
    ("Give 7 or more", "hold a digit to add six: seat 8 is 2, held"),
    ("Choose the direction", "+ for right or - for left, before the first bid"),
    ("Put the last bid right", "the call button again; face, + or -; OK"),
    ("Answer for a die", "its face, or OK twice if it is no die"),
    ("Give the count", "+ or -, then step or type the number; OK"),
    ("Hear it again", "OK: the verdict, or where the game stands"),
    ("Take anything back", "UNDO. Hold UNDO to redo"),
    ("Play again", "OK after a win"),
    ("Open the menu", "hold OK"),
    ("Use a number pad", "/ is DUDO, * is CALZA, 0 is UNDO, Enter is OK"),
)
_LIGHTS_CARD = (
    ("One seat lit", "that player is on turn"),
    ("6 lit with 1 to 4", "seats 7 to 10: add the two"),
    ("Seats blinking", "who called? Press the seat"),
    ("Two seats lit", "the call is logged: lift the cups"),
    ("LOSE and GAIN blinking", "the camera has a question"),
    ("LOSE or GAIN lit", "the verdict, for the blinking seat"),
    ("PALIFICO lit", "ones are not wild this round"),
)


def card() -> str:
    parts, y = [svg.bold(8, 18, "Tabletop: the buttons", 9)], 22.0
    for heading, rows in ((("To", "Press"), CARD), (("Lights", "Meaning"), _LIGHTS_CARD)):
        y += 12
        parts += [svg.text(8, y, heading[0], 3.6), svg.text(68, y, heading[1], 3.6)]
        for what, how in rows:
            parts += [svg.path(f"M8 {y + 2.8:g}H182", "#999")] if what else []
            y += 8.3 if what else 5.6
            parts += [svg.bold(8, y, what, 4), svg.text(68, y, how, 4)]
    parts.append(svg.text(8, y + 16, "A low buzz means that the press was refused. The display says why.", 4))
    return svg.sheet("Tabletop button card", 255, parts)
