#!/bin/bash
# Tries the installer on the committed tree, in a clean Debian root: install, use, upgrade, a failed upgrade, removal.
# usage, as root: installer.sh FOLDER bookworm|trixie amd64|arm64
set -euo pipefail

if [[ $1 != --inside ]]; then
    trials=$(dirname "$(realpath "$0")")
    "$trials/in-root.sh" "$@" sh -c 'rm -rf /src && mkdir /src'
    git -C "$trials/../.." archive HEAD | tar -x -C "$1/src"
    exec "$trials/in-root.sh" "$@" bash /src/systemd/trials/installer.sh --inside
fi

state=/var/lib/tabletop
python=/opt/tabletop/current/bin/python
steps=/src/systemd/trials/steps.py
step() { echo "--- $*"; }
as() { runuser -u "$1" -- env -C /tmp "${@:2}"; }
kept() { find "$state" -type f -exec sha256sum {} + | sort; }
install_it() { SUDO_USER=owner bash /src/systemd/install.sh "$@"; }
trap 'echo "FAILED at line $LINENO"' ERR

id owner &>/dev/null || useradd --create-home owner
rm -rf "$state" /tmp/trial-*
apt-get update -qq
apt-get install -qq --no-install-recommends systemd >/dev/null

step "A first installation"
install_it
[[ $(systemctl is-enabled tabletop) == enabled ]]
systemd-analyze verify --recursive-errors=no /etc/systemd/system/tabletop*

step "The installed command reads a picture of a simulated table"
as owner "$python" "$steps" draw-table
reading=$(as owner tabletop read --die-px 36 trial-table.jpg)
echo "$reading"
[[ ${reading//\?/} == *"6 dice: 2 3 4 5 6 6" ]]

step "The service's command starts with no camera or panel, serves the page, lends its hardware and stops"
read -ra service < <(sed -n 's/^ExecStart=//p' /etc/systemd/system/tabletop.service)
(umask 007 && cd /tmp && exec setpriv --reuid tabletop --regid tabletop --init-groups "${service[@]}" \
    --host 127.0.0.1 --port 18480) </dev/null &
game=$!
"$python" - <<'PYTHON'
import socket, sys, time, urllib.request
for _ in range(300):
    with socket.socket() as probe:
        if probe.connect_ex(("127.0.0.1", 18480)) == 0:
            sys.exit(urllib.request.urlopen("http://127.0.0.1:18480/", timeout=60).status != 200)
    time.sleep(1)
sys.exit("The page never came up.")
PYTHON
report=$(as owner tabletop doctor </dev/null || true)
echo "$report"
[[ $report == *"No camera found"* ]]
kill "$game"
wait "$game"

step "What the owner and root write stays open to the service"
as tabletop sh -c 'umask 007 && exec "$@"' - "$python" "$steps" start-game
as owner tabletop export --output trial-game.txt
grep "players Ana, Ben" /tmp/trial-game.txt
as owner cp "$state/games.sqlite3" trial-games.sqlite3
for user in owner root; do
    rm -rf "$state"/games.* "$state"/backups
    as "$user" tabletop restore trial-games.sqlite3
    [[ -z $(as tabletop find "$state" ! -writable) && -z $(as owner find "$state" -name 'games*' ! -writable) ]]
done

step "An upgrade keeps the state, and one release"
as owner sh -c "umask 002 && echo '[camera]' >$state/settings.toml"
before=$(kept) first=$(readlink /opt/tabletop/current)
install_it
second=$(readlink /opt/tabletop/current)
[[ $(kept) == "$before" && $second != "$first" && $(echo /opt/tabletop/release-*) == "$second" ]]

step "A broken upgrade leaves the last release in use"
: >/src/models/weights/finder.onnx
if install_it 2>/tmp/trial-refusal; then false; fi
grep "does not load" /tmp/trial-refusal
[[ $(readlink /opt/tabletop/current) == "$second" && $(echo /opt/tabletop/release-*) == "$second" ]]
as owner tabletop --help >/dev/null

step "Removal, twice, keeps the state"
install_it --uninstall
install_it --uninstall
[[ ! -e /opt/tabletop && ! -e /usr/local/bin/tabletop && -z $(find /etc/systemd -name 'tabletop*') ]]
[[ $(kept) == "$before" ]]
echo "PASSED on $(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release) $(dpkg --print-architecture)"
