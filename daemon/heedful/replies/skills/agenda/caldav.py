"""As much of CalDAV as it takes to read: find an account's calendars, and query them."""

from collections.abc import Mapping
from datetime import date
from urllib.parse import urljoin
from xml.etree import ElementTree

from heedful.config.calendars import Calendar
from heedful.fetching import FetchFailed, fetch, server_of
from heedful.network import Link

_NAMES = {"d": "DAV:", "c": "urn:ietf:params:xml:ns:caldav"}
_DECLARED = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in _NAMES.items())
_PROPERTIES = (
    f"<d:propfind {_DECLARED}><d:prop><d:resourcetype/><d:current-user-principal/><c:calendar-home-set/>"
    "</d:prop></d:propfind>"
)
_QUERY = (
    f"<c:calendar-query {_DECLARED}><d:prop><c:calendar-data/></d:prop><c:filter>"
    '<c:comp-filter name="VCALENDAR"><c:comp-filter name="VEVENT">'
    '<c:time-range start="{:%Y%m%d}T000000Z" end="{:%Y%m%d}T000000Z"/>'
    "</c:comp-filter></c:comp-filter></c:filter></c:calendar-query>"
)
_IS_A_CALENDAR = ".//d:resourcetype/c:calendar"
_MAX_CALENDARS = 20


class Account:
    def __init__(self, calendar: Calendar, link: Link, login: Mapping[str, str], limit: int) -> None:
        self._calendar, self._link, self._login, self._limit = calendar, link, login, limit

    def events(self, first: date, last: date) -> list[str]:
        """An iCalendar text for each calendar."""
        answers = (self._ask("REPORT", url, 1, _QUERY.format(first, last))[1] for url in self._calendars())
        return [
            "\n".join(data.text or "" for data in answer.iterfind(".//c:calendar-data", _NAMES))
            for answer in answers
        ]

    def _calendars(self) -> list[str]:
        try:
            url, found = self._ask("PROPFIND", self._calendar.address, 0)
        except FetchFailed as error:
            if error.status not in (404, 405) or self._calendar.address.rstrip("/").count("/") > 2:
                raise
            url, found = self._ask("PROPFIND", urljoin(self._calendar.address, "/.well-known/caldav"), 0)
        if found.find(_IS_A_CALENDAR, _NAMES) is not None:
            return [url]
        home = ".//c:calendar-home-set/d:href"
        principal = found.findtext(".//d:current-user-principal/d:href", "", _NAMES)
        if principal and not found.findtext(home, "", _NAMES):
            url, found = self._ask("PROPFIND", self._follow(url, principal), 0)
        url, found = self._ask("PROPFIND", self._follow(url, found.findtext(home, "", _NAMES)), 1)
        urls = [
            self._follow(url, each.findtext("d:href", "", _NAMES))
            for each in found.iterfind("d:response", _NAMES)
            if each.find(_IS_A_CALENDAR, _NAMES) is not None
        ]
        if not 0 < len(urls) <= _MAX_CALENDARS:
            raise FetchFailed(f"the account has {len(urls)} calendars; it needs 1 to {_MAX_CALENDARS}")
        return urls

    def _follow(self, url: str, link: str) -> str:
        """Large providers keep an account on a host of its own. Only TLS vouches for being sent there."""
        try:
            here, there = server_of(self._calendar.address), server_of(url := urljoin(url, link.strip()))
        except ValueError:
            raise FetchFailed("its answer makes no sense") from None
        if there != here and not (there.secure and (here.secure or here.host == there.host)):
            raise FetchFailed("it points to another server, with no TLS")
        return url

    def _ask(
        self, method: str, url: str, depth: int, body: str = _PROPERTIES
    ) -> tuple[str, ElementTree.Element]:
        headers = {**self._login, "Depth": str(depth), "Content-Type": "application/xml; charset=utf-8"}
        page = fetch(self._link, url, self._limit, self._calendar.ca_file, method, body, headers)
        self._limit -= len(page.body)
        try:
            answer = ElementTree.fromstring(page.body)
        except (ElementTree.ParseError, ValueError, LookupError):
            answer = None
        if answer is None or answer.tag != "{DAV:}multistatus":
            raise FetchFailed("it is no CalDAV server")
        return page.url, answer
