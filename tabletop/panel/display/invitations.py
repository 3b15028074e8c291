"""The screens that concern phones: how to reach the page, and what a page asks the table to allow."""

from __future__ import annotations

from dataclasses import replace
from urllib.parse import quote

from tabletop.panel.output import Look, Screen
from tabletop.rules import Note, note
from tabletop.session import Snapshot
from tabletop.session.network import Hotspot


def join_link(snapshot: Snapshot) -> str | None:
    if snapshot.address and snapshot.code:
        return f"{snapshot.address}/?code={quote(snapshot.code)}"
    return snapshot.address


def _wifi_screen(hotspot: Hotspot, foot: tuple[Note, ...]) -> Screen:
    public = Screen(note("panel-wifi-head"), (note("panel-text", text=hotspot.name),))
    lines = *public.lines, note("panel-password"), note("panel-text", text=hotspot.password)
    return replace(public, lines=lines, foot=foot, qr=hotspot.qr_text, public=public)


def invitations(snapshot: Snapshot, head: Note, *lines: Note, turned_by_hand: bool = False) -> tuple[Screen, ...]:
    """The QR codes that a phone needs, in order: the box's own Wi-Fi if that is up, and the page beside `lines`."""
    if not snapshot.address:
        return ()
    address = note("panel-text", text=snapshot.address.removeprefix("http://"))
    code = [note("panel-code", code=snapshot.code)] if snapshot.code else []
    page = Screen(head, (*lines, address, *code), qr=join_link(snapshot))
    if snapshot.hotspot is None:
        return (page,)
    wifi = _wifi_screen(snapshot.hotspot, (note("panel-next-code"),) if turned_by_hand else ())
    return wifi, replace(page, head=note("panel-page-second"))


def request_look(snapshot: Snapshot) -> Look | None:
    """A page's request, which OK allows and any other button refuses."""
    if snapshot.live_view == "asked":
        head, asked = note("panel-live-view"), note("live-view-asked")
    elif snapshot.power_request:
        head, asked = note("panel-power-off-ask"), note("panel-power-asked")
    else:
        return None
    screen = Screen(head, (asked, note("panel-request-keys")))
    return Look("request", screen, dict.fromkeys(("palifico", "lose", "gain"), "blink"))
