"""A queue as Music Assistant's server sends it to a Home Assistant player: one stream with no ranges, which
starts from its first song whenever it is opened. The real server is on neither PyPI nor conda-forge."""

import io

import av
import numpy as np

ENCODINGS = {
    "mp3": ("mp3", "libmp3lame"),  # its default for such a player
    "flac": ("flac", "flac"),
    "aac": ("adts", "aac"),
    "wav": ("wav", "pcm_s16le"),
}
PROFILES = ("no_content_length", "chunked", "forced_content_length")
_RATE, _TITLE_EVERY = 48_000, 16_384


class _Pipe(io.RawIOBase):
    """An encoder cannot go back in it to write the length."""

    def __init__(self):
        self.data = bytearray()

    def writable(self):
        return True

    def write(self, data):
        self.data += data
        return len(data)


def flow(songs_hz, seconds, kind="mp3", profile="no_content_length", title=""):
    """A handler's `do_GET`. Each song is a tone."""
    tone = 0.2 * np.sin(2 * np.pi * np.cumsum(np.repeat(songs_hz, round(seconds * _RATE))) / _RATE)
    container, codec = ENCODINGS[kind]
    with av.open(pipe := _Pipe(), "w", container) as file:
        stream = file.add_stream(codec, _RATE, layout="stereo")
        frame = av.AudioFrame.from_ndarray(np.repeat(tone, 2)[None].astype(np.float32), "flt", "stereo")
        frame.sample_rate, frame.pts = _RATE, 0
        file.mux([*stream.encode(frame), *stream.encode(None)])

    def serve(request):
        headers = ["HTTP/1.1 200 OK", f"Content-Type: audio/{kind}", "Accept-Ranges: none"]
        headers += ["Transfer-Encoding: chunked"] * (profile == "chunked")
        headers += ["Content-Length: 1728000000"] * (profile == "forced_content_length")
        titled = bool(title) and request.headers.get("Icy-MetaData") == "1"
        headers += [f"icy-metaint: {_TITLE_EVERY}"] * titled
        request.wfile.write("\r\n".join([*headers, "", ""]).encode())
        for at in range(0, len(pipe.data), _TITLE_EVERY):
            piece = pipe.data[at : at + _TITLE_EVERY]
            if titled and len(piece) == _TITLE_EVERY:
                piece += b"\4" + f"StreamTitle='{title}';".encode().ljust(64, b"\0")
            request.wfile.write(b"%x\r\n%b\r\n" % (len(piece), piece) if profile == "chunked" else piece)
        request.wfile.write(b"0\r\n\r\n" * (profile == "chunked"))

    return serve
