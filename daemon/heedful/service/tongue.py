"""All that the speaker has one of for each language of the house."""

from collections.abc import Callable

from heedful.conversation.exchange import Strain
from heedful.conversation.listening import name_is_last
from heedful.conversation.policy import Policy
from heedful.conversation.state import State
from heedful.hearing.tape import Tape
from heedful.hearing.transcriber import Transcriber
from heedful.hearing.voices import Voices
from heedful.replies.contract import Responder
from heedful.service import jobs
from heedful.service.engines import Engines


class Tongue:
    def __init__(
        self,
        policy: Policy,
        engines: Engines,
        responder: Responder,
        runner: jobs.Runner,
        tape: Tape,
        voices: Voices,
        state: Callable[[], State],
    ) -> None:
        self.language, self.voice, self.responder = policy.language, engines.voice, responder
        self._lexicon = policy.lexicon
        self._state = state
        self.openings = jobs.Openings(engines.voice, responder, runner, policy.language)
        self.transcriber = Transcriber(
            tape,
            engines.recogniser,
            engines.judge_sound,
            engines.remote,
            lambda text: responder.fit(self._without_name(text)),
            policy.lexicon,
            self._strain,
            voices=voices,
            spot_over_talk=engines.spot_over_talk,
            judge_wording=engines.judge_wording,
        )

    def _strain(self, text: str) -> Strain:
        """On the recogniser's thread. Steering is a request too, while there is a reply to steer."""
        places = self._state().places
        if (places.stack or places.last) and self._lexicon.phrasebook.moves(text):
            return Strain(0.0)
        return self.responder.strain(self._without_name(text))

    def _without_name(self, text: str) -> str:
        utterance = self._state().utterance
        return self._lexicon.before_name(text, utterance is not None and name_is_last(utterance)) or text
