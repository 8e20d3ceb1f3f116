"""The API's protobuf messages. They are made as the module loads, so a type checker cannot see them."""

from typing import Any

from aioesphomeapi import api_pb2

pb: Any = api_pb2
