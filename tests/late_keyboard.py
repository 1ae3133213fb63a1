"""A second keyboard, connected to a running X server: an XInput master with its own XTEST device."""

import ctypes
import time
from contextlib import contextmanager

from Xlib import XK, display
from Xlib.ext import xinput

_ADD_MASTER, _REMOVE_MASTER, _FLOATING = 1, 2, 2


class _Add(ctypes.Structure):
    _fields_ = (
        ("type", ctypes.c_int),
        ("name", ctypes.c_char_p),
        ("core", ctypes.c_int),
        ("on", ctypes.c_int),
    )


@contextmanager
def late_keyboard(name):
    """Yields a function that presses keys on the new keyboard, which is unplugged afterwards."""
    x11, xi, xtest = map(ctypes.CDLL, ("libX11.so.6", "libXi.so.6", "libXtst.so.6"))
    x11.XOpenDisplay.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(x11.XOpenDisplay(name.encode()))
    xi.XIChangeHierarchy(connection, ctypes.byref(_Add(_ADD_MASTER, b"late", 1, 1)), 1)
    x11.XSync(connection, 0)
    server = display.Display(name)
    devices = server.xinput_query_device(xinput.AllMasterDevices).devices
    pointer, keyboard = (device.deviceid for device in devices if device.name.startswith("late "))
    focus = server.get_input_focus().focus
    xi.XISetFocus(connection, keyboard, ctypes.c_ulong(getattr(focus, "id", focus)), ctypes.c_ulong(0))
    xi.XISetClientPointer(connection, ctypes.c_ulong(0), pointer)

    def press(*keys):
        for key in keys:
            for is_down in (1, 0):
                code = server.keysym_to_keycode(XK.string_to_keysym(key))
                xtest.XTestFakeKeyEvent(connection, code, is_down, ctypes.c_ulong(0))
                x11.XSync(connection, 0)
                time.sleep(0.02)

    try:
        yield press
    finally:
        xi.XIChangeHierarchy(connection, (ctypes.c_int * 8)(_REMOVE_MASTER, pointer, _FLOATING), 1)
        x11.XCloseDisplay(connection)
        server.close()
