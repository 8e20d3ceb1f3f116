"""Values as they appear in a Korean reply."""

from pathlib import Path

from heedful.languages.ko.agreement import agree
from heedful.languages.syllabic.phrasing import TablePhrasing

PHRASING = TablePhrasing(Path(__file__).with_suffix(".toml"), agree)
