"""Everything that follows the running speaker from outside its core."""

from heedful.config.settings import Settings
from heedful.media.jukebox import Jukebox
from heedful.service.handle import Attachment, Handle
from heedful.service.mqtt.attachment import attach_mqtt
from heedful.service.panel import Panel
from heedful.service.systemd import attach_systemd


def attach_all(handle: Handle, settings: Settings, jukebox: Jukebox | None = None) -> list[Attachment]:
    attachments = (
        attach_systemd(handle, settings.wake.word),
        Panel(handle, settings),
        attach_mqtt(handle, settings, jukebox),
    )
    return [attachment for attachment in attachments if attachment]
