"""`heedful run`: builds the speaker, watches over it, and rebuilds it when the configuration is reloaded."""

import gc
import logging
import queue
import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from heedful import __version__
from heedful.config.places import socket_path, spare_socket_path, state_directory
from heedful.config.settings import Settings, config_path, load_settings, propose_settings
from heedful.conversation.notes import Note
from heedful.errors import HeedfulError
from heedful.media.jukebox import Jukebox
from heedful.network import tls_context
from heedful.replies.responder import open_responder
from heedful.service.attachments import attach_all
from heedful.service.backlog import Backlog
from heedful.service.commands import Commands
from heedful.service.control import ControlServer
from heedful.service.diary import Diary
from heedful.service.engines import Engines, load_engines, reload_engines
from heedful.service.everyday import Change, Reconfigure
from heedful.service.live import Live
from heedful.service.preflight import check_settings
from heedful.service.satellite.attachment import attach_satellite
from heedful.service.satellite.taps import Taps
from heedful.service.servers import server_states
from heedful.service.sound import make_card
from heedful.service.todo.attachment import attach_todo
from heedful.service.web.address import page_url
from heedful.service.web.attachment import attach_web
from heedful.store.folder_lock import folder_lock
from heedful.system_clock import SystemClock

log = logging.getLogger(__name__)

STALLED_S = 60.0  # systemd's watchdog is quicker; this is for running without it


def run(config: Path | None) -> None:
    with folder_lock(state_directory(), "heedful is running already; see `heedful status`"):
        signals: queue.SimpleQueue[int | Change] = queue.SimpleQueue()
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, lambda received, frame: signals.put(received))
        settings, backlog = _read(config), Backlog(state_directory())
        loaded: tuple[Settings, Engines] | None = settings, load_engines(settings)
        while loaded:
            with _serving(*loaded, config, backlog, signals.put) as (live, tend):
                loaded = _watch(live, tend, signals, config, *loaded)
    log.info("stopped")


def _read(config: Path | None) -> Settings:
    settings = load_settings(config)
    for doubt in check_settings(settings):
        log.warning("%s", doubt)
    return settings


@contextmanager
def _serving(
    settings: Settings, engines: Engines, config: Path | None, backlog: Backlog, reconfigure: Reconfigure
) -> Iterator[tuple[Live, Callable[[], None]]]:
    """Gives the running speaker, and the chores to be done for it each second."""
    described = {
        "config": str(config_path(config) or "defaults"),
        "recogniser": engines.recogniser.name,
        "wake_word": settings.wake.word,
        **({"other_wake_words": ", ".join(others)} if (others := settings.wake.words[1:]) else {}),
        **({"languages": _languages(settings, engines)} if engines.others else {}),
        "wake_engine": engines.wake_word.name,
        "barge_in": settings.conversation.barge_in,
    }
    log.info(
        "heedful %s: %s",
        __version__,
        ", ".join(f"{key.replace('_', ' ')} {v}" for key, v in described.items()),
    )
    card = make_card(settings)
    jukebox = Jukebox(settings, state_directory())
    responder = open_responder(settings, state_directory(), SystemClock(), jukebox=jukebox)
    taps = Taps()
    if settings.satellite.listen:
        engines, responder = taps.on_engines(engines), taps.on_responder(responder)
    live = Live(settings, engines, card, responder, jukebox)
    diary = Diary()
    live.subscribe(diary.add)
    live.subscribe(_log_readiness(settings.wake.word))
    with ExitStack() as stack:
        stack.callback(jukebox.close)
        attachments = attach_all(live, settings, jukebox)
        for attachment in attachments:
            stack.callback(attachment.close)
        stack.callback(live.close)
        stack.callback(backlog.take_back, live)
        commands = Commands(
            live,
            diary,
            lambda: {**described, "card": card.describe()},
            lambda: server_states(settings, attachments),
            config,
        )
        page = attach_web(live, commands, settings, reconfigure)
        satellite = attach_satellite(live, taps, settings, reconfigure)
        for visitor in filter(None, (page, satellite, attach_todo(live.store, settings))):
            stack.callback(visitor.close)  # before `live`, whose store they use
        if page:
            described["web"] = page_url(settings.web)
        if satellite:
            described["satellite"] = str(settings.satellite.address())
        control = ControlServer(socket_path(), commands.answer, spare_socket_path())
        stack.callback(control.close)

        def tend() -> None:
            control.mend()
            backlog.tend(live)

        # What is loaded by now stays for good; a full collection over it would hold up the audio threads.
        gc.collect()
        gc.freeze()
        stack.callback(gc.unfreeze)
        live.start()
        yield live, tend


def _languages(settings: Settings, engines: Engines) -> str:
    return "; ".join(
        f'{code} after "{word}" ({engines.of(code).recogniser.name})'
        for word in settings.wake.words
        for code in [settings.language_of(word)]
    )


def _log_readiness(wake_word: str) -> Callable[[Note], None]:
    hearing = False

    def listen(note: Note) -> None:
        nonlocal hearing
        if note.type == "status" and hearing != (hearing := note.fields["fault"] is None) and hearing:
            log.info('ready: say "%s"', wake_word)

    return listen


def _watch(
    live: Live,
    tend: Callable[[], None],
    signals: "queue.SimpleQueue[int | Change]",
    config: Path | None,
    settings: Settings,
    engines: Engines,
) -> tuple[Settings, Engines] | None:
    """Waits until it is time to stop, or to start again with what it returns."""
    while True:
        try:
            asked = signals.get(timeout=1.0)
        except queue.Empty:
            if live.crashed() or live.stalled_s() > STALLED_S:
                raise HeedfulError(
                    "the audio or the conversation has stopped making progress; exiting"
                ) from None
            tend()
            continue
        if asked in (signal.SIGTERM, signal.SIGINT):
            return None
        change = asked if isinstance(asked, Change) else None
        try:
            tls_context.cache_clear()  # a certificate file may have been renewed
            loaded = _load_anew(config, change, settings, engines)
        except HeedfulError as error:
            log.error("keeping the old configuration: %s", error)
            if change:
                change.done.set_exception(error)
            continue
        if change:
            change.done.set_result(None)
        log.info("reloading the configuration")
        for listener in live.speaker.listeners:
            listener(Note(live.speaker.state.t, "reloading"))
        return loaded


def _load_anew(
    config: Path | None, change: Change | None, settings: Settings, engines: Engines
) -> tuple[Settings, Engines]:
    """A change is saved only once its models have loaded, so it cannot keep the speaker from starting."""
    if change is None:
        fresh = _read(config)
        return fresh, reload_engines(engines, settings, fresh)
    fresh, save = propose_settings(config, change.values)
    check_settings(fresh)
    engines = reload_engines(engines, settings, fresh)
    save()
    return fresh, engines
