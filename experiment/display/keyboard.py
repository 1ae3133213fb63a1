"""PsychoPy's Keyboard on its precise backend, Psychtoolbox."""

from typing import Any

from psychopy.hardware import keyboard
from psychopy.hardware.exceptions import DeviceNotConnectedError, ManagedDeviceError

from experiment.display import realtime
from experiment.display.events import Key
from experiment.display.hearing import Connections
from experiment.display.key_places import precise_name
from plumbing.errors import UserError

_WAY_OUT = 'Or set keyboard = "window" in study.toml, which times keys a few milliseconds less precisely.'


class PreciseKeyboard:
    """The precise keyboard. With `simulated`, only injected presses and Escape count, and no watcher's typing."""

    def __init__(self, simulated: bool) -> None:
        if not keyboard.havePTB:
            raise UserError(
                "PsychoPy's precise keyboard backend (ptb) did not load. On Debian or Ubuntu, "
                f"install the package libjack-jackd2-0. {_WAY_OUT}"
            )
        if not realtime.make_safe():
            raise UserError(
                "The precise keyboard backend would crash, as this user may not have real-time priority. Install "
                f"psychtoolbox=={realtime.VERSION}, or ask an administrator for an rtprio limit in "
                f"/etc/security/limits.d and log in again. {_WAY_OUT}"
            )
        self.connections = Connections()  # Before the backend lists the keyboards.
        try:
            self._keyboard = keyboard.Keyboard(backend="ptb")
        except (ManagedDeviceError, DeviceNotConnectedError) as error:  # Neither is an Exception.
            self.connections.close()
            raise UserError(f"The keyboard cannot be read: {error} {_WAY_OUT}") from error
        if self._keyboard.getBackend() != "ptb":
            self.connections.close()
            raise UserError(f"PsychoPy chose the {self._keyboard.getBackend()} keyboard backend. {_WAY_OUT}")
        self._keyboard.start()
        self._simulated = simulated
        self._held: list[Any] = []
        if simulated:
            self._keyboard.device.muteOutsidePsychopy = False

    def inject(self, name: str, time: float) -> None:
        self._keyboard.device.makeResponse(code=name, tDown=time, name=name)

    def presses(self) -> list[Key]:
        """Each press once, earliest first.

        PsychoPy lists a press while the key is down and again once it is up, and a quick tap only
        in the second way; so ask both ways, and drop what was seen before.
        """
        down = self._keyboard.getKeys(waitRelease=False)
        self._held += down
        up = self._keyboard.getKeys(waitRelease=True)
        fresh = down + [press for press in up if not any(press is seen for seen in self._held)]
        self._held = [
            press
            for press in self._held
            if not isinstance(press.code, str) and not any(press is released for released in up)
        ]
        if self._simulated:
            fresh = [press for press in fresh if isinstance(press.code, str) or press.name == "escape"]
        keys = (Key(float(press.tDown), precise_name(press.code, press.name)) for press in fresh)
        return sorted(keys, key=lambda key: key.time)

    def close(self) -> None:
        self._keyboard.stop()
        self.connections.close()
