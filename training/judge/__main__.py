"""`python -m training.judge wording|record|fit`: makes `en/wording.onnx`, which needs torch and transformers,
and `word_lists/en.judge.json`, which needs scikit-learn."""

import argparse
import tomllib
from pathlib import Path

from heedful.bench.barge_in.corpus import read_corpus
from training.judge import looks
from training.phrase_corpus.__main__ import make_corpus

PHRASES = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("out/judge"), help="where the looks are kept")
    steps = parser.add_subparsers(dest="step", required=True)
    steps.add_parser("record").add_argument("corpus", type=Path)
    renewed = {"nargs": "+", "choices": ("stop", "hold", "take"), "help": "the rest keep their odds"}
    steps.add_parser("fit").add_argument("verdicts", **renewed)
    wording = steps.add_parser("wording")
    wording.add_argument("wordings", type=Path, help="a CSV with text, language, intent and source")
    wording.add_argument("--bfloat16", action="store_true", help="faster on a processor that has it")
    arguments = parser.parse_args()
    if arguments.step == "wording":
        from training.judge.wording import train

        train(arguments.wordings, PHRASES, arguments.bfloat16)
        return
    if arguments.step == "fit":
        from training.judge.fit import fit

        fit(arguments.work, PHRASES, arguments.verdicts)
        return
    make_corpus(arguments.work / "phrases", PHRASES["spoken"], arguments.corpus, every_voice=False)
    real, work = read_corpus(arguments.corpus, "en", "tune"), arguments.work
    looks.record(real, "normal", work / "real-normal.json")
    looks.record(real, "din", work / "real-din.json")
    looks.record(read_corpus(work / "phrases", "en", "all"), "normal", work / "phrases-normal.json")


if __name__ == "__main__":
    main()
