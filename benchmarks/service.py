"""`tabletop play` as a process of its own, and a client of its page."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import urllib.request
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def fetch(url: str) -> bytes:
    with _DIRECT.open(url, timeout=60) as response:
        return bytes(response.read())


@dataclass(frozen=True)
class Service:
    process: subprocess.Popen[str]
    url: str

    def state(self) -> dict[str, Any]:
        return dict(json.loads(fetch(self.url + "/api/state")))

    def post(self, path: str, **body: object) -> None:
        request = urllib.request.Request(
            self.url + path, json.dumps(body).encode(), {"content-type": "application/json"}
        )
        _DIRECT.open(request, timeout=60).close()


def command(state_dir: Path, *options: str) -> list[str]:
    return [sys.executable, "-m", "tabletop", *options, "--state-dir", str(state_dir)]


@contextmanager
def started(state_dir: Path, *options: str, environment: Mapping[str, str] | None = None) -> Iterator[Service]:
    with subprocess.Popen(
        command(state_dir, "play", "--port", "0", "--pins", "mock", *options),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
        env={**os.environ, **(environment or {})},
    ) as process:
        try:
            assert process.stdout
            greeting = process.stdout.readline()
            assert "http://" in greeting, "the service did not start"
            yield Service(process, greeting.split()[-1])
        finally:
            process.kill()
