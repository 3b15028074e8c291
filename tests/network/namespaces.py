"""Other machines, as network namespaces joined to this one by virtual cables.

Nothing is made in the real network: `run_isolated` first puts the tests themselves in a namespace that has none.
"""

import ctypes
import os
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

ISOLATED = "TABLETOP_TESTS_ISOLATED" in os.environ
_UNSHARE = ["unshare", "--user", "--map-root-user", "--net"]
_IP = shutil.which("ip", path=f"{os.environ.get('PATH', '')}:/usr/sbin:/sbin")


def run_isolated(file):
    """Run a file's tests again, with ISOLATED true. Gives pytest's report."""
    probe = [*_UNSHARE, _IP, "link", "add", "type", "veth"]
    if not (_IP and shutil.which("unshare")) or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("This machine does not allow network namespaces.")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    command = [*_UNSHARE, sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", file]
    run = subprocess.run(command, env=environment | {"TABLETOP_TESTS_ISOLATED": "1"}, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


def ip(words):
    assert ISOLATED
    subprocess.run([_IP, *words.split()], check=True)


class Machine:
    """A namespace belongs to a thread, and so do the sockets and the processes that the thread makes."""

    def __init__(self, thread):
        self._thread = thread

    def ip(self, words):
        self._thread.submit(ip, words).result()

    def socket(self):
        return self._thread.submit(socket.socket).result()


def _leave_the_network():
    assert ctypes.CDLL(None).unshare(0x40000000) == 0  # CLONE_NEWNET


@contextmanager
def machine_on(cable, network):
    """This end of the cable is NETWORK.1, and is the way out for the machine, which is NETWORK.50."""
    with ThreadPoolExecutor(1, initializer=_leave_the_network) as thread:
        machine = Machine(thread)
        machine.ip(f"link add far type veth peer name {cable} netns {os.getpid()}")
        for words in ("link set lo up", f"link set {cable} up", f"address add {network}.1/24 dev {cable}"):
            ip(words)
        for words in ("link set far up", f"address add {network}.50/24 dev far", f"route add default via {network}.1"):
            machine.ip(words)
        yield machine
        ip(f"link delete {cable}")
