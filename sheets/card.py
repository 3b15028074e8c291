"""The card of the buttons and lights, for the players, in each language."""

from __future__ import annotations

from dataclasses import dataclass

from sheets import svg
from tabletop.text import Language

Rows = tuple[tuple[str, str], ...]
"""The first is the heading. One with nothing on its left continues the row above."""


@dataclass(frozen=True)
class _Words:
    title: str
    buttons: Rows
    lights: Rows
    refusals: str


_ENGLISH = _Words(
    "Tabletop: the buttons",
    (
        ("To", "Press"),
        ("Start", "the number of players, then who opens (OK: by chance)"),
        ("Bid", "the face, 1 to 6: it logs the least legal bid"),
        ("Change its quantity", "+ or -"),
        ("Call", "DUDO or CALZA, then the caller's seat"),
        ("", "(dudo takes the blinking seat after three seconds)"),
        ("Call, in calls only", "DUDO or CALZA, the caller, the quantity, the face"),
        ("Pass (paso)", "hold CALZA; in calls only, after DUDO and the caller"),
        ("Say who lost, no call", "their seat while the tally shows, or else DUDO, -, seat"),
        ("", "(+ before the seat for a right calza)"),
        ("Give 7 or more", "hold a digit to add six: seat 8 is 2, held"),
        ("Choose the direction", "+ for right or - for left, before the first bid"),
        ("Put the last bid right", "the call button again; face, + or -; OK"),
        ("Answer for a die", "its face, or OK twice if it is no die"),
        ("Answer yes or no", "1 for yes, 2 for no"),
        ("Give the count", "+ or -, then step or type the number; OK"),
        ("Hear it again", "OK: the verdict, or where the game stands"),
        ("Take anything back", "UNDO. Hold UNDO to redo"),
        ("Play again", "OK after a win"),
        ("Open the menu", "hold OK"),
        ("Use a number pad", "/ is DUDO, * is CALZA, 0 is UNDO, Enter is OK"),
    ),
    (
        ("Lights", "Meaning"),
        ("One seat lit", "that player is on turn"),
        ("6 lit with 1 to 4", "seats 7 to 10: add the two"),
        ("Seats blinking", "who called? Press the seat"),
        ("Seats and LOSE blinking", "cups up with no call: press the loser's seat"),
        ("Two seats lit", "the call is logged: lift the cups"),
        ("LOSE and GAIN blinking", "the box has a question"),
        ("LOSE or GAIN lit", "the verdict, for the blinking seat"),
        ("PALIFICO lit", "ones are not wild this round"),
    ),
    "A low buzz means that the press was refused. The display says why.",
)
_SPANISH = _Words(
    "Tabletop: los botones",
    (
        ("Para", "Pulsa"),
        ("Empezar", "cuántos juegan, y luego quién abre (OK: al azar)"),
        ("Apostar", "la cara, de 1 a 6: anota la menor apuesta válida"),
        ("Cambiar la cantidad", "+ o -"),
        ("Cantar", "DUDO o CALZA, y el asiento de quien canta"),
        ("", "(el dudo toma el asiento que parpadea a los tres segundos)"),
        ("Cantar, sin apuestas", "DUDO o CALZA, el asiento, la cantidad, la cara"),
        ("Pasar", "mantén CALZA; sin apuestas, tras DUDO y el asiento"),
        ("Decir quién perdió", "su asiento mientras se ve el recuento, o DUDO, -, asiento"),
        ("", "(+ antes del asiento si calzó bien)"),
        ("Dar 7 o más", "mantén un número para sumarle seis: 8 es el 2"),
        ("Elegir el sentido", "+ a la derecha o - a la izquierda, antes de apostar"),
        ("Corregir la apuesta", "otra vez el botón del canto; cara, + o -; OK"),
        ("Responder por un dado", "su cara, u OK dos veces si no es un dado"),
        ("Responder sí o no", "1 es sí, 2 es no"),
        ("Dar la cuenta", "+ o -, y ajusta o teclea el número; OK"),
        ("Oírlo otra vez", "OK: el veredicto, o cómo va la partida"),
        ("Deshacer algo", "DESHACER. Mantenlo para rehacer"),
        ("Jugar otra", "OK tras la victoria"),
        ("Abrir el menú", "mantén OK"),
        ("Usar un teclado numérico", "/ es DUDO, * es CALZA, 0 es DESHACER, Intro es OK"),
    ),
    (
        ("Luces", "Significado"),
        ("Un asiento fijo", "le toca a ese jugador"),
        ("El 6 con otro del 1 al 4", "asientos 7 a 10: suma los dos"),
        ("Asientos que parpadean", "¿quién canta? Pulsa su asiento"),
        ("Asientos y LOSE parpadean", "cubiletes arriba sin canto: pulsa el asiento de quien pierde"),
        ("Dos asientos fijos", "el canto está anotado: levantad los cubiletes"),
        ("LOSE y GAIN parpadean", "hay una pregunta"),
        ("LOSE o GAIN fija", "el asiento que parpadea pierde o gana un dado"),
        ("PALIFICO fija", "los ases no son comodines en esta ronda"),
    ),
    "Un zumbido grave indica que no se ha hecho nada. La pantalla dice por qué.",
)


def card(language: Language) -> str:
    words = {"en": _ENGLISH, "es": _SPANISH}[language]
    parts, y = [svg.bold(8, 16, words.title, 9)], 18.0
    for heading, *rows in (words.buttons, words.lights):
        y += 11
        parts += [svg.text(8, y, heading[0], 3.6), svg.text(68, y, heading[1], 3.6)]
        for what, how in rows:
            parts += [svg.path(f"M8 {y + 2.2:g}H182", "#999")] if what else []
            y += 7.2 if what else 5
            parts += [svg.bold(8, y, what, 4), svg.text(68, y, how, 4)]
    parts.append(svg.text(8, y + 10, words.refusals, 4))
    return svg.sheet(words.title, 255, parts)
