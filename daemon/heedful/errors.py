"""Faults that the owner can mend. The command prints their message and no traceback."""


class HeedfulError(Exception):
    """The message names the cause and the fix."""

    exit_code = 1


class ConfigError(HeedfulError):
    exit_code = 78  # EX_CONFIG: the unit does not restart on it
