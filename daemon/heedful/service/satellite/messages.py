"""The API's protobuf messages. They are made as the module loads, so a type checker cannot see them."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from typing import Any

_PACKAGE = "aioesphomeapi"
_ALIAS = f"{__name__}_of_{_PACKAGE}"


def _without_its_package(name: str) -> Any:
    """Importing the package would load its whole client too, which takes 5 MB and is of no use here."""
    if not (package := find_spec(_PACKAGE)):
        raise ModuleNotFoundError(_PACKAGE)
    alias = ModuleSpec(_ALIAS, None, is_package=True)
    alias.submodule_search_locations = package.submodule_search_locations
    sys.modules.setdefault(_ALIAS, module_from_spec(alias))
    return import_module(f"{_ALIAS}.{name}")


pb = _without_its_package("api_pb2")
_ID = _without_its_package("api_options_pb2").id
BY_ID = {
    number: getattr(pb, name)
    for name, message in pb.DESCRIPTOR.message_types_by_name.items()
    if (number := message.GetOptions().Extensions[_ID])
}
