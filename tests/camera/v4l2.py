"""The simulated webcam as a Video4Linux device, for OpenCV's real driver. It needs v4l2_shim.c preloaded.

The numbers and offsets are those of linux/videodev2.h on a 64-bit machine.
"""

import ctypes
import errno
import os
import struct
from collections import deque
from contextlib import contextmanager

import cv2

SHIM = os.environ.get("V4L2_SHIM")
_BUFFER_BYTES = 1 << 20
_CONTROLS = {
    0x009A0901: cv2.CAP_PROP_AUTO_EXPOSURE,
    0x009A0902: cv2.CAP_PROP_EXPOSURE,
    0x009A090A: cv2.CAP_PROP_FOCUS,
    0x009A090C: cv2.CAP_PROP_AUTOFOCUS,
}
QUERYCAP, G_FMT, S_FMT, REQBUFS, QUERYBUF, QBUF, DQBUF, STREAMON, STREAMOFF = 0, 4, 5, 8, 9, 15, 17, 18, 19
G_PARM, S_PARM, G_CTRL, S_CTRL, QUERYCTRL = 21, 22, 27, 28, 36


class Device:
    def __init__(self, usb):
        self._usb, self._queued, self._ready = usb, deque(), False

    def wait(self, seconds):
        self._ready = self._usb.wait(seconds)
        return self._ready

    def request(self, descriptor, request, address):
        usb, number = self._usb, request & 0xFF
        data = (ctypes.c_char * (request >> 16 & 0x3FFF)).from_address(address)
        if not usb.present:
            return errno.ENODEV
        if number == QUERYCAP:
            struct.pack_into("I", data, 84, 0x04000001)  # it captures video, by streaming
        elif number in (G_FMT, S_FMT):
            if number == S_FMT:
                width, height, fourcc = struct.unpack_from("3I", data, 8)
                usb.choose(fourcc, width, height)
            struct.pack_into("3I", data, 8, *usb.size, usb.fourcc)
        elif number == STREAMON:
            return 0 if usb.start() else errno.EBUSY
        elif number in (REQBUFS, STREAMOFF):
            usb.streaming = False
            self._queued.clear()
        elif number in (QUERYBUF, QBUF, DQBUF):
            return self._buffer(descriptor, number, data)
        elif number in (G_CTRL, S_CTRL, QUERYCTRL):
            return self._control(number, data)
        elif number not in (G_PARM, S_PARM):
            return errno.ENOTTY
        return 0

    def _buffer(self, descriptor, number, data):
        (index,) = struct.unpack_from("I", data)
        if number == QBUF:
            if index in self._queued:
                return errno.EINVAL
            self._queued.append(index)
        elif number == DQBUF:
            if not self._ready:
                return errno.EAGAIN
            self._ready, index = False, self._queued.popleft()
            written = os.pwrite(descriptor, self._usb.take(), index * _BUFFER_BYTES)
            struct.pack_into("3I", data, 0, index, 1, written)
        struct.pack_into("QI", data, 64, index * _BUFFER_BYTES, _BUFFER_BYTES)
        return 0

    def _control(self, number, data):
        identity, value = struct.unpack_from("Ii", data)
        if not self._usb.has(control := _CONTROLS.get(identity)):
            return errno.EINVAL
        if number == G_CTRL:
            struct.pack_into("i", data, 4, self._usb.get(control))
        return errno.EACCES if number == S_CTRL and not self._usb.set(control, value) else 0


@contextmanager
def behind_opencv(usb):
    shim, device, number = ctypes.CDLL(SHIM), Device(usb), ctypes.c_int
    hooks = {
        "on_request": ctypes.CFUNCTYPE(number, number, ctypes.c_uint, ctypes.c_void_p)(device.request),
        "on_wait": ctypes.CFUNCTYPE(number, ctypes.c_long)(device.wait),
    }
    for name, hook in hooks.items():
        ctypes.c_void_p.in_dll(shim, name).value = ctypes.cast(hook, ctypes.c_void_p).value
    yield
    for name in hooks:
        ctypes.c_void_p.in_dll(shim, name).value = None
