"""Connections to the MQTT broker, for the bridge and for one-off errands."""

import secrets
import time

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from heedful.config.integrations import MqttSettings
from heedful.config.secrets import read_secret
from heedful.errors import HeedfulError
from heedful.network import Link, describe, tls_context

_PATIENCE_S = 3.0


class Unconfirmed(HeedfulError):
    """It was sent, but the broker did not say that it had it."""


def make_client(settings: MqttSettings, client_id: str) -> Client:
    """Raises `ConfigError` for an unusable password or certificate file."""
    client = Client(CallbackAPIVersion.VERSION2, client_id)
    if settings.username:
        client.username_pw_set(settings.username, read_secret("mqtt.password_file", settings.password_file))
    if settings.address().secure:
        client.tls_set_context(tls_context(settings.ca_file))
    return client


def widest_group(settings: MqttSettings) -> str:
    """One group only, or a speaker that is in two would say it twice."""
    return "all" if "all" in settings.groups or not settings.groups else settings.groups[0]


def announce(settings: MqttSettings, group: str, text: str) -> None:
    """Has every speaker of the group say it. Nothing is kept to be sent later."""
    address, client = settings.address(), make_client(settings, f"heedful-{secrets.token_hex(6)}")
    client.connect_timeout = _PATIENCE_S
    try:
        with Link(_PATIENCE_S) as link:  # the library has no deadline for finding the host
            link.connect(address, settings.ca_file)
        client.connect(address.host, address.port, keepalive=round(_PATIENCE_S))
    except OSError as error:
        raise HeedfulError(f"cannot reach the MQTT broker at {address}: {describe(error)}") from error
    deadline, message = time.monotonic() + _PATIENCE_S, None
    try:
        while time.monotonic() < deadline and not client.loop(0.1):
            if message and message.is_published():
                return
            if not message and client.is_connected():
                message = client.publish(f"heedful/{group}/say", text, qos=1)
    finally:
        client.disconnect()
    if message:
        raise Unconfirmed(f"the MQTT broker at {address} did not confirm the announcement")
    raise HeedfulError(f"the MQTT broker at {address} did not let it in; see `heedful connections`")
