"""Has the server load its model and read a prompt while nobody is waiting for it.

Ollama gives up loading when the client that asked hangs up, so this request outlasts the user's questions.
"""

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
        self._thread: threading.Thread | None = None

    def start(self, fields: Mapping[str, Any]) -> None:
        """Does nothing while an earlier one is under way."""
        if self._thread and self._thread.is_alive():
            return
        self._link.allow(_PATIENCE_S)
        request = {**fields, "max_tokens": 1}
        self._thread = threading.Thread(target=self._run, args=(request,), name="llm warm-up", daemon=True)
        self._thread.start()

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
