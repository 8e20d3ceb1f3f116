"""`open_session`, under the name by which it has been published."""

from heedful.models.runtime import open_session

__all__ = ["open_session"]
