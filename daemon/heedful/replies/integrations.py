"""Builds the fallbacks that the owner has configured, and the actions that their plans use."""

from heedful.config.settings import Settings
from heedful.extras import require_home_extra
from heedful.replies.fallback import Fallback, Integrations
from heedful.replies.plan import Action


def open_integrations(settings: Settings) -> Integrations:
    """Connects to nothing, and imports only what is configured."""
    fallbacks: list[Fallback] = []
    actions: dict[str, Action] = {}
    if settings.home_assistant.url:
        require_home_extra("websockets", "home_assistant")
        from heedful.replies.home_assistant.actions import HomeActions
        from heedful.replies.home_assistant.fallback import HomeAssistant

        fallbacks.append(HomeAssistant(settings))
        actions |= HomeActions(settings).by_name()
    if not settings.llm.url:
        return Integrations(fallbacks, actions)
    from heedful.replies.llm.fallback import LanguageModel

    model = LanguageModel(settings)
    return Integrations([*fallbacks, model], actions, model.prepare)
