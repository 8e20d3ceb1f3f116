"""Names that have moved to `judging`."""

from heedful.conversation.judging.evidence import Evidence, Ruling, Verdict
from heedful.conversation.judging.rules import judge

__all__ = ["Evidence", "Ruling", "Verdict", "judge"]
