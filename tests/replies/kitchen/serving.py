"""Servers on loopback: any that a function describes, and one that answers as Open-Meteo documents."""

import json
import threading
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

TOWNS = [
    ("Leeds", "England", "United Kingdom", "GB", 53.79648, -1.54785, 0),
    ("Paris", "Île-de-France", "France", "FR", 48.85341, 2.3488, 3600),
    ("Paris", "Texas", "United States", "US", 33.66094, -95.55551, -18000),
    ("Tokyo", "Tokyo", "Japan", "JP", 35.6895, 139.69171, 32400),
    ("Little Snoring", "England", "United Kingdom", "GB", 52.85, 0.9, 0),
]


@contextmanager
def serving(answer):
    """`answer(request)` gives a body, or a status, headers and a body. `asked` has the requests."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self)
            found = server.answer(self)
            status, headers, body = found if isinstance(found, tuple) else (200, {}, found)
            with suppress(OSError):
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                for piece in [body] if isinstance(body, bytes) else body:
                    self.wfile.write(piece)

        do_PROPFIND = do_GET

        def log_message(self, *ignored):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.asked, server.answer = f"http://127.0.0.1:{server.server_port}", [], answer
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def open_meteo(request):
    """From 11 March 2026. It rains from 15:00 to 18:00 on the 12th, and snows on the 15th."""
    query = dict(parse_qsl(urlsplit(request.path).query))
    if request.path.startswith("/v1/search?"):
        keys = ("name", "admin1", "country", "country_code", "latitude", "longitude")
        found = [
            dict(zip(keys, each, strict=False)) for each in TOWNS if each[0].lower() == query["name"].lower()
        ]
        return json.dumps({"results": found} if found else {}).encode()
    offset_s = min(TOWNS, key=lambda town: abs(town[5] - float(query["longitude"])))[6]
    days = [datetime(2026, 3, 11) + timedelta(day) for day in range(int(query["forecast_days"]))]
    hours = [day + timedelta(hours=hour) for day in days for hour in range(24)]

    def row(at, whole_day=False):
        rains, snows = at.day == 12 and (whole_day or 15 <= at.hour < 18), at.day == 15
        degrees = 12 - abs(at.hour - 14) / 2
        return {
            "time": f"{at:%Y-%m-%d}" if whole_day else f"{at:%Y-%m-%dT%H:%M}",
            "weather_code": 63 if rains else 73 if snows else 2,
            "temperature_2m": degrees, "apparent_temperature": degrees - 1,
            "temperature_2m_max": 12.0, "temperature_2m_min": 5.0, "relative_humidity_2m": 71,
            **dict.fromkeys(("precipitation", "precipitation_sum"), 2.0 * rains),
            **dict.fromkeys(("wind_speed_10m", "wind_speed_10m_max"), 16.1),
            "precipitation_probability": 80 * (rains or snows),
            "precipitation_probability_max": 80 * (rains or snows),
            "uv_index_max": None if snows else 2.4,
            "sunrise": f"{at:%Y-%m-%d}T06:30", "sunset": f"{at:%Y-%m-%d}T18:02",
        }  # fmt: skip

    answer = {"utc_offset_seconds": offset_s}
    for kind, rows in (("hourly", [*map(row, hours)]), ("daily", [row(day, True) for day in days])):
        answer[kind] = {name: [each[name] for each in rows] for name in ("time", *query[kind].split(","))}
    answer["current"] = {name: row(hours[14])[name] for name in ("time", *query["current"].split(","))}
    return json.dumps(answer).encode()
