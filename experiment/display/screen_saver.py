"""Windows' screen saver. The call that keeps the display awake there is documented not to stop it."""

import ctypes
import sys

_GET_TIMEOUT, _GET_ACTIVE = 0x0E, 0x10


def facts() -> dict[str, int | None]:
    """On Windows, `saver_seconds`: the idle time after which the saver starts, 0 if it is off, or None if unknown."""
    if sys.platform == "win32":
        ask, active, seconds = ctypes.windll.user32.SystemParametersInfoW, ctypes.c_int(), ctypes.c_int()
        if not (
            ask(_GET_ACTIVE, 0, ctypes.byref(active), 0) and ask(_GET_TIMEOUT, 0, ctypes.byref(seconds), 0)
        ):
            return {"saver_seconds": None}
        return {"saver_seconds": seconds.value if active.value else 0}
    return {}
