"""Starts the page if the owner has asked for it."""

import logging

from heedful.config.settings import Settings
from heedful.errors import ConfigError
from heedful.extras import require_home_extra
from heedful.service.commands import Commands
from heedful.service.everyday import Reconfigure
from heedful.service.handle import Attachment
from heedful.service.live import Live

log = logging.getLogger(__name__)


def attach_web(
    live: Live, commands: Commands, settings: Settings, reconfigure: Reconfigure
) -> Attachment | None:
    if not settings.web.listen:
        return None
    try:
        require_home_extra("aiohttp", "web")
        from heedful.service.web.server import WebServer

        return WebServer(live, commands, settings, reconfigure)
    except ConfigError as error:
        log.error("the page is off: %s", error)  # the speaker, and its alarms, matter more
        return None
