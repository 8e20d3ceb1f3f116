import argparse
import base64
from dataclasses import asdict
from datetime import datetime

from heedful.cli.stored import open_store
from heedful.cli.terminal import add_json_option, show, show_listing
from heedful.config.settings import load_settings
from heedful.errors import ConfigError, HeedfulError
from heedful.extras import require_home_extra
from heedful.service.doorway import reachable_host
from heedful.service.satellite.identity import encryption_key
from heedful.service.web.address import page_url
from heedful.store.phones import VALID_S, Phones
from heedful.system_clock import SystemClock


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--list", action="store_true", help="list the paired phones")
    what.add_argument("--remove", metavar="ID", help="unpair the phone with this id")
    what.add_argument("--home-assistant", action="store_true", help="show the satellite's address and key")
    parser.add_argument("--host", default="", help="the name or address for the link (default: its own)")
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> int:
    with open_store() as store:
        if arguments.home_assistant:
            return _show_key(arguments)
        phones = Phones(store, SystemClock())
        if arguments.list:
            paired = phones.all()
            lines = (f"{p.id}  {datetime.fromtimestamp(p.paired_at):%Y-%m-%d}  {p.name}" for p in paired)
            return show_listing(arguments, [*map(asdict, paired)], lines, "No phone is paired.")
        if arguments.remove is None:
            return _offer(arguments, phones)
        if not phones.remove(arguments.remove):
            raise HeedfulError(f"no phone has the id {arguments.remove!r}; see `heedful pair --list`")
    show("That phone is no longer paired.")
    return 0


def _offer(arguments: argparse.Namespace, phones: Phones) -> int:
    web = load_settings(arguments.config).web
    if not web.listen:
        raise ConfigError('the page is off; put listen = "0.0.0.0:8480" under [web], and reload heedful')
    require_home_extra("segno", "web")
    import segno

    link = f"{page_url(web, arguments.host)}#pair={phones.offer('link')}"
    if not arguments.json:
        segno.make_qr(link).terminal(compact=True)
    lines = (
        link,
        f"Scan or open this on the phone. It works once, within {VALID_S['link'] / 60:.0f} minutes.",
    )
    return show_listing(arguments, {"link": link}, lines, "")


def _show_key(arguments: argparse.Namespace) -> int:
    settings = load_settings(arguments.config)
    if not settings.satellite.listen:
        raise ConfigError(
            'the satellite is off; put listen = "0.0.0.0:6053" under [satellite], and reload heedful'
        )
    address, key = settings.satellite.address(), base64.b64encode(encryption_key(settings)).decode()
    facts = {"host": arguments.host or reachable_host(address), "port": address.port, "key": key}
    lead = "In Home Assistant, add the ESPHome device that it has found, or add one with these:"
    return show_listing(
        arguments, facts, (lead, *(f"  {name:5} {value}" for name, value in facts.items())), ""
    )
