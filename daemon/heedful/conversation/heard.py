"""What part of a reply the user heard."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Word:
    """A written word with its punctuation. Joining words' `text` and `space` gives the text back."""

    text: str
    start: float
    end: float
    spoken: str = ""  # how it was read out, where that differs: "four hundred fifty" for "450"
    space: str = " "  # empty inside scripts that are written without spaces
