"""One spelling for the many ways in which recognisers and typists write the same speech."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

_PIECE = re.compile(
    r"(?P<meridiem>(?<![^\W\d])[ap](?:\. ?| )m\b\.?)"
    r"|\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:st|nd|rd|th)\b|\d+(?:[:.]\d+)?|(?<![\w.])\.\d+"
    r"|\b(?:to[- ](?:morrow|night)|to-day)\b(?:['’]s\b)?"
    r"|[^\W\d_]+(?:['’][^\W\d_]+)*"
    r"|[%+*×÷/^°&=−√]|(?<![^\W\d])-(?= ?\.?\d)",
    re.IGNORECASE,
)
_FILLER = re.compile(r"u+[hm]+|e+r+m*|a+h+|h*m{2,}|hm|eh")
_ENDINGS = {"n't": "not", "'re": "are", "'m": "am", "'ll": "will", "'d": "would", "'ve": "have"}
_TAKES_IS = {"what", "when", "where", "who", "how", "it", "that", "there", "here", "long", "much"}
_SPELLINGS = {
    "%": "percent", "+": "plus", "-": "minus", "−": "minus", "*": "times", "×": "times", "/": "slash",
    "÷": "divided by", "^": "to the power of", "°": "degrees", "&": "and", "=": "equals",
    "√": "square root of", "can't": "can not", "cant": "can not", "cannot": "can not", "won't": "will not",
    "dont": "do not", "didnt": "did not", "isnt": "is not", "let's": "let us", "lets": "let us",
    "whats": "what is", "whens": "when is", "wheres": "where is", "hows": "how is", "thats": "that is",
    "youre": "you are", "im": "i am", "wanna": "want to", "gonna": "going to", "gimme": "give me",
    "gotta": "got to", "lemme": "let me", "ok": "okay", "o'clock": "oclock", "todo": "to do",
    "nevermind": "never mind", "shutdown": "shut down", "countdown": "count down", "everyday": "every day",
    "anymore": "any more", "wakeup": "wake up", "setup": "set up", "todays": "today", "till": "until",
    "til": "until", "tomorrows": "tomorrow", "pls": "please", "alright": "all right", "cancelled": "canceled",
    "thee": "the", "watts": "what is", "mins": "minutes", "yesterdays": "yesterday", "tonights": "tonight",
}  # fmt: skip


class Token(NamedTuple):
    word: str
    written: str  # as it came, with what followed it; empty for the second half of "what's"

    @property
    def ends_clause(self) -> bool:
        return self.written.rstrip()[-1:] in tuple(",.;:?!")


def tokenise(text: str) -> list[Token]:
    text = unicodedata.normalize("NFKC", re.sub(r"(?<=\d)(?=[¼½¾])", " ", text)).replace("⁄", "/")
    pieces = list(_PIECE.finditer(text))
    tokens = []
    for number, piece in enumerate(pieces, 1):
        word = piece[0].casefold().replace("’", "'")
        word = re.sub(r"^to[- ]", "to", word)
        if _FILLER.fullmatch(word) and word != "mm":
            continue
        written = text[piece.start() : pieces[number].start() if number < len(pieces) else len(text)]
        first, *others = [word[0] + "m"] if piece["meridiem"] else _spell(word)
        tokens += [Token(first, written), *(Token(other, "") for other in others)]
    return tokens


def words_of(text: str) -> list[str]:
    return [token.word for token in tokenise(text)]


def written(tokens: Sequence[Token]) -> str:
    return "".join(token.written for token in tokens).rstrip(' \t\n,.;:?!-—–"“”')


def singular(word: str) -> str:
    """Good enough to compare by, not to say."""
    return re.sub(r"(?<=..)(?:ies|ie|y)$", "i", re.sub(r"(?<=[ohx])es$|(?<=..[^s])s$", "", word))


def _spell(word: str) -> list[str]:
    if word in _SPELLINGS:
        return _SPELLINGS[word].split()
    if "'" not in word:
        return [word.replace(",", "")]
    for ending, full in _ENDINGS.items():
        if word.endswith(ending):
            return [word.removesuffix(ending), full]
    stem = word.removesuffix("'s")
    return [stem, "is"] if stem in _TAKES_IS else [stem]
