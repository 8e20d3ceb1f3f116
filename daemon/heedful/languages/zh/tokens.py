"""Chinese is read in Simplified characters, however it came."""

from functools import cache

import opencc

from heedful.languages.syllabic.spelling import Syllables

_TO_SIMPLIFIED = opencc.OpenCC("t2s")


@cache
def _simplified(character: str) -> str:
    return str(_TO_SIMPLIFIED.convert(character))[:1] if "\u3400" <= character <= "\u9fff" else character


SPELLING = Syllables("呃", lambda text: "".join(map(_simplified, text)))
tokenise = SPELLING.tokenise


def words_of(text: str) -> list[str]:
    return [token.word for token in tokenise(text)]
