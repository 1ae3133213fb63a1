"""Replays what pyglet's Cocoa window and PsychoPy do on macOS, with stand-ins for the system itself.

The order and the values are those of pyglet 1.5.27: `dispatch_events` in window/cocoa/__init__.py, and
`getSymbol` and `getMouseDelta` in pyglet_view.py. It runs in a process of its own, as pyglet needs a display.
"""

import sys
from types import SimpleNamespace
from unittest import mock

import pytest
from psychopy.hardware import keyboard as psychopy_keyboard
from pyglet.window import key

from experiment.display import key_places, keyboard, window_input
from experiment.display.events import Key, Turn, Typed
from experiment.display.lapses import Lapses
from plumbing.errors import UserError


class Mac:
    """The application, its menu and a window, as far as we ask anything of them."""

    def __init__(self):
        self.queue, self.event, self.menu = [], None, ["hide:", "", "terminate:"]
        submenu = SimpleNamespace(
            indexOfItemWithTarget_andAction_=lambda target, action: self.menu.index(action),
            removeItemAtIndex_=self.menu.pop,
        )
        bar = SimpleNamespace(
            numberOfItems=lambda: 1, itemAtIndex_=lambda index: SimpleNamespace(submenu=lambda: submenu)
        )
        self.application = SimpleNamespace(mainMenu=lambda: bar, currentEvent=lambda: self.event)

    def get_size(self):
        return 1000, 1000

    def dispatch_events(self):
        while self.queue:
            self.event, name, arguments = self.queue.pop(0)
            getattr(self, name)(*arguments)

    def down(self, code, symbol, text, repeat=False):
        event = SimpleNamespace(keyCode=lambda: code)
        self.queue += [(event, "on_text", [text])] + [(event, "on_key_press", [symbol, 0])] * (not repeat)

    def scroll(self, away, natural):
        event = SimpleNamespace(isDirectionInvertedFromDevice=lambda: natural)
        delta_y = -away if natural else away
        self.queue.append((event, "on_mouse_scroll", [0, 0, 0, -delta_y]))


def opened():
    mac = Mac()
    cocoapy.ObjCClass = lambda name: SimpleNamespace(sharedApplication=lambda: mac.application)
    sys.modules.pop("experiment.display.cocoa", None)
    vars(sys.modules["experiment.display"]).pop("cocoa", None)
    return mac, window_input.WindowInput(mac, (1000, 1000), lambda: 0, True, False, Lapses())


def typing_begins_while_enter_is_still_down():
    mac, window = opened()
    mac.down(0x24, key.RETURN, "\r")
    window.poll()
    window.new_screen()
    mac.down(0x15, key._4, "4")
    mac.down(0x13, key._2, "2")
    assert [event.text for event in window.poll() if isinstance(event, Typed)] == ["4", "2"]
    window.new_screen()
    mac.down(0x13, key._2, "2", repeat=True)
    assert window.poll() == []


def keys_without_a_symbol_are_named_by_their_place():
    mac, window = opened()
    for code, text in ((0x03, "а"), (0x10, "н"), (0x21, "х")):
        mac.down(code, None, text)
    assert window.poll() == [
        event
        for name, text in (("f", "а"), ("y", "н"), ("unknown", "х"))
        for event in (Key(0, name), Typed(0, text, name))
    ]


def the_places_are_pyglets():
    from pyglet.libs.darwin import quartzkey

    for code, name in key_places._MAC_CODES.items():
        assert getattr(quartzkey, f"QZ_{name if len(name) == 1 else name.upper()}") == code
    assert sorted(key_places._MAC_CODES.values()) == sorted(key_places._SCAN_CODES.values())


def the_wheel_turns_one_way_under_either_setting():
    mac, window = opened()
    mac.scroll(1, natural=False)
    mac.scroll(1, natural=True)
    assert window.poll() == [Turn(0, 1), Turn(0, 1)]


def command_q_is_off_the_menu():
    assert opened()[0].menu == ["hide:", ""]


def a_missing_permission_is_a_sentence():
    denied = OSError("Failed to connect to Keyboard globally.")
    with (
        mock.patch.object(psychopy_keyboard._KeyBuffers, "getBuffer", side_effect=denied),
        pytest.raises(UserError, match="Failed to connect"),
    ):
        keyboard.PreciseKeyboard(simulated=False)


if __name__ == "__main__":
    a_missing_permission_is_a_sentence()
    cocoapy = sys.modules["pyglet.libs.darwin.cocoapy"] = SimpleNamespace(get_selector=str, __all__=[])
    window_input.sys = key_places.sys = SimpleNamespace(platform="darwin")
    typing_begins_while_enter_is_still_down()
    keys_without_a_symbol_are_named_by_their_place()
    the_places_are_pyglets()
    the_wheel_turns_one_way_under_either_setting()
    command_q_is_off_the_menu()
