#!/bin/bash
# Installs, upgrades or removes the Tabletop service. Games, calibration and settings are kept.
set -euo pipefail
umask 022

here=$(dirname "$(realpath "$0")")
home=/opt/tabletop
state=/var/lib/tabletop
command=/usr/local/bin/tabletop
units=(tabletop.service tabletop-power-off.path tabletop-power-off.service)
rules=/etc/polkit-1/rules.d/50-tabletop-network.rules
profile=/etc/NetworkManager/system-connections/tabletop-hotspot.nmconnection
dns=/etc/NetworkManager/dnsmasq-shared.d/tabletop-hotspot.conf
python=/usr/bin/python3 # the only one that sees apt's picamera2
pi_modules=()
release=

say() { echo "==> $*"; }
fail() { echo "install.sh: $*" >&2 && exit 1; }
on_a_pi() { grep -qsa '^Raspberry Pi' /proc/device-tree/model; }
systemd_runs() { [[ -d /run/systemd/system ]]; }

check_system() {
    local codename
    codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    [[ $codename =~ ^(bookworm|trixie)$ ]] ||
        fail "this needs Raspberry Pi OS or Debian, Bookworm or Trixie, and this system is ${codename:-neither}."
    [[ $(dpkg --print-architecture) =~ ^(arm64|amd64)$ ]] ||
        fail "this system is 32-bit. Flash Raspberry Pi OS Lite (64-bit) and try again."
    [[ -f $here/../pyproject.toml ]] || fail "run this from a whole copy of Tabletop."
    (($(df --output=avail -m /opt | tail -n 1) >= 1000)) || fail "/opt needs 1 GB free. Make room and try again."
}

install_packages() {
    local module packages=(python3 python3-venv python3-numpy python3-evdev alsa-utils espeak-ng)
    say "Installing system packages"
    apt-get update -qq || fail "apt cannot update its lists. Check the network and the date."
    for module in picamera2 lgpio; do
        if [[ $(LC_ALL=C apt-cache policy "python3-$module") =~ Candidate:\ [0-9] ]]; then
            packages+=("python3-$module")
            pi_modules+=("$module")
        elif on_a_pi; then
            fail "apt has no python3-$module. It comes with Raspberry Pi OS, so flash that."
        else
            say "Left out python3-$module, which only Raspberry Pi OS has"
        fi
    done
    if on_a_pi; then packages+=(avahi-daemon); fi
    # NetworkManager itself is never installed here: it could take over the connection that this is running through.
    if command -v nmcli >/dev/null; then
        packages+=(dnsmasq-base iw polkitd wpasupplicant)
    else
        say "NetworkManager is not installed, so there will be no hotspot"
    fi
    # Upgrading wpasupplicant drops the Wi-Fi that this may be running through, and some boards never rejoin.
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-upgrade --no-install-recommends \
        -o DPkg::Lock::Timeout=120 "${packages[@]}" >/dev/null || fail "apt failed (see above). Mend that and try again."
}

add_user() {
    local group user
    getent group tabletop >/dev/null || groupadd --system tabletop
    getent passwd tabletop >/dev/null ||
        useradd --system --gid tabletop --home-dir "$state" --no-create-home --shell /usr/sbin/nologin tabletop
    for user in tabletop "${SUDO_USER:-root}"; do
        [[ $user != root ]] || continue
        for group in tabletop video gpio i2c audio input; do
            if getent group "$group" >/dev/null; then usermod --append --groups "$group" "$user"; fi
        done
    done
    install -d -o tabletop -g tabletop -m 2770 "$state"
}

# Built beside the running release, which stays in use unless this one passes its check.
build_release() {
    say "Installing Tabletop"
    mkdir -p "$home"
    release=$(mktemp -d "$home/release-XXXXXX")
    trap '[[ $(realpath -m "$home/current") == "$release" ]] || rm -rf "$release"' EXIT
    chmod 755 "$release"
    "$python" -m venv --system-site-packages "$release"
    # picamera2 does not import under any numpy but the system's, and OpenCV 4.12 would bring its own.
    "$python" -I -c 'import numpy; print(f"numpy=={numpy.__version__}")' >"$release/constraints.txt"
    echo "opencv-python-headless==4.11.0.86" >>"$release/constraints.txt"
    # /tmp is a small disk in memory on Trixie.
    TMPDIR=/var/tmp "$release/bin/python" -m pip install --quiet --no-cache-dir --prefer-binary \
        --constraint "$release/constraints.txt" "$here/.." ||
        fail "pip failed (see above), and any earlier installation is unchanged. Check the network and try again."
}

check_release() {
    local scratch status=0
    say "Checking the installation"
    scratch=$(runuser -u tabletop -- mktemp -d)
    runuser -u tabletop -- env -C "$scratch" LG_WD="$scratch" "$release/bin/python" -I - "${pi_modules[@]}" \
        <"$here/self_check.py" || status=$?
    rm -rf "$scratch"
    ((status == 0)) || fail "the new installation does not load (see above). Any earlier one is unchanged."
}

