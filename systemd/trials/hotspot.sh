#!/bin/bash
# Tries the hotspot's profile and the service's permissions on a running NetworkManager and polkit, with no radio.
# usage, as root, after installer.sh has made the root: hotspot.sh FOLDER bookworm|trixie amd64|arm64
set -euo pipefail

case $1 in
--install)
    apt-get install -qq --no-install-recommends network-manager dbus iproute2 nftables >/dev/null
    bash /src/systemd/install.sh
    exec unshare --net bash "$0" --try # a network of its own, with nothing outside it
    ;;
--try) ;;
*)
    trials=$(dirname "$(realpath "$0")")
    "$trials/in-root.sh" "$@" sh -c 'rm -rf /src && mkdir /src'
    git -C "$trials/../.." archive HEAD | tar -x -C "$1/src"
    exec "$trials/in-root.sh" "$@" bash /src/systemd/trials/hotspot.sh --install
    ;;
esac

profiles=/etc/NetworkManager/system-connections
step() { echo "--- $*"; }
service() { runuser -u tabletop -- env -C / "$@"; }
soon() { for _ in {1..60}; do if "$@" &>/dev/null; then return; fi; sleep 1; done; "$@"; } # the last try says why
trap 'echo "FAILED at line $LINENO"' ERR

# With /sys read-only, NetworkManager does not wait for udev.
mount -t sysfs -o ro none /sys
mount -t tmpfs none /run
mkdir /run/dbus
dbus-daemon --system --fork
/usr/lib/polkit-1/polkitd --no-debug &
NetworkManager
soon nmcli general status

step "NetworkManager takes the installed profile as it is written"
keys=802-11-wireless.mode,802-11-wireless.channel,802-11-wireless-security.pmf,ipv4.routing-rules
shown=$(nmcli -g "$keys" connection show "Tabletop hotspot" | xargs)
echo "$shown"
[[ $shown =~ ^ap\ (1|6|11)\ 1\ .*iif\ wlan0\ type\ prohibit$ ]]

step "The service has its permissions, and can neither read a stored password nor store a network"
service /opt/tabletop/current/bin/python /src/systemd/trials/steps.py check-permissions
nmcli connection add type wifi ssid Casa con-name Casa wifi-sec.key-mgmt wpa-psk wifi-sec.psk "correct horse" save no
[[ $(nmcli -s connection show Casa) == *"correct horse"* ]]
[[ $(service nmcli -s connection show Casa 2>&1 || true) != *"correct horse"* ]]
if service nmcli connection add type wifi ssid Hotel; then false; fi

step "On a virtual cable in place of the radio, a guest reaches the box and not the cabled network"
sed -i -e 's/^type=wifi/type=ethernet/' -e '/^\[wifi\]/,/^wps-method/d' "$profiles/tabletop-hotspot.nmconnection"
ip link set lo up
for machine in guest:wlan0 printer:eth0; do
    ip netns add "${machine%:*}"
    ip link add "${machine#*:}" type veth peer name far netns "${machine%:*}"
    ip -n "${machine%:*}" link set far up
done
ip -n guest address add 10.42.0.50/24 dev far
ip -n guest route add default via 10.42.0.1
ip -n printer address add 192.0.2.50/24 dev far
nmcli connection add type ethernet ifname eth0 con-name cable ip4 192.0.2.1/24 save no
nmcli connection reload
soon nmcli connection up cable
soon service nmcli connection up "Tabletop hotspot"
python3 -m http.server -d /run/dbus 8000 &>/dev/null &
ip netns exec printer python3 -m http.server -d /run/dbus 8000 &>/dev/null &
guest_reaches() { ip netns exec guest timeout 5 bash -c "exec 3<>/dev/tcp/$1/8000"; }
soon guest_reaches 10.42.0.1
soon bash -c "exec 3<>/dev/tcp/192.0.2.50/8000"
if guest_reaches 192.0.2.50; then false; fi
ip rule delete priority 100
guest_reaches 192.0.2.50 # so it was that rule that kept the guest out
bash /src/systemd/install.sh --hotspot
grep -q '^type=wifi' "$profiles/tabletop-hotspot.nmconnection"
echo "PASSED with NetworkManager $(NetworkManager --version)"
