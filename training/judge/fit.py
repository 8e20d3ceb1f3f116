"""Fits the wordings first, and then, if looks have been recorded, how far to trust them beside the sound."""

import csv
import json
import math
import random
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

FREE_SOURCES = ("clinc150", "massive", "hwu64", "snips")  # CC BY or CC0
_NO_REQUESTS = ("yes", "no", "unsure", "chat")
_REAL_REQUESTS = 10_000
_LONGEST_OPENING = 6
_LEADS = (
    "okay",
    "okay",
    "yeah",
    "yes",
    "right",
    "all right",
    "sure",
    "great",
    "oh",
    "um",
    "uh",
    "and",
    "so",
    "just",
)
_LED_SHARE = 0.25
_LEAST_WEIGHT = 0.08


def fit(work, wordings, phrases):
    lexicon = load_lexicon(Settings())
    files = sorted(work.glob("*-*.json"))
    trials = [trial for file in files for trial in looks.read(file)]
    with wordings.open(encoding="utf-8", newline="") as file:
        rows = [
            row
            for row in csv.DictReader(file)
            if row["language"] == "en" and row["source"].startswith(FREE_SOURCES)
        ]
    written, spoken = phrases["written"], phrases["spoken"]
    remarks = tomllib.loads((SHIPPED / "en.toml").read_text())["remark"]
    remarks += written["remark"]
    framed = [
        frame.format(word) for each in written["framed"] for frame in each["frames"] for word in each["words"]
    ]
    requests = written["request"] + written["objection"]
    # The spoken phrases are new to these first wordings and lists, as a user's will be to the final ones.
    unheard = set(map(tokens, spoken["backchannel"]))
    fewer = [remark for remark in remarks if tokens(remark) not in unheard]
    lexicon.phrasebook.learn_remarks([remark for remark in fewer if remark not in written["remark"]])
    wording = _fit_wording(rows, fewer, framed, requests)
    verdicts = _fit_verdicts(trials, lexicon, wording) if trials else lexicon.weights.verdicts
    lexicon.weights = Weights(wording, verdicts)
    for file in files:
        print(file.stem, *replay(looks.read(file), lexicon, PRESETS["balanced"]), sep="\n  ")
    wording = _fit_wording(rows, remarks + spoken["backchannel"], framed, requests + spoken["request"])
    text = json.dumps({"verdicts": verdicts, "wording": wording}, indent=0, sort_keys=True)
    (SHIPPED / "en.judge.json").write_text(text + "\n")


def _fit_wording(rows, backchannels, framed, requests):
    real = random.Random(0).sample(
        [row["text"] for row in rows if row["intent"] not in _NO_REQUESTS], _REAL_REQUESTS
    )
    agreeing = [row["text"] for row in rows if row["intent"] == "yes"]
    examples, chance = [], random.Random(0)
    for texts, wants_floor, share in (
        (backchannels, 0, 0.6),
        (framed, 0, 0.35),
        (agreeing, 0, 0.05),
        (requests, 1, 0.5),
        (real, 1, 1.0),
    ):
        # Either kind may open with "okay" or "um", so those must say little.
        led = [f"{chance.choice(_LEADS)} {text}" if chance.random() < _LED_SHARE else text for text in texts]
        for words in map(tokens, led):
            openings = [(words[:count], False) for count in range(1, min(len(words), _LONGEST_OPENING) + 1)]
            for opening, ended in [*openings, (words, True)]:
                weight = 2000 * share / len(texts) / (len(openings) + 1)
                examples.append((dict.fromkeys(model.cues(" ".join(opening), ended), 1), wants_floor, weight))
    names, fitted = _regress(examples, strength=4.0)
    weights = zip(names, fitted.coef_[0], strict=True)
    return {cue: round(float(weight), 2) for cue, weight in weights if abs(weight) >= _LEAST_WEIGHT}


def _fit_verdicts(trials, lexicon, wording):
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
            examples.append((model.features(evidence, reading, wording), so_far, weight))
    names, fitted = _regress(examples, strength=1.0)
    rows = dict(zip(fitted.classes_, fitted.coef_, strict=True))
    return {
        verdict: {
            name: round(weight, 3) for name, weight in zip(names, rows[verdict] - rows["ignore"], strict=True)
        }
        for verdict in ("stop", "hold", "take")
    }


def _regress(examples, strength):
    traits, labels, weights = zip(*examples, strict=True)
    vectors = DictVectorizer()
    fitted = LogisticRegression(C=strength, fit_intercept=False, max_iter=5000)
    fitted.fit(vectors.fit_transform(traits), labels, sample_weight=list(weights))
    return vectors.get_feature_names_out(), fitted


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
