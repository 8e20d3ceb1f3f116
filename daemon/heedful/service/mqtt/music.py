"""The player's topics."""

import json
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from heedful.media.jukebox import ACTIONS, Playing

COMMANDS = tuple(f"media/{action}" for action in ACTIONS)
_MAX_STATE_CHARS = 255


def states(playing: Playing) -> dict[str, str]:
    names = filter(None, (playing.title, playing.artist or playing.album))
    return {
        "media": json.dumps(asdict(playing)),
        "media/title": " - ".join(names)[:_MAX_STATE_CHARS] or playing.state,
        "media/level": str(playing.volume),
    }


def entities(entity: Callable[..., dict[str, Any]], attributes_topic: str) -> dict[str, dict[str, Any]]:
    """Home Assistant has no media player over MQTT, so these are its parts."""
    buttons = {"play": "play", "pause": "pause", "next": "skip-next", "back": "skip-previous"}
    return {
        "playing": entity(
            "sensor", "Playing", "music", "media/title", json_attributes_topic=attributes_topic
        ),
        "music_volume": entity(
            "number", "Music volume", "music", "media/level", "media/volume", min=0, max=100
        ),
        **{
            f"music_{action}": entity(
                "button", action.title(), icon, command=f"media/{action}", payload_press=""
            )
            for action, icon in buttons.items()
        },
    }
