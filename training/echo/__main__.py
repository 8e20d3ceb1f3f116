"""Train the echo suppressor, or measure the front end. Run as `python -m training.echo`."""

import argparse
import os
from dataclasses import replace
from pathlib import Path
from typing import get_args, get_type_hints

import numpy as np
from tqdm import tqdm

import heedful.audio.echo
from heedful.config.echo import EchoSettings
from heedful.config.settings import Settings
from heedful.models.catalogue import directory
from training.echo import comparison, interruptions, own_voice
from training.echo.examples import make_examples
from training.echo.material import Material, load_material
from training.echo.scenes import SceneMaker

_SCENES, _STEPS = 1400, 6500
_MEASURES = ("rooms", "device", "notice", "understand", "wake", "compare")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.echo", description=__doc__)
    parser.add_argument("jobs", nargs="+", choices=("train", *_MEASURES))
    parser.add_argument("--corpus", type=Path, default=os.environ.get("HEEDFUL_CORPUS"))
    parser.add_argument("--cache", type=Path, default=Path("out/echo"), help="for synthesised speech")
    parser.add_argument(
        "--canceller", choices=get_args(get_type_hints(EchoSettings)["canceller"]), default="auto"
    )
    parser.add_argument("--tuning", action="store_true", help="measure on the half that training uses")
    options = parser.parse_args()
    if options.corpus is None or not (options.corpus / "manifest.csv").is_file():
        parser.error("name the folder of the corpus with --corpus or HEEDFUL_CORPUS")
    settings = replace(Settings(), echo=EchoSettings(options.canceller))
    for job in options.jobs:
        tuning = options.tuning or job == "train"
        material = load_material(options.corpus, directory(settings.models), options.cache, tuning=tuning)
        match job:
            case "train":
                _train(material)
            case "rooms":
                own_voice.in_rooms(material, settings.echo)
            case "device":
                own_voice.on_a_device(options.corpus, settings.echo)
            case "compare":
                comparison.compare(material, settings)
                for canceller in comparison.CANCELLERS:
                    print(canceller, end=": ")
                    own_voice.on_a_device(options.corpus, EchoSettings(canceller))
            case _:
                getattr(interruptions, job)(material, settings)


def _train(material: Material) -> None:
    from training.echo.network import fit  # only training needs torch

    maker = SceneMaker(material)
    examples = np.concatenate([make_examples(maker, seed) for seed in tqdm(range(_SCENES), unit="scene")])
    fit(examples, _STEPS).save(Path(heedful.audio.echo.__file__).parent / "suppressor.npz")


if __name__ == "__main__":
    main()
