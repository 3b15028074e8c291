"""A number pad on a pipe, which evdev's own code opens and reads. Only the kernel's answers to ioctl are simulated."""

import errno
import os
import struct

import pytest

evdev = pytest.importorskip("evdev", reason="evdev is for Linux only")
EVENT = struct.Struct("llHHi")


class Pad:
    def __init__(self, path, monkeypatch):
        self.path, self.grabs, self._wire = path, [], None
        kernel, read = evdev._input, evdev._input.device_read_many

        def read_if_there(descriptor):
            if not path.exists():
                raise OSError(errno.ENODEV, "No such device")
            return read(descriptor)

        monkeypatch.setattr(kernel, "ioctl_devinfo", lambda descriptor: (3, 1, 1, 1, "Pad", "", ""))
        monkeypatch.setattr(kernel, "ioctl_EVIOCGVERSION", lambda descriptor: 0x10001)
        monkeypatch.setattr(kernel, "ioctl_capabilities", lambda descriptor: {})
        monkeypatch.setattr(kernel, "ioctl_EVIOCGEFFECTS", lambda descriptor: 0)
        monkeypatch.setattr(kernel, "ioctl_EVIOCGRAB", lambda descriptor, taken: self.grabs.append(taken))
        monkeypatch.setattr(kernel, "device_read_many", read_if_there)

    def plug_in(self):
        os.mkfifo(self.path)
        self._wire = os.open(self.path, os.O_RDWR)

    def send(self, name, *values):
        """With the scan code before it and the report's end after it, as the kernel sends a key."""
        code = evdev.ecodes.ecodes[f"KEY_{name}"]
        events = [event for value in values for event in ((4, 4, 458845), (1, code, value), (0, 0, 0))]
        os.write(self._wire, b"".join(EVENT.pack(0, 0, *event) for event in events))

    def tap(self, names):
        for name in names.split():
            self.send(name, 1, 2, 0)

    def unplug(self):
        self.path.unlink()
        self.send("RESERVED", 0)  # wakes the reader, as a device that goes does
        os.close(self._wire)
