"""Files and web addresses into stereo sound. PyAV takes 20 MB, so it is imported when something plays."""

import io
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin

import numpy as np

from heedful.config.media import is_web_address
from heedful.media import playlists
from heedful.media.track import Sound, Unplayable, Unreachable
from heedful.media.web import Download, opening_of

if TYPE_CHECKING:
    from av import AudioFrame
    from av.container import InputContainer

_FORMATS = "mp3,aac,mov,flac,ogg,wav,aiff,matroska,mpegts"  # none of which names other files
_FRAMES = 8192
_MAX_BAD_PACKETS = 50  # in a row
_MAX_NESTING = 3
_MAX_MIRRORS = 4
_RUN_UP_S = 0.2  # a frame of MP3 or AAC needs the ones before it


@dataclass(frozen=True)
class Listener:
    """Whoever wants the sound, and what is learnt about it."""

    wanted: Callable[[], bool] = lambda: True
    on_title: Callable[[str], None] = lambda title: None
    on_length: Callable[[float], None] = lambda seconds: None


_NOBODY = Listener()


def decode_file(path: str, start_s: float = 0.0, listener: Listener = _NOBODY) -> Sound:
    # Opened here, since FFmpeg would take a colon in the name for a protocol.
    try:
        with Path(path).open("rb", buffering=0) as file:
            yield from _decode(file, start_s, listener)
    except OSError as error:
        raise Unplayable(error.strerror or "it cannot be read") from error


def decode(
    address: str,
    start_s: float = 0.0,
    ca_file: Path | None = None,
    listener: Listener = _NOBODY,
    nesting: int = 0,
) -> Sound:
    """A sound file, an Icecast or HLS stream, or a playlist of mirrors of one, on the web."""
    with ExitStack() as stack:
        download = stack.enter_context(Download(address, ca_file, listener.on_title, listener.wanted))
        file = io.BufferedReader(download)
        try:
            if not playlists.looks_like_one(file.peek(64)[:64]):
                yield from _decode(file, start_s, listener)
            elif playlists.is_hls(data := opening_of(file.read1, playlists.MAX_BYTES)):
                yield from _decode_hls(data, download.name, start_s, ca_file, listener)
            else:
                download.close()
                mirrors = [urljoin(download.name, entry) for entry in playlists.entries(data)[:_MAX_MIRRORS]]
                yield from _decode_any(mirrors, start_s, ca_file, listener, nesting + 1)
        except (Unplayable, ValueError) as error:
            known = error if isinstance(error, Unplayable) else Unplayable("the playlist is not valid")
            raise download.failure or known from None
        if download.failure:
            raise download.failure


def _decode_any(
    mirrors: list[str], start_s: float, ca_file: Path | None, listener: Listener, nesting: int
) -> Sound:
    failure = Unplayable("the playlist names no stream on the web")
    for mirror in filter(is_web_address, mirrors if nesting <= _MAX_NESTING else ()):
        try:
            yield from decode(mirror, start_s, ca_file, listener, nesting)
            return
        except Unplayable as error:
            failure = error
    raise failure


class _Fetched(io.BytesIO):
    name = ""


def _decode_hls(data: bytes, address: str, start_s: float, ca_file: Path | None, listener: Listener) -> Sound:
    failures: list[Unplayable] = []

    def open_part(url: str, flags: int, options: dict[str, str]) -> io.IOBase:
        try:
            if listener.wanted() and len(failures) < _MAX_MIRRORS:
                part = Download(url, ca_file, wanted=listener.wanted)
                failures.clear()
                return part
        except Unplayable as error:
            failures.append(error)
        return io.BytesIO()

    file = _Fetched(data)
    file.name = address
    try:
        yield from _decode(file, start_s, listener, open_part)
    except Unplayable as error:
        raise (failures[-1] if failures else error) from None
    if failures:
        raise Unreachable(str(failures[-1]))


def _decode(file: Any, start_s: float, listener: Listener, open_part: Any = None) -> Sound:
    import av

    options = {"protocol_whitelist": "none", "format_whitelist": _FORMATS, "probesize": "65536"}
    if open_part:
        options |= {"format_whitelist": f"hls,{_FORMATS}", "http_persistent": "0", "extension_picky": "0"}
    try:
        with av.open(
            file,
            "r",
            format="hls" if open_part else None,
            container_options=options,
            io_open=open_part,
            metadata_errors="replace",
        ) as container:
            if not container.streams.audio:
                raise Unplayable("it holds no sound")
            if container.duration:
                listener.on_length(container.duration / av.time_base)
            yield from _as_stereo(_frames(container, start_s, file.seekable()))
    except (av.FFmpegError, ValueError) as error:
        raise Unplayable("it is damaged, or in a format that cannot be played") from error


def _frames(container: "InputContainer", start_s: float, seekable: bool) -> Iterator["AudioFrame"]:
    import av

    stream = container.streams.audio[0]
    for other in container.streams:
        if other.index != stream.index:  # or HLS would fetch every bit rate
            other.discard = av.stream.Discard.all
    origin = container.start_time or 0
    if seekable and start_s > _RUN_UP_S:
        container.seek(origin + round((start_s - _RUN_UP_S) * av.time_base))
    bad, any_good = 0, False
    for packet in container.demux(stream):
        try:
            frames = stream.decode(packet)
        except av.FFmpegError:
            if (bad := bad + 1) > _MAX_BAD_PACKETS:
                raise
            continue
        for frame in frames:
            bad, any_good = 0, True
            if not start_s or frame.time is None or frame.time - origin / av.time_base >= start_s:
                start_s = 0
                yield frame
    if not (any_good or start_s):
        raise Unplayable("it holds no sound")


def _as_stereo(frames: Iterator["AudioFrame"]) -> Sound:
    import av

    def converted(frame: "AudioFrame | None") -> Sound:
        for each in converter.resample(frame) if converter else ():
            rows = np.asarray(each.to_ndarray(), np.float32).reshape(each.samples, -1)
            yield np.nan_to_num(rows).clip(-2, 2).repeat(2 // rows.shape[1], axis=1), each.sample_rate

    converter, shape = None, None
    for frame in frames:
        if shape != (shape := (frame.format.name, frame.layout.name, frame.sample_rate)):
            yield from converted(None)  # a station may change its format from one song to the next
            layout = "mono" if frame.layout.nb_channels == 1 else "stereo"  # FFmpeg would spread it 3 dB down
            converter = av.AudioResampler("flt", layout, frame.sample_rate, _FRAMES)
        frame.pts = None
        yield from converted(frame)
    yield from converted(None)
