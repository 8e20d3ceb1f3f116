"""Libraries that only some owners install."""

from importlib.util import find_spec

from heedful.errors import ConfigError


def require_home_extra(module: str, section: str) -> None:
    if find_spec(module) is None:
        raise ConfigError(
            f"[{section}] needs the {module} library; run `pip install '.[home]'` in heedful's source folder,"
            " or remove the section"
        )
