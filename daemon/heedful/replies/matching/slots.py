"""These names have moved to `heedful.languages`, and stay importable from here."""

from heedful.languages.en.slots import SLOT_TYPES, one_of
from heedful.languages.values import AMENDMENT, SlotType

__all__ = ["AMENDMENT", "SLOT_TYPES", "SlotType", "one_of"]
