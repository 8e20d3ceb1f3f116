"""Reads one calendar from its file or its server."""

import base64
import hashlib
import json
import re
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from heedful.config.calendars import Calendar
from heedful.config.secrets import read_secret
from heedful.errors import ConfigError
from heedful.network import Link
from heedful.replies.quoting import sayable

MAX_BYTES = 20_000_000
MAX_EVENTS = 20_000
_MAX_TITLE_CHARS = 120
_EXPANDING_S = 12.0


class Unreadable(Exception):
    """The message is for the log and `heedful doctor`."""


def window(today: date) -> tuple[date, date]:
    """From last month to over a year ahead. It moves once a month, so what has been worked out lasts."""
    first = (today.replace(day=1) - timedelta(1)).replace(day=1)
    return first, today.replace(day=1) + timedelta(400)


def files_of(calendar: Calendar) -> list[Path]:
    if calendar.file and calendar.file.is_dir():
        return sorted(path for path in calendar.file.rglob("*") if path.suffix.lower() == ".ics")
    return [calendar.file] if calendar.file else []


def read(calendar: Calendar, today: date, known: dict[str, Any] | None = None) -> dict[str, Any]:
    """Its `events`, how many were `bad`, and a `digest`. Gives `known` back if nothing has changed."""
    first, last = window(today)
    texts = _from_files(calendar) if calendar.file else _from_server(calendar, first, last)
    # Some servers stamp every event with the time of the download.
    texts = [re.sub(r"(?mi)^DTSTAMP.*\n", "", text) for text in texts]
    job = json.dumps({"texts": texts, "first": str(first), "last": str(last)}).encode()
    digest = hashlib.sha256(job).hexdigest()
    if known and known["digest"] == digest:
        return known
    command = [sys.executable, "-P", str(Path(__file__).with_name("expanding.py"))]
    try:
        done = subprocess.run(command, input=job, capture_output=True, timeout=_EXPANDING_S, check=True)
    except subprocess.TimeoutExpired:
        raise Unreadable(f"its repeats take over {_EXPANDING_S:g} s to work out") from None
    except (subprocess.CalledProcessError, OSError):
        raise Unreadable("its events could not be worked out") from None
    found = json.loads(done.stdout)
    if len(found["events"]) > MAX_EVENTS:
        raise Unreadable(f"it has more than the limit of {MAX_EVENTS:,} events in 14 months")
    events = [[*row[:2], *(sayable(text, _MAX_TITLE_CHARS) for text in row[2:])] for row in found["events"]]
    return {"events": events, "bad": found["bad"], "digest": digest}


def _from_files(calendar: Calendar) -> list[str]:
    texts, room, problems = [], MAX_BYTES, []
    for path in files_of(calendar):
        try:
            with path.open("rb") as file:
                data = file.read(room + 1)
            if (room := room - len(data)) < 0:
                raise Unreadable(f"larger than the limit of {MAX_BYTES:,} bytes")
            texts.append(_as_calendar(data))
        except (OSError, Unreadable) as error:
            problems.append(f"{path}: {getattr(error, 'strerror', error)}")
    if problems:
        raise Unreadable("; ".join(problems[:3]))
    return texts


def _from_server(calendar: Calendar, first: date, last: date) -> list[str]:
    from heedful.fetching import FetchFailed, fetch

    try:
        login = {}
        if calendar.username:
            password = read_secret("calendars.password_file", calendar.password_file) or ""
            login["Authorization"] = (
                "Basic " + base64.b64encode(f"{calendar.username}:{password}".encode()).decode()
            )
        with Link(calendar.timeout_s) as link:
            if calendar.url:
                page = fetch(link, calendar.address, MAX_BYTES, calendar.ca_file, headers=login)
                return [_as_calendar(page.body)]
            from heedful.replies.skills.agenda.caldav import Account

            return [
                _unfolded(text.encode())
                for text in Account(calendar, link, login, MAX_BYTES).events(first, last)
            ]
    except (FetchFailed, ConfigError) as error:
        refused = getattr(error, "status", 0) in (401, 403)
        raise Unreadable("it refused the username or password" if refused else str(error)) from None


def _as_calendar(data: bytes) -> str:
    if not (encoding := json.detect_encoding(data)).startswith("utf-8"):
        data = data.decode(encoding, "replace").encode()
    text = _unfolded(data)
    if not re.match(r"(?is)\s*BEGIN:VCALENDAR\n", text):
        raise Unreadable("not in iCalendar format")
    if not re.search(r"(?mi)^END:VCALENDAR$", text[-1000:]):
        raise Unreadable("it breaks off before END:VCALENDAR")
    return text


def _unfolded(data: bytes) -> str:
    """A long line may be folded in the middle of a character, so this comes before decoding."""
    data = re.sub(rb"\n[ \t]", b"", re.sub(rb"\r+\n?", b"\n", data))
    return "\n".join(line.rstrip() for line in data.decode("utf-8-sig", "replace").split("\n"))
