#!/bin/bash
# Runs a command in a minimal Debian root, which is made first if FOLDER does not hold one.
# usage, as root: in-root.sh FOLDER bookworm|trixie amd64|arm64 COMMAND...
# Needs debootstrap, and for a foreign architecture qemu-user-static and Linux 6.7.
# Mounts and the qemu registration live in private namespaces, and end with the command.
set -euo pipefail
root=$(realpath -m "$1") suite=$2 arch=$3

if [[ -z ${TRIAL_NAMESPACE:-} ]]; then
    # Packages give files to many users, so the one id that `unshare -r` maps is not enough.
    exec 3<&0
    TRIAL_NAMESPACE=1 unshare --user --mount --pid --fork --kill-child --keep-caps \
        bash -c 'until grep -q . /proc/self/gid_map; do sleep 0.1; done; exec bash "$@"' - "$0" "$@" <&3 &
    child=$!
    while [[ $(readlink "/proc/$child/ns/user") == "$(readlink /proc/self/ns/user)" ]]; do sleep 0.1; done
    for map in uid_map gid_map; do echo "0 0 65536" >"/proc/$child/$map"; done
    wait "$child"
    exit
fi
shift 3

if [[ $arch != "$(dpkg --print-architecture)" ]]; then
    mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
    grep '^:' "/usr/lib/binfmt.d/qemu-$([[ $arch == arm64 ]] && echo aarch64 || echo x86_64).conf" \
        >/proc/sys/fs/binfmt_misc/register
fi
if [[ ! -e $root/.made ]]; then
    container=lxc debootstrap --variant=minbase --arch="$arch" --include=ca-certificates "$suite" "$root"
    echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/trial"
    touch "$root/.made"
fi
mount --bind "$root" "$root" # ip netns needs / to be a mount point
mount -t proc proc "$root/proc" # dbus and polkit look processes up by the ids that they have in here
for folder in sys dev; do mount --rbind "/$folder" "$root/$folder"; done
if [[ $arch == arm64 && $(dpkg --print-architecture) != arm64 ]]; then
    # qemu 7 shows the host's x86 processors, on which onnxruntime crashes at import. These are a Pi 4's.
    for ((core = 0; core < $(nproc --all); core++)); do
        printf '%s\t: %s\n' processor "$core" Features "fp asimd evtstrm crc32 cpuid" "CPU implementer" 0x41 \
            "CPU architecture" 8 "CPU variant" 0x0 "CPU part" 0xd08 "CPU revision" 3
        echo
    done >"$root/.cpuinfo"
    mount --bind "$root/.cpuinfo" "$root/proc/cpuinfo"
fi
# The root reaches the network as this machine does, and trusts whom it trusts.
cp /etc/resolv.conf /etc/hosts "$root/etc/"
cp /etc/ssl/certs/ca-certificates.crt "$root/etc/ssl/host.crt"
exec env -i HOME=/root LANG=C.UTF-8 PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin PIP_CERT=/etc/ssl/host.crt \
    PIP_DEFAULT_TIMEOUT=180 ORT_DISABLE_TELEMETRY=1 DEBIAN_FRONTEND=noninteractive \
    setpriv --ambient-caps=-all --inh-caps=-all chroot "$root" "$@" # with them, dbus cannot change its user
