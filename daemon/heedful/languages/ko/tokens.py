"""Korean is read by the syllable: typists and recognisers disagree about where its words end."""

from heedful.languages.syllabic.spelling import Syllables

SPELLING = Syllables(r"(?<!\S)[어음으]+(?=[,.…])")
tokenise = SPELLING.tokenise


def words_of(text: str) -> list[str]:
    return [token.word for token in tokenise(text)]
