"""Why the system refused something, as a note that every language can word."""

from __future__ import annotations

import errno

from tabletop.rules import Note, note

_CAUSES = {
    errno.ENOENT: "cause-missing",
    errno.ENOTDIR: "cause-missing",
    errno.EISDIR: "cause-folder",
    errno.EACCES: "cause-forbidden",
    errno.EPERM: "cause-forbidden",
    errno.ENOSPC: "cause-full",
    errno.EDQUOT: "cause-full",
    errno.EROFS: "cause-read-only",
    errno.EBUSY: "cause-busy",
    errno.EADDRINUSE: "cause-busy",
    errno.ENODEV: "cause-no-device",
    errno.ENXIO: "cause-no-device",
    errno.EIO: "cause-no-answer",
    errno.ETIMEDOUT: "cause-no-answer",
    121: "cause-no-answer",  # EREMOTEIO, which only Linux defines: an I2C part is unplugged
}


def cause_of(error: Exception) -> Note:
    """A phrase to follow a colon. An unforeseen error keeps the system's own words, so that it can be looked up."""
    if key := _CAUSES.get(getattr(error, "errno", None) or 0):
        return note(key)
    words = getattr(error, "strerror", None) or " ".join(str(error).split()) or type(error).__name__
    return note("cause-other", words=words[:120])
