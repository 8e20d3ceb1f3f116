"""Vendor control transfers to the XMOS chips. The kernel's audio driver stays attached throughout."""

import threading
import time
from collections.abc import Callable

_WRITE, _READ = 0x40, 0xC0
_TIMEOUT_MS = 200
_ASK_AGAIN = 64
_TRIES = 20
_ONE_QUESTION = (
    threading.Lock()
)  # the XVF3800 may be told to ask again, and no other question should come between


class UsbControl:
    """Every failure is an `OSError`."""

    def __init__(self, usb_id: str) -> None:
        vendor, product = (int(part, 16) for part in usb_id.split(":"))
        try:
            import usb.core

            self._device = usb.core.find(idVendor=vendor, idProduct=product)
        except (ImportError, ValueError) as error:  # the latter when libusb is missing
            raise OSError(f"USB control needs heedful[appliance] and libusb-1.0-0 ({error})") from error
        if self._device is None:
            raise OSError(f"USB device {usb_id} is not plugged in")

    def check_access(self) -> None:
        """Asks for the device's status, which changes nothing."""
        self._device.ctrl_transfer(0x80, 0, 0, 0, 2, _TIMEOUT_MS)

    def write(self, resource: int, command: int, payload: bytes) -> None:
        self._device.ctrl_transfer(_WRITE, 0, command, resource, payload, _TIMEOUT_MS)

    def read(self, resource: int, command: int, size: int) -> bytes:
        """The XVF3800's form, in which a status byte leads the answer."""
        with _ONE_QUESTION:
            for _ in range(_TRIES):
                answer = self._ask(resource, command, size + 1)
                if len(answer) == size + 1 and answer[0] == 0:
                    return answer[1:]
                if answer[:1] != bytes([_ASK_AGAIN]):
                    break
                time.sleep(0.01)
        raise OSError(f"the array refused command {resource},{command} (it answered {answer.hex()})")

    def read_integer(self, resource: int, offset: int) -> int:
        """The XVF3000's form."""
        return int.from_bytes(self._ask(resource, 0x40 | offset, 8)[:4], "little", signed=True)

    def _ask(self, resource: int, command: int, size: int) -> bytes:
        return bytes(self._device.ctrl_transfer(_READ, 0, 0x80 | command, resource, size, _TIMEOUT_MS))

    def close(self) -> None:
        self._device.finalize()


def reboot_xvf3800(control: UsbControl) -> None:
    """The chip restarts, and leaves the bus for about a second."""
    control.write(48, 7, b"\x01")


def direction_finder(chip: str, control: UsbControl) -> Callable[[], int] | None:
    """What reads the direction of the latest voice, in degrees from 0 to 359."""
    if chip == "xvf3000":
        return lambda: control.read_integer(21, 0)
    # Earlier firmware freezes the direction unless the ring is showing it.
    if tuple(control.read(48, 0, 3)) >= (2, 0, 10):
        return lambda: int.from_bytes(control.read(20, 18, 4)[:2], "little")
    return None


class MuteSwitch:
    """The XVF3800's pin 30, which cuts its microphones and lights its red LED. Its button toggles it."""

    def __init__(self, control: UsbControl) -> None:
        self._control = control

    def muted(self) -> bool:
        return bool(self._control.read(20, 0, 5)[1])

    def set(self, muted: bool) -> None:
        self._control.write(20, 1, bytes([30, muted]))

    def close(self) -> None:
        self._control.close()
