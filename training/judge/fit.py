"""Fits how far to trust the wording beside the sound, on the recorded looks."""

import json
import math
import tomllib
from collections import Counter
from statistics import median

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from heedful.config.settings import Settings
from heedful.config.word_lists import SHIPPED, load_lexicon
from heedful.conversation.judging import model, rules
from heedful.conversation.lexicon import Weights, tokens
from heedful.conversation.policy import PRESETS
from training.judge import looks


def fit(work, phrases, renewed):
    lexicon = lexicon_without(phrases["spoken"]["backchannel"])
    trials = {file.stem: list(looks.read(file)) for file in sorted(work.glob("*-*.json"))}
    fitted = _fit_verdicts([trial for each in trials.values() for trial in each], lexicon)
    verdicts = {**lexicon.weights.verdicts, **{verdict: fitted[verdict] for verdict in renewed}}
    lexicon.weights = Weights(verdicts)
    for name, each in trials.items():
        print(name, *replay(each, lexicon, PRESETS["balanced"]), sep="\n  ")
    text = json.dumps({"verdicts": verdicts}, indent=0, sort_keys=True)
    (SHIPPED / "en.judge.json").write_text(text + "\n")


def lexicon_without(spoken):
    """The spoken phrases must be new to the lists, as a user's will be."""
    lexicon, unheard = load_lexicon(Settings()), set(map(tokens, spoken))
    remarks = tomllib.loads((SHIPPED / "en.toml").read_text())["remark"]
    lexicon.phrasebook.learn_remarks([remark for remark in remarks if tokens(remark) not in unheard])
    return lexicon


def _fit_verdicts(trials, lexicon):
    examples = []
    for kind, text, seen in trials:
        said = lexicon.read(text)
        wanted = {"request": "take", "command": "stop" if "stop" in said.kinds else "hold"}.get(
            kind, "ignore"
        )
        # These sets are rich in backchannels and poor in noises, beside what a speaker meets.
        weight = {"backchannel": 0.5, "nonspeech": 2.0}.get(kind, 1.0)
        for _, evidence in seen:
            reading = lexicon.read(evidence.text)
            ruling = rules.certain(evidence, reading, lexicon)
            if (ruling and ruling.accounted) or (kind == "command" and " " in text):
                continue  # these need no odds
            so_far = "ignore" if wanted == "take" and not reading.others else wanted  # "okay, um ..."
            examples.append((model.features(evidence, reading), so_far, weight))
    traits, labels, weights = zip(*examples, strict=True)
    vectors = DictVectorizer()
    fitted = LogisticRegression(fit_intercept=False, max_iter=5000)
    fitted.fit(vectors.fit_transform(traits), labels, sample_weight=list(weights))
    names = vectors.get_feature_names_out()
    rows = dict(zip(fitted.classes_, fitted.coef_, strict=True))
    return {
        verdict: {
            name: round(weight, 3) for name, weight in zip(names, rows[verdict] - rows["ignore"], strict=True)
        }
        for verdict in ("stop", "hold", "take")
    }


def replay(trials, lexicon, temper):
    """Errors by kind, and how soon a request is ruled on, leaving loudness and the timers aside."""
    wrong, total, delays = Counter(), Counter(), []
    for kind, _, seen in trials:
        stops = (
            at for at, each in seen if rules.judge(each, lexicon, temper).verdict in ("stop", "hold", "take")
        )
        at = next(stops, math.inf)
        total[kind] += 1
        wrong[kind] += (at < math.inf) != (kind in ("request", "command"))
        delays += [at] * (kind == "request")
    yield ", ".join(f"{kind} {wrong[kind]}/{count}" for kind, count in total.items())
    slow = sorted(delays)[len(delays) * 9 // 10]
    yield f"requests ruled on in {median(delays):.2f} s, or {slow:.2f} s for 90 %"
