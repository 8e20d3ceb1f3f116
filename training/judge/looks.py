"""Records what the judge is shown of each clip, look by look, over a reply that is never stopped."""

import json
from dataclasses import asdict, replace
from unittest.mock import patch

from tqdm import tqdm

from heedful.bench.barge_in.conditions import CONDITIONS, Condition
from heedful.bench.barge_in.corpus import SHOULD_NOT_STOP, SHOULD_STOP
from heedful.bench.barge_in.rig import Rig, Variant
from heedful.bench.barge_in.trials import Interruption
from heedful.config.settings import Settings
from heedful.conversation.events import Sound
from heedful.conversation.judging import verdicts
from heedful.conversation.judging.evidence import Evidence, Ruling
from heedful.languages.wording import load_wording

# The sound judge has learnt the tuning half, so only a very hard room shows how it doubts.
DIN = Condition(user_db=-28, user_is_far=True, background="noise", background_db=-35)
_FOLLOWED_S = 1.0  # and the benchmark's grace after that


def record(corpus, condition, file):
    rig = Rig(Settings(), corpus, Variant(seed=7, steady=True, baselines=False))
    seen, evidence_of = {}, verdicts.evidence_of

    def watched(state, utterance):
        evidence = evidence_of(state, utterance)
        if evidence:
            seen.setdefault(utterance.transcript.through, {"at": state.t, **asdict(evidence)})
        return evidence

    with (
        patch.dict(CONDITIONS, din=DIN),
        patch.object(verdicts, "evidence_of", watched),
        patch.object(verdicts, "judge", lambda evidence, *_: Ruling(evidence.waiting, "", accounted=True)),
    ):
        trials = []
        for clip in tqdm(corpus.of_kind(*SHOULD_STOP, *SHOULD_NOT_STOP), file.stem, disable=None):
            seen.clear()
            if clip.kind == "request":
                clip = replace(clip, offset_s=min(clip.offset_s, clip.onset_s + _FOLLOWED_S))
            onset = Interruption(clip, condition).run(rig)["onset"]
            looks = [look | {"at": look["at"] - onset} for look in seen.values() if look["at"] > onset]
            trials.append({"kind": clip.kind, "text": clip.text, "looks": looks})
    file.write_text(json.dumps(trials))


def read(file):
    """Each trial's kind and words, and its looks as seconds from the onset and evidence."""
    for trial in json.loads(file.read_text()):
        yield trial["kind"], trial["text"], [(look.pop("at"), _evidence(look)) for look in trial["looks"]]


def _evidence(look):
    """The wording is scored afresh, so that a new network needs no new recording."""
    wording = load_wording("en")(look["text"], look["duration_s"], look["ended"])
    return Evidence(
        **look | {"sound": Sound(**look["sound"]), "answers": (), "over_talk": (), "wording": wording}
    )
