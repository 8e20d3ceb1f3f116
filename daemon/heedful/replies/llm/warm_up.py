"""Has the server read the instructions and tools before anyone is waiting for it."""

import logging
import threading
from collections import deque
from collections.abc import Mapping
from typing import Any

from heedful.network import Link
from heedful.replies.llm.client import ChatClient, ChatFailed

log = logging.getLogger(__name__)

_PATIENCE_S = 600.0
_RETRY_S = 3.0


class WarmUp:
    def __init__(self, client: ChatClient) -> None:
        self._client = client
        self._link = Link(_PATIENCE_S)
        self._stopped = threading.Event()

    def start(self, fields: Mapping[str, Any]) -> None:
        self._link.allow(_PATIENCE_S)
        request = {**fields, "max_tokens": 1}
        threading.Thread(target=self._run, args=(request,), name="llm warm-up", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()
        self._link.abort()

    def _run(self, request: Mapping[str, Any]) -> None:
        # At boot the server may well start after the speaker.
        for _ in range(int(_PATIENCE_S / _RETRY_S)):
            try:
                deque(self._client.stream(self._link, request), maxlen=0)
            except ChatFailed as failure:
                if failure.trouble not in ("down", "loading") or self._stopped.wait(_RETRY_S):
                    return
            else:
                log.info("the language model is warmed up")
                return
