#!/bin/bash
# Tries the Pi camera adapter on real picamera2, over libcamera's virtual camera in a Trixie root.
# usage, as root: virtual-camera.sh FOLDER
set -euo pipefail

if [[ $1 != --inside ]]; then
    trials=$(dirname "$(realpath "$0")")
    in_root=("$trials/in-root.sh" "$1" trixie "$(dpkg --print-architecture)")
    "${in_root[@]}" sh -c 'rm -rf /src && mkdir /src'
    git -C "$trials/../.." archive HEAD | tar -x -C "$1/src"
    exec "${in_root[@]}" bash /src/systemd/trials/virtual-camera.sh --inside
fi

if [[ ! -e /venv/.made ]]; then
    sed 's/ trixie / trixie-backports /' /etc/apt/sources.list >/etc/apt/sources.list.d/backports.list
    apt-get update -qq
    apt-get install -qq --no-install-recommends python3-venv python3-prctl libarchive13t64 \
        python3-setuptools gcc libc6-dev python3-dev >/dev/null # the compiler is for PiDNG
    apt-get install -qq --no-install-recommends -t trixie-backports python3-libcamera >/dev/null
    python3 -m venv --system-site-packages /venv
    /venv/bin/pip install --quiet picamera2 --editable /src
    touch /venv/.made
fi
# libcamera would complain at every frame that ordinary memory is not a DMA buffer.
LIBCAMERA_LOG_LEVELS='*:FATAL' exec /venv/bin/python /src/systemd/trials/virtual_camera.py
