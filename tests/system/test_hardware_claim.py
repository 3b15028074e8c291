import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tabletop.storage.places import Places
from tabletop.system.hardware_claim import HardwareClaim, LendingError, borrow_hardware

BORROWER = """
from tabletop.system.hardware_claim import borrow_hardware
from tabletop.storage.places import Places
with borrow_hardware(Places.find(), 60):
    print("borrowed", flush=True)
    input()
"""


@pytest.fixture
def claim(places):
    claim = HardwareClaim(places)
    yield claim
    claim.release()


@pytest.mark.parametrize("dies", [False, True])
def test_the_game_lends_its_hardware_and_gets_it_back(claim, dies):
    assert claim.take()
    assert not claim.wanted()
    with subprocess.Popen([sys.executable, "-c", BORROWER], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as borrower:
        while not claim.wanted():
            assert borrower.poll() is None
            time.sleep(0.02)
        claim.release()
        assert not claim.take()
        assert borrower.stdout.readline() == b"borrowed\n"
        assert not claim.take()
        borrower.kill() if dies else borrower.communicate(b"\n")
    assert not claim.wanted()
    assert claim.take()


def test_with_no_game_running_it_is_borrowed_at_once_and_by_one_at_a_time(places, claim):
    with borrow_hardware(places, 0):
        with pytest.raises(LendingError, match="Another"), borrow_hardware(places, 0):
            pass
        assert claim.wanted()


def test_a_game_that_does_not_let_go_is_named_and_no_longer_asked(places, claim):
    claim.take()
    with pytest.raises(LendingError, match="systemctl stop tabletop"), borrow_hardware(places, 0.05):
        pass
    assert not claim.wanted()


def test_a_second_game_waits_until_any_thread_of_the_first_lets_go(places, claim):
    second = HardwareClaim(places)
    assert claim.take()
    assert claim.take()
    assert not second.take()
    with ThreadPoolExecutor() as elsewhere:
        elsewhere.submit(claim.release).result()
    assert second.take()
    second.release()


def test_an_error_while_borrowing_is_the_borrowers_own(places, claim):
    with pytest.raises(TimeoutError), borrow_hardware(places):
        raise TimeoutError
    assert claim.take()


def test_polling_writes_nothing_to_the_card(places, claim):
    claim.take()
    before = {path: path.stat().st_ctime_ns for path in [places.root, *places.root.iterdir()]}
    assert not claim.wanted()
    assert {path: path.stat().st_ctime_ns for path in [places.root, *places.root.iterdir()]} == before


def test_a_folder_that_cannot_be_written_leaves_the_hardware_to_the_game(tmp_path):
    (tmp_path / "file").touch()
    places = Places(tmp_path / "file" / "state")
    claim = HardwareClaim(places)
    assert claim.take()
    assert not claim.wanted()
    claim.release()
    with pytest.raises(LendingError, match="cannot be written"), borrow_hardware(places):
        pass
