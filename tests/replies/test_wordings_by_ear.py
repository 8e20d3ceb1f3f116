"""The wordings spoken into the simulated room. Run by scripts/check-skills."""

from functools import cache
from itertools import cycle

import pytest

from heedful.audio.files import read_audio
from heedful.audio.samples import RATE, silence
from heedful.bench.replay import Replayer, Stage
from heedful.bench.scene import at_level, lay, spoken
from heedful.config.settings import Settings
from heedful.hearing.recognisers import load_recogniser
from heedful.models.catalogue import SCENE_VOICE
from heedful.service.engines import load_engines
from heedful.service.scheduler import STEADY
from heedful.speaking.piper_voice import load_voice
from tests.replies.talking import Talk
from tests.replies.wording_trial import WORDINGS, Trial, read_wordings, triggering, unrelated_speech

VOICES = (SCENE_VOICE, "en_US-ljspeech-medium")


@cache
def _replayer():
    return Replayer(Settings(), load_engines(Settings(), True))


@cache
def _voice(name):
    return load_voice(Settings(), name, steady=True)


def request_heard(text, voice):
    """What the daemon takes for the request when the words follow a press of the button."""
    audio = at_level(spoken(_voice(voice), text), -26)
    ends_s = 1.0 + len(audio) / RATE
    track = silence(round((ends_s + 3) * RATE))
    lay(track, audio, 1.0)

    def requests(notes):
        return [note for note in notes if note.type == "request"]

    def is_over(run):
        return run.card.now() > ends_s and any(note.t > ends_s - 0.3 for note in requests(run.notes))

    stage = Stage(ends_s + 3, sounds=track, buttons=((0.2, 0.1),))
    heard = requests(_replayer().run(stage, STEADY, is_over).notes)
    return heard[-1].fields["text"] if heard else ""


@pytest.mark.long
@pytest.mark.parametrize("name", sorted(path.name for path in WORDINGS.iterdir()))
def test_spoken_wordings_get_the_right_action(name, tmp_path):
    trial, wordings, outcomes = Trial(tmp_path), read_wordings(name), []
    for wording, voice in zip(wordings, cycle(VOICES)):
        transcript = request_heard(wording.text, voice)
        outcomes.append(trial.run(wording, transcript))
        if not outcomes[-1].right:
            print(f"{wording.text!r} was heard as {transcript!r}: {outcomes[-1].reply}")
    right = sum(outcome.right for outcome in outcomes)
    print(f"{name}: {right} of {len(wordings)} right")
    assert not any(outcome.wrongly_dangerous for outcome in outcomes)
    assert right >= 0.8 * len(wordings)  # guards against a fall; docs/skills.md has the figures and the aim


@pytest.mark.long
def test_unrelated_recordings_trigger_a_skill_at_most_once_in_a_hundred(corpus, tmp_path):
    """Each is recognised whole and treated as if the wake word had led it, which is the worst case."""
    recogniser, talk = load_recogniser(Settings()), Talk(tmp_path)
    texts = [
        recogniser.transcribe(number, read_audio(corpus / row["path"])[: 15 * RATE], True)
        for number, row in enumerate(unrelated_speech(corpus))
    ]
    triggered = triggering(talk, texts)
    print(f"{len(triggered)} of {len(texts)} recordings triggered a skill: {triggered}")
    assert len(triggered) <= 0.01 * len(texts)
