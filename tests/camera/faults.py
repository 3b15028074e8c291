import pytest

from tabletop.camera.base import CameraError
from tabletop.text.wording import LANGUAGES, say


def fault_of(action, *args):
    """The CameraError that this raises, which must be sayable in every language."""
    with pytest.raises(CameraError) as caught:
        action(*args)
    assert all(say(caught.value.why, language) for language in LANGUAGES)
    return caught.value.why
