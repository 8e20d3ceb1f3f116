"""What an intent does to an entity, and whether that needs the user's consent. Anything not known to be
harmless does."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from heedful.config.integrations import HomeAssistantSettings
from heedful.languages.words import word_set
from heedful.replies.home_assistant.client import Entity, Reading

QUERIES = word_set(
    "HassGetState HassClimateGetTemperature HassGetWeather HassGetCurrentDate HassGetCurrentTime"
    " HassShoppingListLastItems"
)
SWITCHING = word_set("HassTurnOn HassTurnOff HassToggle HassOpenCover HassCloseCover HassSetPosition")
"""Their meaning depends on the entity: "off" unlocks a lock, and "on" opens a gate."""

# Built-in intents that can touch only these domains, by the start of their names.
_CONFINED = {
    "HassLight": ("light",),
    "HassFan": ("fan",),
    "HassClimate": ("climate",),
    "HassHumidifier": ("humidifier",),
    "HassMedia": ("media_player",),
    "HassSetVolume": ("media_player",),
    "HassVacuum": ("vacuum",),
    "HassLawnMower": ("lawn_mower",),
    "HassList": ("todo",),
    "HassShoppingList": ("todo",),
    "HassBroadcast": ("assist_satellite",),
    "HassStopMoving": ("cover", "valve"),
}
_HARMLESS_DOMAINS = word_set(
    "light switch fan media_player climate humidifier input_boolean vacuum water_heater remote"
)
_HARMLESS_COVERS = word_set("awning blind curtain damper shade shutter window")
_ENTRANCES = word_set("garage gate door")


@dataclass(frozen=True)
class Effect:
    service: str
    verb: str  # its key under [home] in the catalogue
    reaches: str = ""  # the state that proves it
    opens: bool = False
    data: Mapping[str, int] = field(default_factory=dict)


_ON_AND_OFF = {
    "lock": (Effect("lock.lock", "lock", "locked"), Effect("lock.unlock", "unlock", "unlocked", True)),
    "cover": (
        Effect("cover.open_cover", "open", "open", True),
        Effect("cover.close_cover", "close", "closed"),
    ),
    "valve": (
        Effect("valve.open_valve", "open", "open", True),
        Effect("valve.close_valve", "close", "closed"),
    ),
    "scene": (Effect("scene.turn_on", "activate"), None),
    "script": (Effect("script.turn_on", "run"), Effect("script.turn_off", "stop")),
    "button": (Effect("button.press", "press"), None),
    "input_button": (Effect("input_button.press", "press"), None),
}


def confined_to(intent: str) -> tuple[str, ...]:
    return next((domains for start, domains in _CONFINED.items() if intent.startswith(start)), ())


def effect_of(reading: Reading, entity: Entity) -> Effect | None:
    """The service that Home Assistant itself would call; None where that is not certain."""
    domain = entity.domain
    if reading.intent == "HassSetPosition" and domain in ("cover", "valve"):
        try:
            position = round(float(dict(reading.slots)["position"]))
        except (KeyError, ValueError, OverflowError):
            return None
        return Effect(
            f"{domain}.set_{domain}_position", "set_position", "", position > 0, {"position": position}
        )
    on, off = _ON_AND_OFF.get(domain) or (
        Effect(f"{domain}.turn_on", "turn_on", "on"),
        Effect(f"{domain}.turn_off", "turn_off", "off"),
    )
    return {"HassTurnOn": on, "HassOpenCover": on, "HassTurnOff": off, "HassCloseCover": off}.get(
        reading.intent
    )


def listed(name: str, patterns: Iterable[str]) -> bool:
    name = name.casefold().strip(" .!?")
    return any(name == (p := pattern.casefold().strip(" .!")) or fnmatchcase(name, p) for pattern in patterns)


def guards_the_house(entity: Entity) -> bool:
    """Its true result matters, and no setting makes opening it safe."""
    return entity.domain in ("lock", "alarm_control_panel") or (
        entity.domain == "cover" and entity.device_class in _ENTRANCES
    )


def needs_consent(effect: Effect | None, entity: Entity, settings: HomeAssistantSettings) -> bool:
    if listed(entity.id, settings.confirm):
        return True
    if effect and not effect.opens and entity.domain in ("lock", "cover", "valve"):
        return False
    if guards_the_house(entity):
        return True
    harmless = entity.domain in _HARMLESS_DOMAINS or (
        entity.domain == "cover" and entity.device_class in _HARMLESS_COVERS
    )
    return not harmless and not listed(entity.id, settings.safe)
