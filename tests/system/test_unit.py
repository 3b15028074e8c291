"""The unit's traps that `systemd-analyze verify` does not see."""

import ast
import re
import runpy
import shlex
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest
import typer.main
from typer.testing import CliRunner

from tabletop.cli import app
from tabletop.network.running import REPORT, SERVICE_REPORT
from tabletop.storage.places import SERVICE_STATE

SYSTEMD = Path(__file__).parents[2] / "systemd"


def unit(name="tabletop.service"):
    keys = defaultdict(str)
    for line in (SYSTEMD / name).read_text().splitlines():
        if "=" in line and not line.startswith("#"):
            key, value = line.split("=", 1)
            keys[key] = f"{keys[key]} {value}".strip()
    return keys


def environment():
    return dict(setting.split("=") for setting in unit()["Environment"].split())


def test_the_command_line_is_one_that_play_takes():
    _, command, *arguments = shlex.split(unit()["ExecStart"])
    given = typer.main.get_command(app).commands[command].make_context(command, arguments).params
    assert (given["host"], given["port"], Path(given["state_dir"])) == ("0.0.0.0", 80, SERVICE_STATE)
    assert Path("/var/lib", unit()["StateDirectory"]) == SERVICE_STATE
    assert unit()["AmbientCapabilities"] == unit()["CapabilityBoundingSet"] == "CAP_NET_BIND_SERVICE"


def test_no_hardening_hides_the_hardware():
    hiding = "PrivateDevices DevicePolicy DeviceAllow ProtectClock ProcSubset PrivateUsers RestrictNamespaces"
    assert not unit().keys() & {*hiding.split(), "MemoryDenyWriteExecute", "SupplementaryGroups"}
    assert set(unit()["RestrictAddressFamilies"].split()) == {"AF_UNIX", "AF_INET", "AF_INET6", "AF_NETLINK"}


def test_lgpio_has_a_folder_to_write_in():
    assert unit()["WorkingDirectory"] == environment()["LG_WD"] == f"/run/{unit()['RuntimeDirectory']}"


def test_it_is_watched_and_restarted_without_end():
    keys = unit()
    assert (keys["Type"], keys["Restart"], keys["StartLimitIntervalSec"]) == ("notify", "always", "0")
    assert int(keys["WatchdogSec"]) > 0
    assert "network-online" not in keys["After"]


def test_the_request_to_power_off_is_watched_for():
    request = environment()["TABLETOP_POWER_OFF"]
    assert str(Path(request).parent) == unit()["WorkingDirectory"]
    assert unit(unit()["Wants"])["PathExists"] == request
    assert request in unit("tabletop-power-off.service")["ExecStart"].split()


@pytest.mark.parametrize(("argument", "status"), [("--help", 0), ("--uninstal", 2)])
def test_the_installer_explains_itself(argument, status):
    run = subprocess.run(["bash", SYSTEMD / "install.sh", argument], capture_output=True, text=True)
    assert run.returncode == status
    assert "usage: sudo bash systemd/install.sh" in run.stdout + run.stderr


def test_the_doctor_looks_for_the_wifis_report_where_the_service_writes_it():
    assert environment()[REPORT] == str(SERVICE_REPORT)
    assert str(SERVICE_REPORT.parent) == unit()["WorkingDirectory"]
    assert f'subject.user === "{unit()["User"]}"' in (SYSTEMD / "tabletop-network.rules").read_text()


SWITCHING_OVER = r"""
source <(sed '/^usage=/,$d' "$1")
home=$PWD/opt state=$PWD/state release=$PWD/opt/release-new starts=$2
systemd_runs() { true; }
journalctl() { true; }
install() { if [[ $1 == -d ]]; then command install "$@"; fi; }
systemctl() { if [[ $1 == restart ]]; then echo migrated | tee "$state"/games.sqlite3{,-wal} >/dev/null; $starts; fi; }
switch_over
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
@pytest.mark.parametrize(
    ("starts", "release", "files"),
    [
        ("true", "new", {"games.sqlite3": "migrated", "games.sqlite3-wal": "migrated"}),
        ("false", "old", {"games.sqlite3": "old"}),
    ],
)
def test_an_upgrade_that_fails_leaves_a_journal_that_the_earlier_release_opens(tmp_path, starts, release, files):
    for folder in ("state", "opt/release-old", "opt/release-new"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "opt" / "current").symlink_to(tmp_path / "opt" / "release-old")
    (tmp_path / "state" / "games.sqlite3").write_text("old")
    subprocess.run(["bash", "-c", SWITCHING_OVER, "install.sh", SYSTEMD / "install.sh", starts], cwd=tmp_path)
    assert {file.name: file.read_text().strip() for file in (tmp_path / "state").iterdir()} == files
    assert (tmp_path / "opt" / "current").resolve().name == f"release-{release}"


@pytest.mark.parametrize("file", sorted(SYSTEMD.rglob("*.py")), ids=lambda file: file.name)
def test_what_the_installer_and_its_trials_import_exists(file):
    imports = [node for node in ast.walk(ast.parse(file.read_text())) if isinstance(node, ast.Import | ast.ImportFrom)]
    ours = [line for line in map(ast.unparse, imports) if re.match(r"\w+ (tabletop|tests)\b", line)]
    assert ours
    exec("\n".join(ours), {})


def test_no_script_holds_an_import_of_ours_where_the_test_above_cannot_see_it():
    scripts = "".join(file.read_text() for file in SYSTEMD.rglob("*.sh"))
    assert not re.findall(r"(?:from|import) tabletop\b.*", scripts)


def test_the_trials_steps_leave_what_the_trial_looks_for(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    steps = runpy.run_path(str(SYSTEMD / "trials" / "steps.py"))
    steps["draw_table"]()
    steps["start_game"]()
    assert (tmp_path / "trial-table.jpg").exists()
    assert "players Ana, Ben" in CliRunner().invoke(app, ["export"]).output


INSTALLING_PACKAGES = r"""
source <(sed '/^usage=/,$d' "$1")
on_a_pi() { false; }
nmcli() { true; }
apt-cache() { true; }
apt-get() { echo "$*" >&2; }
install_packages
"""


def test_the_installer_does_not_upgrade_the_wifi_that_it_is_running_through():
    run = subprocess.run(["bash", "-c", INSTALLING_PACKAGES, "-", SYSTEMD / "install.sh"], capture_output=True)
    (naming_it,) = [call.split() for call in run.stderr.splitlines() if b"wpasupplicant" in call]
    assert b"--no-upgrade" in naming_it
