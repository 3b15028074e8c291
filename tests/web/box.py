"""The site that `serve` runs, reached in memory so that a request can come from any device."""

import json

from starlette.testclient import TestClient

from tabletop.web import joining as joining_module
from tabletop.web.feed import Feed
from tabletop.web.holds import Holds
from tabletop.web.interfaces import PageServices
from tabletop.web.reveal_state import call_id
from tabletop.web.site import site
from tests.web.props import until

BOX, PHONE = "192.0.2.1", "192.0.2.50"


class Box:
    def __init__(self, session, vision, **services):
        self.session, self.now, self.panel = session, 0.0, None
        table, holds = PageServices(session, vision, lambda: self.panel, **services), Holds(lambda: self.now)
        self.feed, self.joining = Feed(table, holds), joining_module.Joining(b"secret", lambda: self.now)
        self.site = site(table, self.feed, holds, self.joining)
        self.host = self.device("127.0.0.1", at="127.0.0.1")

    def device(self, address=PHONE, at=BOX):
        async def arriving(scope, receive, send):
            await self.site(scope | {"client": (address, 50000)}, receive, send)

        return TestClient(arriving, base_url=f"http://{at}:8080", follow_redirects=False)

    def guest(self):
        phone = self.device()
        assert phone.get(f"/?code={self.joining.code}").status_code == 303
        return phone

    def watcher(self):
        tv = self.device()
        assert tv.get(f"/tv?code={self.joining.watch_code}").status_code == 303
        return tv

    def state(self):
        """Once it has caught up with the session."""
        until(
            lambda: json.loads(self.feed.text(may_play=True))["revision"].endswith(
                f".{self.session.snapshot.view.revision}"
            )
        )
        return self.host.get("/api/state").json()

    def do(self, what, **details):
        return self.host.post("/api/do", json={"do": what, "revision": self.state()["revision"], **details})

    def upload(self, content, **more):
        return self.host.post("/api/photo", params={"call": call_id(self.session.snapshot)}, content=content, **more)


def refused(response):
    return response.status_code, response.json()["refused"]
