"""`python -m training.syllable_reader TRAIN.csv` trains the readers of the languages that have a file here.

It needs scikit-learn, torch and transformers. The rows are people's requests from MASSIVE, ParaKQC and Home
Assistant's intents (docs/languages.md has the credits). `zh.toml` and `ko.toml` here, which are model-written
and model-labelled, cover what those lack.
"""

import argparse
import random
from pathlib import Path

from heedful.languages import current, in_force, words_of
from heedful.replies.repertoire.labels import INTENTS
from training.reader.examples import is_held_out, read
from training.syllable_reader import linear, network
from training.syllable_reader.examples import own_rows

PACKS = Path(__file__).parents[2] / "daemon/heedful/languages"
LANGUAGES = sorted(path.stem for path in Path(__file__).parent.glob("*.toml"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path)
    parser.add_argument("--hold-out", action="store_true", help="leave out a tenth, to choose thresholds on")
    parser.add_argument("--only", choices=("linear", "network"), help="leave the other model as it is")
    parser.add_argument("--bfloat16", action="store_true", help="quicker on a processor that has it")
    arguments = parser.parse_args()
    everything = []
    for language in LANGUAGES:
        rows = read(arguments.rows, language)
        rows = [row for row in rows if not (arguments.hold_out and is_held_out(row[0]))]
        with in_force(language):
            rows += own_rows(language, rows, random.Random(0))
            rows, sound = [(words_of(text), label) for text, label in rows], current().reader.sound
        if lacking := INTENTS.keys() - {label for _, label in rows}:
            parser.error(f"no row in {language} has the label {', '.join(sorted(lacking))}")
        if arguments.only != "network":
            linear.train(rows, sound, PACKS / language / "reader.npz")
        everything += rows
    if arguments.only != "linear":
        network.train(
            everything, LANGUAGES, PACKS / "syllabic/reader.onnx", random.Random(0), arguments.bfloat16
        )


if __name__ == "__main__":
    main()
