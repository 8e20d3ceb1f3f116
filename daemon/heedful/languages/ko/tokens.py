"""Korean is read by the syllable: typists and recognisers disagree about where its words end."""

from heedful.languages.syllabic.spelling import Syllables

SPELLING = Syllables(r"(?<!\S)[어음으]+(?=[,.…])")
tokenise, words_of = SPELLING.tokenise, SPELLING.words_of
