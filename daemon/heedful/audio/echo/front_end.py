"""From a captured block to the signals that hearing needs."""

from heedful.audio.card import Captured, Reference
from heedful.audio.echo.cleaned import Cleaned
from heedful.audio.echo.subtraction import Subtraction
from heedful.audio.echo.suppressor import load_suppressor
from heedful.config.echo import EchoSettings


class FrontEnd:
    def __init__(self, settings: EchoSettings) -> None:
        self._subtraction = Subtraction(settings)
        self._suppressor = load_suppressor()

    def process(self, captured: Captured, reference: Reference) -> Cleaned:
        microphone, cancelled = self._subtraction.process(captured, reference)
        if cancelled is None:
            return Cleaned(microphone, self._suppressor.rest(microphone), None)
        return Cleaned(*self._suppressor.clean(cancelled))
