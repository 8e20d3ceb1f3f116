"""Checks that make no sound and change nothing."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from heedful.audio.alsa.card import PyAudioCard
from heedful.audio.alsa.portaudio import user_name
from heedful.audio.samples import BLOCK_S
from heedful.config.places import SERVICE_STATE, state_directory
from heedful.config.settings import Settings, naming_language
from heedful.config.word_lists import load_lexicon
from heedful.doctor.finding import Finding
from heedful.doctor.levels import check_levels
from heedful.doctor.probe import Probe
from heedful.errors import HeedfulError
from heedful.hearing.recognisers import has_moonshine
from heedful.hearing.wake_word import load_wake_word
from heedful.models.catalogue import default_for, directory, fault
from heedful.models.fetch import essential, helpful
from heedful.models.receipt import NOT_INSTALLED
from heedful.service.client import NotRunning, call, how_to_start
from heedful.service.engines import load_engines
from heedful.service.panel import button_pin, ring_kind
from heedful.service.preflight import check_settings
from heedful.service.sound import find_board, make_card
from heedful.store.audit import is_undamaged
from heedful.store.database import FILE_NAME, Database, StoreError
from heedful.store.snapshots import snapshots
from heedful.system_clock import SystemClock
from heedful_hardware import leds
from heedful_hardware.gpio import open_pins
from heedful_hardware.usb_control import UsbControl

MONITORS = Path("/sys/class/hwmon")
_LOW_DISK_BYTES = 100_000_000
_XVF3800_FIRMWARE = (2, 0, 10)


def daemon_status() -> dict[str, Any] | None:
    try:
        status: dict[str, Any] = call("status", timeout_s=3.0)
    except NotRunning:
        return None
    return status


def check_config(settings: Settings) -> list[Finding]:
    """Needs no model: the installer asks before it has fetched any, and systemd before each reload."""
    for own in settings.each_language():
        with naming_language(settings, own):
            load_lexicon(own)
    load_wake_word(settings.wake)
    return [Finding("warning", "config", doubt) for doubt in check_settings(settings)]


def check_models(settings: Settings) -> Iterator[Finding]:
    each, whole = settings.each_language(), True
    needed = [name for own in each for name in essential(own)]
    optional = {name: without for own in each for name, without in helpful(own).items()}
    vosks = [default_for("vosk", own.language) for own in each]
    spare = [default_for("vosk", own.language) for own in each if has_moonshine(own)]  # hardly missed
    for name in dict.fromkeys(filter(None, (*needed, *optional, *vosks))):
        problem = fault(name, settings.models, thorough=True)
        if not problem:
            yield Finding("ok", "models", f"{name} is intact")
        elif name in needed or problem != NOT_INSTALLED:
            whole = False
            where = f"{name} in {directory(settings.models)}"
            yield Finding("fault", "models", f"{where}: {problem}; run `heedful models fetch {name}`")
        elif name in optional and name not in spare:
            text = f"{name} is not installed, so {optional[name]}; run `heedful models fetch {name}`"
            yield Finding("warning", "models", text)
    if whole and not daemon_status():  # a running one has shown that they load, and memory may be short
        engines = load_engines(settings)
        others = "".join(f", and {its.recogniser.name} for {code}" for code, its in engines.others.items())
        yield Finding("ok", "models", f"they load; the recogniser is {engines.recogniser.name}{others}")


def check_storage(_: Settings) -> Iterator[Finding]:
    folder = state_directory().absolute()
    existing = next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))
    if not existing.is_dir() or not os.access(existing, os.W_OK | os.X_OK):
        fix = "mend its permissions, or set HEEDFUL_STATE_DIR"
        yield Finding("fault", "storage", f"user {user_name()} cannot write in {existing}; {fix}")
    elif (free := shutil.disk_usage(existing).free) < _LOW_DISK_BYTES:
        yield Finding("warning", "storage", f"{folder} has only {free // 10**6} MB free; make some room")
    else:
        yield Finding("ok", "storage", f"{folder} is writable")
    if SERVICE_STATE.exists() and not os.access(SERVICE_STATE, os.W_OK):
        fix = f"run `sudo adduser {user_name()} heedful` and log in again"
        yield Finding("warning", "storage", f"the installed service is closed to this user; {fix}")
    if os.access(folder / FILE_NAME, os.F_OK) or snapshots(folder / FILE_NAME):
        yield _check_database(folder)
    if aside := sorted(folder.glob(f"{FILE_NAME}.damaged-*[0-9]")):
        fix = "if that happens again, replace the SD card; delete the file once you miss nothing"
        yield Finding("warning", "storage", f"a damaged database was set aside as {aside[-1]}; {fix}")


def _check_database(folder: Path) -> Finding:
    path = folder / FILE_NAME
    try:
        with closing(Database(folder)) as database:
            sound = is_undamaged(database)
    except StoreError as error:
        if not error.is_damage:
            raise
        sound = False
    spares = snapshots(path)
    newest = f"the newest snapshot is of {spares[0].name[-10:]}" if spares else "there is no snapshot yet"
    if sound:
        return Finding("ok", "storage", f"the database is sound; {newest}")
    fix = "when the speaker next starts or meets the damage, it sets the file aside and saves what it can"
    return Finding("fault", "storage", f"{path} is damaged; {fix}; {newest}")


def check_sound(settings: Settings) -> Iterator[Finding]:
    """A running daemon holds the card, so then it is asked."""
    if status := daemon_status():
        yield Finding("ok", "service", f"heedful {status['version']} is running")
        if status["muted"]:
            yield Finding("warning", "service", "the microphone is muted; `heedful mute off` undoes that")
        for port in ("web", "satellite"):
            if getattr(settings, port).listen and port not in status:
                text = f"{port}.listen is set, but that port is shut; reload heedful, and its log says why"
                yield Finding("warning", "service", text)
        if status["fault"]:
            raise HeedfulError(status["fault"])
        facts = status["card"]
    else:
        yield Finding("warning", "service", f"heedful is not running; {how_to_start()}")
        facts = _try_card(make_card(settings))
    used = ", ".join(f"{key} {facts.get(key)}" for key in ("board", "input", "output", "reference"))
    yield Finding("ok", "sound", used)
    yield from (Finding("warning", "sound", warning) for warning in facts.get("warnings", ()))
    yield from check_levels(settings.audio, str(facts.get("output", "")))
    if lost := facts["overruns"] + facts["underruns"]:
        text = f"sound was lost {lost} times since the start; if it stutters, raise audio.buffer_ms"
        yield Finding("warning", "sound", text)


def _try_card(card: PyAudioCard) -> dict[str, Any]:
    with closing(Probe(card)) as probe:
        if not probe.listen(32 * BLOCK_S).microphone.any():
            raise HeedfulError(
                "the microphone gives only zeros; check its mute switch and its level (alsamixer)"
            )
        return card.describe()


def check_panel(settings: Settings) -> Iterator[Finding]:
    """Claims no pin and lights nothing, since the daemon may be using them."""
    panel, (board, _) = settings.panel, find_board(settings.audio)
    ring = ring_kind(panel, board)
    pins = (button_pin(panel, board), panel.led_pin, board.led_power_pin if ring == "apa102" else None)
    if used := ", ".join(str(pin) for pin in pins if pin is not None):
        try:
            open_pins(panel.gpio, panel.gpio_chip)
            if panel.gpio_chip:
                os.close(os.open(panel.gpio_chip, os.O_RDWR))
            yield Finding("ok", "panel", f"GPIO can be used (pins {used})")
        except OSError as error:
            yield Finding("warning", "panel", f"GPIO: {error}; the user must be in the group gpio")
    if ring == "apa102":
        if not leds.SPI.exists():
            fix = "put dtparam=spi=on in /boot/firmware/config.txt and reboot"
            yield Finding("warning", "panel", f"the LEDs need {leds.SPI}, which is missing; {fix}")
        elif not os.access(leds.SPI, os.W_OK):
            yield Finding("warning", "panel", f"the LEDs need {leds.SPI}; add {user_name()} to the group spi")
        else:
            yield Finding("ok", "panel", "SPI can be used for the LEDs")
    elif ring != "none":
        yield _check_usb(board.usb_id, ring)


def _check_usb(usb_id: str, chip: str) -> Finding:
    try:
        with closing(UsbControl(usb_id)) as control:
            control.check_access()
            if chip == "xvf3800" and (version := tuple(control.read(48, 0, 3))) < _XVF3800_FIRMWARE:
                old, new = (".".join(map(str, parts)) for parts in (version, _XVF3800_FIRMWARE))
                return Finding(
                    "warning", "panel", f"firmware {old} can fail after a USB reset; flash {new} or later"
                )
    except OSError as error:
        fix = "install.sh adds the udev rule, and the user must be in the group plugdev"
        return Finding("warning", "panel", f"the LED ring: {error}; {fix}")
    return Finding("ok", "panel", "the LED ring can be reached")


def check_machine(_: Settings) -> Iterator[Finding]:
    clock = SystemClock()
    time = f"it is {clock.now():%H:%M %Z}"
    if clock.synchronised():
        yield Finding("ok", "machine", time)
    else:
        yield Finding(
            "warning", "machine", f"{time}, but no time server has confirmed that; see `timedatectl`"
        )
    for alarm in MONITORS.glob("*/in0_lcrit_alarm"):
        if alarm.with_name("name").read_text().strip() == "rpi_volt" and alarm.read_text().strip() == "1":
            yield Finding(
                "warning", "machine", "the supply's voltage is too low; use a stronger power supply"
            )
