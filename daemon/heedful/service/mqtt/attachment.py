"""Starts the bridge if the owner has configured one."""

import logging

from heedful.config.settings import Settings
from heedful.errors import ConfigError
from heedful.extras import require_home_extra
from heedful.media.jukebox import Jukebox
from heedful.service.handle import Attachment, Handle

log = logging.getLogger(__name__)


def attach_mqtt(handle: Handle, settings: Settings, jukebox: Jukebox | None = None) -> Attachment | None:
    if not settings.mqtt.url:
        return None
    try:
        require_home_extra("paho", "mqtt")
        from heedful.service.mqtt.bridge import Bridge

        return Bridge(handle, settings.mqtt, jukebox)
    except ConfigError as error:
        # The speaker, and its alarms, matter more than its place in the smart home.
        log.error("MQTT is off: %s", error)
        return None
