"""JPEGs with restart markers, as many webcams send them."""

import cv2
import numpy as np
import pytest

from tabletop.camera.whole_frames import whole_picture

PACKET = 1024
TABLE = np.random.default_rng(0).integers(60, 200, (180, 650, 3), np.uint8)


def decoded(data):
    return whole_picture(np.frombuffer(data, np.uint8)[None])


@pytest.mark.parametrize("sampling", [cv2.IMWRITE_JPEG_SAMPLING_FACTOR_420, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_422])
@pytest.mark.parametrize("interval", [0, 1, 4, 10, 41, 100])
def test_a_frame_that_lost_its_middle_is_refused_and_a_whole_one_is_not(sampling, interval):
    options = [cv2.IMWRITE_JPEG_SAMPLING_FACTOR, sampling, cv2.IMWRITE_JPEG_RST_INTERVAL, interval]
    data = cv2.imencode(".jpg", TABLE, [*options, cv2.IMWRITE_JPEG_QUALITY, 50])[1].tobytes()
    assert decoded(data).shape == TABLE.shape
    losses = [(at, lost) for at in range(1000, len(data) - 8 * PACKET, 1999) for lost in (PACKET, 7 * PACKET)]
    assert len(losses) > 10
    assert [(at, lost) for at, lost in losses if decoded(data[:at] + data[at + lost :]) is not None] == []
