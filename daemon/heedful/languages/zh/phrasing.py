"""Values as they appear in a Chinese reply."""

from pathlib import Path

from heedful.languages.syllabic.phrasing import TablePhrasing

PHRASING = TablePhrasing(Path(__file__).with_suffix(".toml"))