# The service may start this profile, but may neither read nor write any.
store_hotspot() {
    local radio keyfile
    command -v nmcli >/dev/null || return 0
    radio=$(nmcli -g DEVICE,TYPE device 2>/dev/null | sed -n '/:wifi$/{s///p;q}' || true)
    keyfile=$(umask 007 && runuser -u tabletop -- \
        env -C / "$1/bin/python" -I -m tabletop.network.hotspot "$state/hotspot.json" "${radio:-wlan0}")
    install -D -m 644 "$here/tabletop-hotspot.conf" "$dns"
    install -D -m 600 /dev/null "$profile"
    echo "$keyfile" >"$profile"
    sync "$profile"
    nmcli connection load "$profile" 2>/dev/null || say "NetworkManager will find the hotspot when it next starts"
}

point_to() { ln -sfn "$1" "$home/next" && mv -T "$home/next" "$home/current"; }

# A new release may migrate the journal and then fail to start, and the earlier one would refuse the migrated file.
copy_journal() {
    systemctl stop tabletop.service
    find "$state" -maxdepth 1 -name 'games.sqlite3*' -exec cp -a -t "$1" {} + && return
    say "The games could not be copied, so the earlier release may not open them if this one fails"
    rm -f "$1"/*
}

put_back_journal() {
    systemctl stop tabletop.service
    [[ -e $1/games.sqlite3 ]] || return 0
    rm -f "$state"/games.sqlite3-{wal,shm}
    mv -f -t "$state" "$1"/*
}

switch_over() {
    local unit earlier journal=$release/journal-before
    earlier=$(readlink "$home/current" || true)
    for unit in "${units[@]}"; do install -D -m 644 "$here/$unit" "/etc/systemd/system/$unit"; done
    install -m 755 "$here/tabletop.sh" "$command"
    sync -f "$release" # the plug may be pulled at any moment
    point_to "$release"
    if command -v systemctl >/dev/null; then systemctl --quiet enable tabletop.service; fi
    if systemd_runs; then
        systemctl daemon-reload
        install -d -m 700 "$journal"
        [[ -z $earlier ]] || copy_journal "$journal"
        if ! systemctl restart tabletop.service; then
            journalctl --no-pager -u tabletop.service -n 20 >&2
            if [[ -n $earlier ]]; then
                put_back_journal "$journal"
                point_to "$earlier"
                systemctl --no-block restart tabletop.service
            fi
            fail "the service did not start (see above).${earlier:+ The earlier release is back in use.}"
        fi
        rm -rf "$journal"
    else
        say "systemd is not running here, so the service was not started"
    fi
    # Only now, since an earlier release that had to be put back would need its own, wider rules.
    if [[ -d ${rules%/*} ]]; then install -m 644 "$here/tabletop-network.rules" "$rules"; fi
    find "$home" -mindepth 1 -maxdepth 1 -name 'release-*' ! -path "$release" -exec rm -rf {} +
}

uninstall() {
    local unit
    if systemd_runs; then systemctl stop "${units[@]}" 2>/dev/null || true; fi
    rm -f /etc/systemd/system/multi-user.target.wants/tabletop.service "$command" "$rules" "$profile" "$dns"
    if systemd_runs && command -v nmcli >/dev/null; then
        say "The known Wi-Fi networks are kept. An open hotspot closes at the next boot."
    fi
    for unit in "${units[@]}"; do rm -f "/etc/systemd/system/$unit"; done
    rm -rf "$home"
    if systemd_runs; then systemctl daemon-reload; fi
    say "Tabletop is removed. Games, calibration and settings are kept in $state."
    say "To delete those too: sudo rm -r $state && sudo userdel tabletop"
}

usage="usage: sudo bash systemd/install.sh [--hotspot | --uninstall]"
case "$*" in
"" | --hotspot | --uninstall) ;;
-h | --help) echo "$usage" && exit ;;
*) echo "$usage" >&2 && exit 2 ;;
esac
((EUID == 0)) || fail "run this with sudo."
exec 9<"$0"
flock -n 9 || fail "another installation is running. Let it finish."

if [[ $* == --uninstall ]]; then
    uninstall
    exit
elif [[ $* == --hotspot ]]; then
    [[ -e $home/current ]] || fail "Tabletop is not installed. Run this without --hotspot."
    store_hotspot "$home/current"
    if systemd_runs; then systemctl restart tabletop.service; fi
    say "The hotspot has the name and password in $state/hotspot.json."
    exit
fi
check_system
install_packages
add_user
build_release
check_release
if on_a_pi && command -v raspi-config >/dev/null; then
    raspi-config nonint do_i2c 0 || say "I2C could not be switched on. Use raspi-config, under Interface Options."
fi
store_hotspot "$release"
switch_over
say "Installed. The page is at http://$(uname -n).local/, and the display shows its address and code."
say "After a first installation: sudo reboot, then tabletop doctor, then tabletop calibrate."
