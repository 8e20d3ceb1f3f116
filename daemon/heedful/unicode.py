"""Text from outside, made fit to be stored, printed and sent.

JSON escapes and command lines can hold half of a surrogate pair, which no encoder takes. It is replaced
where the text comes in, so that nothing further on has to care.
"""

import json
from typing import Any


def well_formed(text: str) -> str:
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def read_json(data: str | bytes) -> Any:
    """`json.loads`, with every string well formed."""
    return json.loads(well_formed(json.dumps(json.loads(data), ensure_ascii=False)))
