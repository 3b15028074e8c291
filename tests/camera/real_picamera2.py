"""The real picamera2, from the folder that PICAMERA2_SOURCE names, over mocks of what only a Pi has."""

import functools
import importlib
import inspect
import os
import sys
from unittest import mock

_PI_ONLY = (
    "libcamera videodev2 v4l2 prctl piexif simplejpeg pidng pidng.camdefs pidng.core pykms kms av libarchive tqdm "
    "jsonschema OpenEXR"
)


@functools.cache
def real_picamera2():
    """The module, or None. `.ci/run` supplies the oldest supported release and the newest."""
    if not (folder := os.environ.get("PICAMERA2_SOURCE")):
        return None
    importlib.import_module("PIL.Image")  # or it would be unloaded with the mocks
    mocks = {name: mock.MagicMock() for name in _PI_ONLY.split()}
    with mock.patch.dict(sys.modules, mocks), mock.patch.object(sys, "path", [folder, *sys.path]):
        return importlib.import_module("picamera2")


def hold_to_real_signatures(fake, real):
    """Make each public method of the class `fake` refuse the calls that `real` would refuse."""

    def checked(method, signature):
        def call(*args, **keywords):
            signature.bind(*args, **keywords)
            return method(*args, **keywords)

        return call

    for name, method in inspect.getmembers(fake, inspect.isfunction):
        if name == "__init__" or not name.startswith("_"):
            setattr(fake, name, checked(method, inspect.signature(getattr(real, name))))
