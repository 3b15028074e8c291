"""Run by virtual-camera.sh, inside its root.

Covers opening, configuring, capturing, a stall, a busy camera and closing. The virtual camera gives only NV12, and
has no sensor modes, exposure, focus or flushing.
"""

import contextlib
import logging
import os
import sys
import tempfile
import threading
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import cv2
import libcamera
import numpy as np

from tabletop.camera.base import CameraError, Tuning
from tabletop.camera.choose import open_camera
from tabletop.sim.table import photograph
from tabletop.vision.pictures import load_picture
from tabletop.vision.reader import Reader

HANDS = [[2, 3, 4], [5, 6, 6]]


def show_to_the_camera(picture):
    frames, (height, width, _) = Path(tempfile.mkdtemp()), picture.shape
    cv2.imwrite(str(frames / "0.jpg"), picture, [cv2.IMWRITE_JPEG_QUALITY, 97])
    settings = Path("/usr/share/libcamera/pipeline/virtual/virtual.yaml")
    settings.parent.mkdir(parents=True, exist_ok=True)
    settings.write_text(
        f'"Virtual0":\n  model: virtual\n  frames: {{path: "{frames}"}}\n'
        f"  supported_formats: [{{width: {width}, height: {height}, frame_rates: [15, 15]}}]\n"
    )


def stand_in_for_the_pi(width, height):
    """No display, no raw stream, and ordinary memory in two planes in place of the DMA heap."""
    sys.modules["kms"] = sys.modules["pykms"] = MagicMock()
    from picamera2 import Picamera2
    from picamera2.allocators import dmaallocator
    from picamera2.dma_heap import UniqueFD

    def memory(name, size):
        file = os.memfd_create(name)
        os.ftruncate(file, size)
        return UniqueFD(file)

    def plane(file, offset, length):
        part = libcamera.FrameBuffer.Plane()
        part.fd, part.offset, part.length = file, offset, length
        return part

    def frame_buffer(planes):
        file, luma = planes[0].fd, planes[0].length * 2 // 3
        return libcamera.FrameBuffer([plane(file, 0, luma), plane(file, luma, luma // 2)])

    def allocate(allocator, *arguments, usual=dmaallocator.DmaAllocator.allocate):
        usual(allocator, *arguments)
        allocator.libcamera_fds = [buffer.planes[0].fd for buffer in allocator.mapped_buffers]
        allocator.mapped_buffers_used = dict.fromkeys(allocator.libcamera_fds, False)

    frame_buffer.Plane = libcamera.FrameBuffer.Plane
    dmaallocator.libcamera = SimpleNamespace(FrameBuffer=frame_buffer)
    dmaallocator.DmaHeap = lambda: SimpleNamespace(alloc=memory, close=lambda: None)
    dmaallocator.fcntl = SimpleNamespace(ioctl=lambda *_: 0)
    dmaallocator.DmaAllocator.allocate = allocate
    Picamera2._get_raw_modes = lambda _: [{"format": "NV12", "size": (width, height)}]
    return Picamera2


def pi_camera():
    return open_camera("pi", load=load_picture, tuning=Tuning(), mains_hz=50)


def fault_of(action):
    try:
        action()
    except CameraError as error:
        return error.why.key
    return None


def in_use():
    return len(list(Path("/proc/self/fd").iterdir())), threading.active_count()


def check(what, got, expected):
    print(f"{what}: {got}", flush=True)
    if got != expected:
        sys.exit(f"FAILED: expected {expected}")


def main():
    table = photograph(HANDS, 1)
    height, width = table.shape[0] // 2 * 2, table.shape[1] // 64 * 64
    table = table[:height, :width].copy()
    table[:32, :32] = (0, 0, 255)
    show_to_the_camera(table)
    picamera2 = stand_in_for_the_pi(width, height)
    print(f"picamera2 {version('picamera2')} on libcamera {libcamera.CameraManager.version}")

    camera = pi_camera()
    frames = [camera.capture() for _ in range(10)]
    check("Frame size", frames[-1].shape, table.shape)
    check("The red corner's strongest channel", int(np.argmax(frames[-1][16, 16])), 2)
    check("Dice read", sorted(die.face for die in Reader().read(frames[-1], 36)), sorted(np.ravel(HANDS).tolist()))

    # Frames stop once every buffer is held, as they do when the ribbon comes loose.
    (real,) = picamera2._cm.cameras.values()
    held = []
    with contextlib.suppress(TimeoutError):
        while len(held) < 20:
            held.append(real.capture_request(wait=3))
    real.cancel_all_and_flush()
    check("A stalled camera", fault_of(camera.capture), "camera-silent")
    camera.close()
    check("Still open after closing", real.is_open, False)
    del held, real

    logging.getLogger("picamera2").setLevel(logging.CRITICAL)
    other = picamera2()
    check("A busy camera", fault_of(pi_camera), "camera-busy")
    before = in_use()
    check("Twenty more tries", {fault_of(pi_camera) for _ in range(20)}, {"camera-busy"})
    check("Files and threads afterwards", in_use(), before)
    other.close()

    used = []
    for _ in range(5):
        camera = pi_camera()
        camera.capture()
        camera.close()
        used.append(in_use())
    check("Files and threads after five reopenings", used[-1], used[0])
    print("PASSED")


if __name__ == "__main__":
    main()
