"""Several phones send photos at once."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Event
from urllib.parse import urlsplit

import httpx
import numpy as np

from tabletop.vision.pictures import to_jpeg
from tabletop.web import serve
from tabletop.web.reveal_state import call_id
from tests.web.box import refused
from tests.web.props import called, until

PHOTO = to_jpeg(np.zeros((60, 80, 3), np.uint8))


def test_a_stalled_upload_keeps_no_other_photo_waiting(session, vision):
    called(session)
    path = f"/api/photo?call={call_id(session.snapshot)}"
    with (
        serve(session, vision, port=0, panel=lambda: None) as site,
        socket.create_connection(("127.0.0.1", urlsplit(site.url).port)) as stalled,
    ):
        headers = "Host: localhost\r\nContent-Length: 9000\r\nExpect: 100-continue"
        stalled.sendall(f"POST {path} HTTP/1.1\r\n{headers}\r\n\r\n".encode())
        assert b"100" in stalled.recv(100)  # the server has begun to wait for its body
        assert httpx.post(site.url + path, content=PHOTO, trust_env=False, timeout=30).status_code == 204
    assert len(vision.photos) == 1


def test_photos_are_read_in_turn_and_one_device_cannot_take_every_place(box, session, vision):
    called(session)
    release = Event()
    vision.on_photo = lambda *_: release.wait()
    with ThreadPoolExecutor(4) as phones, ExitStack() as afterwards:
        afterwards.callback(release.set)
        sent = [phones.submit(box.upload, PHOTO)]
        until(lambda: vision.photos)
        sent += [phones.submit(box.upload, PHOTO) for _ in range(2)]
        turned_away = until(lambda: next((upload for upload in sent if upload.done()), None))
        assert (refused(turned_away.result()), len(vision.photos)) == ((429, "page-busy"), 1)
        sent.append(phones.submit(box.guest().post, f"/api/photo?call={call_id(session.snapshot)}", content=PHOTO))
    assert sorted(upload.result().status_code for upload in sent) == [204, 204, 204, 429]
