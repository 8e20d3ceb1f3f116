"""The backup, the doctor and the timeline. Each is the command of that name in a process of its own, so
that its work cannot hold up the sound and its memory is given back."""

import asyncio
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path

from aiohttp import web

from heedful.config.places import state_directory
from heedful.errors import HeedfulError

_PATIENCE_S = 300.0
_CHUNK_BYTES = 256_000
_TOPICS = ("config", "models", "storage", "sound", "panel", "machine")
# The timeline has a script of its own. In a sandbox it has no origin, and so no use of the pairing.
_SANDBOX = "sandbox allow-scripts; frame-ancestors 'none'"


class Errands:
    def __init__(self, config: Path | None) -> None:
        self._options = ["--config", str(config)] if config else []
        self._busy = False

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/doctor", self._doctor),
            web.get("/api/backup", self._backup, allow_head=False),
            web.get("/api/explain", self._explain),
        ]

    async def _doctor(self, request: web.Request) -> web.Response:
        with self._alone():
            findings = await self._run("doctor", "--json", *(f"--only={topic}" for topic in _TOPICS))
        return web.Response(body=findings, content_type="application/json")

    async def _explain(self, request: web.Request) -> web.Response:
        with self._alone(), tempfile.TemporaryDirectory() as folder:
            page = Path(folder, "explain.html")
            await self._run("explain", "--last=20", f"--html={page}")
            headers = {"Content-Security-Policy": _SANDBOX}
            return web.Response(body=page.read_bytes(), content_type="text/html", headers=headers)

    async def _backup(self, request: web.Request) -> web.StreamResponse:
        # Not in /tmp, which may be a Pi's scarce memory.
        with self._alone(), tempfile.TemporaryDirectory(dir=state_directory(), prefix=".download-") as folder:
            archive = Path(folder, f"heedful-{date.today()}.zip")
            await self._run("backup", str(archive))
            response = web.StreamResponse(
                headers={"Content-Disposition": f'attachment; filename="{archive.name}"'}
            )
            response.content_type, response.content_length = "application/zip", archive.stat().st_size
            with archive.open("rb") as file, suppress(OSError):
                async with asyncio.timeout(_PATIENCE_S):
                    await response.prepare(request)
                    while chunk := file.read(_CHUNK_BYTES):
                        await response.write(chunk)
            return response

    @contextmanager
    def _alone(self) -> Iterator[None]:
        if self._busy:
            raise web.HTTPTooManyRequests(reason="a check or a backup is under way; try again in a moment")
        self._busy = True
        try:
            yield
        finally:
            self._busy = False

    async def _run(self, *words: str) -> bytes:
        command = ("nice", "-n10", sys.executable, "-P", "-m", "heedful", *self._options, *words)
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(*command, stdout=pipe, stderr=pipe)
        try:
            output, complaint = await asyncio.wait_for(process.communicate(), _PATIENCE_S)
        finally:
            if process.returncode is None:
                process.kill()
        if process.returncode and not output:  # the doctor exits with 1 when it has found a fault
            last_line = complaint.decode(errors="replace").strip().rpartition("\n")[2]
            raise HeedfulError(last_line.removeprefix("heedful: ") or f"`heedful {words[0]}` failed")
        return output
