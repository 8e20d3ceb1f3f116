"""ReSpeaker boards at their lowest boundaries: /proc/asound, and USB control transfers."""

import struct

import pytest
import usb.core

from heedful_hardware import cards

USB_STREAM = """SEEED ReSpeaker at usb-0000:01:00.0-1.3, full speed : USB Audio

Playback:
  Interface 1
    Format: S24_3LE
    Channels: 2

Capture:
  Interface 2
    Format: S16_LE
    Channels: {}
"""

# id, driver and name, USB id, capture channels, the PCM's id
CARDS = {
    "headphones": ("Headphones", "bcm2835_headpho - bcm2835 Headphones", "", 0, ""),
    "webcam": ("C920", "USB-Audio - HD Pro Webcam C920", "046d:082d", 2, "USB Audio"),
    "hdmi": ("vc4hdmi0", "vc4-hdmi - vc4-hdmi-0", "", 0, ""),
    "usb-loudspeaker": ("UACDemoV10", "USB-Audio - UACDemoV1.0", "1908:2070", 0, ""),
    "usb-array-v2": ("ArrayUAC10", "USB-Audio - ReSpeaker 4 Mic Array (UAC1.0)", "2886:0018", 1, "USB Audio"),
    "usb-array-v2-6ch": ("ArrayUAC10", "USB-Audio - ReSpeaker 4 Mic Array (UAC1.0)", "2886:0018", 6, "USB"),
    "xvf3800": ("Array", "USB-Audio - reSpeaker XVF3800 4-Mic Array", "2886:001a", 2, "USB Audio"),
    "lite": ("Lite", "USB-Audio - ReSpeaker Lite", "2886:0019", 2, "USB Audio"),
    "6-mic-circular": (
        "seeed8micvoicec",
        "seeed-8mic-voic - seeed-8mic-voicecard",
        "",
        0,
        "i2s-ac10x-codec0",
    ),
    "4-mic-hat": ("seeed4micvoicec", "seeed-4mic-voic - seeed-4mic-voicecard", "", 0, "i2s-ac10x-codec0"),
    "2-mic-hat-v1": (
        "seeed2micvoicec",
        "simple-card - seeed2micvoicec",
        "",
        0,
        "i2s-wm8960-hifi wm8960-hifi-0",
    ),
    "2-mic-hat-v2": ("seeed2micvoicec", "simple-card - seeed2micvoicec", "", 0, "i2s-tlv320aic3x-hifi"),
}


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    """Call it with the cards that are present, in the order of their numbers."""

    def plug_in(*names):
        proc = tmp_path / "-".join(("proc", *names))
        (proc / "asound").mkdir(parents=True, exist_ok=True)
        listing = ""
        for number, name in enumerate(names):
            card_id, title, usb_id, channels, pcm = CARDS[name]
            listing += f"{number:>2} [{card_id:<15}]: {title}\n{'':22}{title} at somewhere\n"
            folder = proc / f"asound/card{number}"
            (folder / "pcm0c/sub0").mkdir(parents=True, exist_ok=True)
            (folder / "pcm0c/info").write_text(f"card: {number}\ndevice: 0\nid: {pcm}\nname: {pcm}\n")
            if name not in ("webcam", "4-mic-hat"):
                (folder / "pcm0p").mkdir(exist_ok=True)
            if usb_id:
                (folder / "usbid").write_text(f"{usb_id}\n")
                (folder / "stream0").write_text(USB_STREAM.format(channels))
        (proc / "asound/cards").write_text(listing or "--- no soundcards ---\n")
        monkeypatch.setattr(cards, "PROC", proc)
        return proc

    return plug_in


class UsbArray:
    """Records what is written, and keeps the XVF3800's mute pin, its firmware version and a direction."""

    def __init__(self):
        self.written = []
        self.muted = False
        self.busy_answers = 0
        self.failure = None
        self.firmware = (2, 0, 10)
        self.direction = 0

    def ctrl_transfer(self, request_type, request, value, index, data, timeout):
        if self.failure:
            raise self.failure
        assert request == 0
        assert timeout <= 1000
        if request_type == 0x40:
            self.written.append((index, value, bytes(data)))
            if (index, value, data[0]) == (20, 1, 30):
                self.muted = bool(data[1])
            return len(data)
        if request_type == 0x80:
            return bytes(2)
        assert request_type == 0xC0
        if self.busy_answers:
            self.busy_answers -= 1
            return bytes([64]) + bytes(data - 1)
        if (index, value, data) == (21, 0xC0, 8):
            return struct.pack("<ii", self.direction, 0)
        if (index, value, data) == (20, 0x80 | 18, 5):
            return struct.pack("<BHH", 0, self.direction, 1)
        answers = {(20, 0x80, 6): (0, self.muted, 0, 1, 0), (48, 0x80, 4): self.firmware}
        return bytes([0, *answers[index, value, data]])

    def finalize(self):
        pass


@pytest.fixture
def usb_array(monkeypatch):
    array = UsbArray()
    monkeypatch.setattr(usb.core, "find", lambda idVendor, idProduct: array if idVendor == 0x2886 else None)
    return array
