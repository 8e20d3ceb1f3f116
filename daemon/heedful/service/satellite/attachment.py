"""Starts the satellite if the owner has asked for it."""

import logging

from heedful.config.settings import Settings
from heedful.errors import ConfigError
from heedful.extras import require_home_extra
from heedful.service.everyday import Reconfigure
from heedful.service.handle import Attachment
from heedful.service.live import Live
from heedful.service.satellite.taps import Taps

log = logging.getLogger(__name__)


def attach_satellite(
    live: Live, taps: Taps, settings: Settings, reconfigure: Reconfigure
) -> Attachment | None:
    if not settings.satellite.listen:
        return None
    try:
        require_home_extra("aioesphomeapi", "satellite")
        from heedful.service.satellite.server import Satellite

        return Satellite(live, taps, settings, reconfigure)
    except ConfigError as error:
        log.error("the satellite is off: %s", error)  # the speaker, and its alarms, matter more
        return None
