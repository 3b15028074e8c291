"""With PICAMERA2_SOURCE set, every call in test_pi.py is also bound to the real method's signature."""

import ast
import inspect
from pathlib import Path

import pytest

from tests.camera.real_picamera2 import real_picamera2

pytestmark = pytest.mark.skipif(not real_picamera2(), reason="PICAMERA2_SOURCE is not set; .ci/run sets it")


def test_the_fake_has_no_attribute_that_picamera2_lacks(rig, opened):
    opened("pi")
    real = real_picamera2().Picamera2
    source = ast.parse(Path(inspect.getfile(real.__init__)).read_text())
    stored = (node for node in ast.walk(source) if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store))
    assigned = {node.attr for node in stored}
    assert {name for name in dir(rig.owner) if not name.startswith("_")} <= assigned | set(dir(real))


def test_a_request_makes_arrays_by_stream_name():
    inspect.signature(real_picamera2().CompletedRequest.make_array).bind(None, "main")


def test_a_call_that_picamera2_would_refuse_is_refused(rig, opened):
    opened("pi")
    with pytest.raises(TypeError, match=r"^got an unexpected keyword argument 'timeout'"):
        rig.owner.capture_metadata(timeout=1)
