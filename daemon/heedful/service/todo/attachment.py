"""Starts the merging if the owner has named a list."""

import logging

from heedful.config.settings import Settings
from heedful.errors import ConfigError
from heedful.extras import require_home_extra
from heedful.service.handle import Attachment
from heedful.store.store import Store

log = logging.getLogger(__name__)


def attach_todo(store: Store, settings: Settings) -> Attachment | None:
    if not settings.home_assistant.lists:
        return None
    try:
        require_home_extra("websockets", "home_assistant")
    except ConfigError as error:
        log.error("the lists are not kept in step: %s", error)
        return None
    from heedful.service.todo.sync import TodoSync

    return TodoSync(store, settings)
