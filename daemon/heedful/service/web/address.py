"""Where the page is found, and which names it answers to."""

import ipaddress
import socket
from contextlib import suppress

from heedful.config.reach import WebSettings
from heedful.network import Address
from heedful.service.doorway import reachable_host


def page_url(settings: WebSettings, host: str = "") -> str:
    address = settings.address()
    host = host or next(iter(settings.names), reachable_host(address))
    return f"{'https' if settings.certificate_file else 'http'}://{Address(host, address.port, False)}/"


def answers_to(settings: WebSettings, host: str) -> bool:
    """Any other name may be a site's own, pointed at the speaker to get round the browser's rules."""
    with suppress(ValueError):
        return bool(ipaddress.ip_address(host))
    own = socket.gethostname()
    short = own.partition(".")[0]
    names = ("localhost", own, short, f"{short}.local", settings.address().host, *settings.names)
    return host.lower().rstrip(".") in (name.lower().rstrip(".") for name in names)
