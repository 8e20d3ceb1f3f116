"""Builds the fallbacks that the owner has configured, and the actions that their plans use."""

from heedful.config.settings import Settings
from heedful.replies.fallback import Integrations


def open_integrations(settings: Settings) -> Integrations:
    return Integrations()
