"""Vendor control transfers to the XMOS chips. The kernel's audio driver stays attached throughout."""

import time

_WRITE, _READ = 0x40, 0xC0
_TIMEOUT_MS = 200
_ASK_AGAIN = 64
_TRIES = 20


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
        for _ in range(_TRIES):
            answer = bytes(
                self._device.ctrl_transfer(_READ, 0, 0x80 | command, resource, size + 1, _TIMEOUT_MS)
            )
            if len(answer) == size + 1 and answer[0] == 0:
                return answer[1:]
            if answer[:1] != bytes([_ASK_AGAIN]):
                break
            time.sleep(0.01)
        raise OSError(f"the array refused command {resource},{command} (it answered {answer.hex()})")

    def close(self) -> None:
        self._device.finalize()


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
