"""Small loopback servers that misbehave on cue."""

import json
import select
import socket
import ssl
import subprocess
import threading
from contextlib import contextmanager, suppress

PATIENCE_S = 60.0


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def closed_port():
    """A port that is ours and refuses every connection."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


def self_signed(folder, names="IP:127.0.0.1"):
    """A certificate file, its key file, and a server context with both."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    subprocess.run(
        [
            *("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"),
            *("-subj", "/CN=test", "-addext", f"subjectAltName={names}", "-keyout", key, "-out", certificate),
        ],
        check=True,
        capture_output=True,
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return certificate, key, context


class TcpServer:
    """Calls `serve(connection)` on a thread for each connection."""

    def __init__(self, serve=None, tls=None):
        self.serve = serve or self.serve
        self.connections = 0
        self._ended = []
        self.hung_up = threading.Event()
        self._tls = tls
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    @property
    def open(self):
        return self.connections - len(self._ended)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def serve(self, connection):
        """Say nothing until the client hangs up."""
        with suppress(OSError):
            while connection.recv(65_536):
                pass
        self.hung_up.set()

    def _accept(self):
        with suppress(OSError):
            while True:
                connection = self._listener.accept()[0]
                self.connections += 1
                threading.Thread(target=self._run, args=(connection,), daemon=True).start()

    def _run(self, connection):
        with suppress(OSError), connection:
            if self._tls:
                connection = self._tls.wrap_socket(connection, server_side=True)
            with connection:
                self.serve(connection)
        self._ended.append(connection)


def read_request(connection):
    """An HTTP request's head and body."""
    with connection.makefile("rb") as stream:
        head = b"".join(iter(lambda: stream.readline().replace(b"\r\n", b"\n").lstrip(b"\n"), b"")).decode()
        length = next(line for line in head.lower().splitlines() if line.startswith("content-length"))
        return head, stream.read(int(length.split(":")[1]))


STREAMING = b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n"
STALL = object()


def event(finish_reason=None, **delta):
    return (
        b"data: %s\n\n" % json.dumps({"choices": [{"delta": delta, "finish_reason": finish_reason}]}).encode()
    )


def says(*tokens, finish_reason="stop"):
    return [STREAMING, *(event(content=token) for token in tokens), event(finish_reason), b"data: [DONE]\n\n"]


def calls(*named_arguments, finish_reason="tool_calls"):
    fragments = [
        fragment
        for index, (name, arguments) in enumerate(named_arguments)
        for fragment in (
            {"index": index, "id": f"call{index}", "function": {"name": name}},
            *({"index": index, "function": {"arguments": piece}} for piece in (arguments[:3], arguments[3:])),
        )
    ]
    return [STREAMING, *(event(tool_calls=[fragment]) for fragment in fragments), event(finish_reason)]


def refuses(status, message):
    body = json.dumps({"error": {"message": message}}).encode()
    return [b"HTTP/1.1 %d No\r\nContent-Length: %d\r\n\r\n%s" % (status, len(body), body)]


class ChatServer(TcpServer):
    """Answers each request with the next script, and the last one from then on."""

    def __init__(self, *scripts, tls=None):
        super().__init__(tls=tls)
        self.scripts = list(scripts)
        self.heads, self.requests = [], []
        self.url = f"http{'s' * bool(tls)}://127.0.0.1:{self.port}/v1"

    def serve(self, connection):
        head, body = read_request(connection)
        self.heads.append(head)
        self.requests.append(json.loads(body))
        try:
            for piece in self.scripts.pop(0) if len(self.scripts) > 1 else self.scripts[0]:
                super().serve(connection) if piece is STALL else connection.sendall(piece)
        except ConnectionError:  # the client left before the script reached its stall
            self.hung_up.set()


class Tap(TcpServer):
    """Passes bytes to a real chat server and back unchanged, keeping each request's body."""

    def __init__(self, port):
        super().__init__()
        self._upstream_port = port
        self.requests = []
        self.url = f"http://127.0.0.1:{self.port}/v1"

    def serve(self, connection):
        head, body = read_request(connection)
        self.requests.append(json.loads(body))
        with socket.create_connection(("127.0.0.1", self._upstream_port)) as upstream:
            upstream.sendall(head.replace("\n", "\r\n").encode() + b"\r\n" + body)
            while connection not in select.select([connection, upstream], [], [])[0]:
                if not (data := upstream.recv(65_536)):
                    break
                connection.sendall(data)
