"""One spelling for the many ways in which recognisers and typists write the same speech."""

import re
import unicodedata

from heedful.languages.en.numbers import NUMBER_WORDS, is_numeral
from heedful.languages.tokens import Token
from heedful.languages.words import Words

_PIECE = re.compile(
    r"(?P<meridiem>(?<![^\W\d])[ap](?:\. ?| )m\b\.?|(?<=\d)[ap]\b(?![.']\w))"
    r"|\d{1,3}(?:,\d{3})+(?:\.\d+)?|(?P<decimal>(?<![\d,])\d+,\d\d?(?![\d,]))|\d+(?:st|nd|rd|th)\b"
    r"|(?P<dotted>\d\d?\.\d\d?\.(?:\d\d){1,2}\b)|\d+:\d\d(?=:00\b)(?P<seconds>:00)|\d+(?:[:.]\d+)?|(?<![\w.])\.\d+"
    r"|\b(?:to[- ](?:morrow|night)|to-day)\b(?:['’]s\b)?"
    r"|[^\W\d_]+(?:['’][^\W\d_]+)*"
    r"|[%+*×÷/^°&=−√()@]|(?<![^\W\d])-(?= ?[-(]?\.?\d)",
    re.IGNORECASE,
)
_SUM = re.compile(r"[\d)] ?[-+*/x×÷^−] ?[-(\d]")
_AMOUNT = r"(?:\d|[ap]\.?m\.?|o'clock|" + "|".join(NUMBER_WORDS) + ")"
# In "8, 12 and 6" the comma stands for "and", lest it be read as twelve minutes past eight.
_SERIES = re.compile(
    rf"(?<=[\w.]), (?=(?:(?:{_AMOUNT}[ :]?)+, )*(?:{_AMOUNT}[ :]?)+,? ?and {_AMOUNT})", re.IGNORECASE
)
_TOMORROW = re.compile(r"tomm?or+ow?|tmrw?|tomoz")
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
    "tonite": "tonight", "@": "at", "midday": "mid day", "timezone": "time zone",
    "weeknight": "weekday night", "weeknights": "weekday nights",
}  # fmt: skip


def tokenise(text: str) -> list[Token]:
    text = unicodedata.normalize("NFKC", re.sub(r"(?<=\d)(?=[¼½¾])", " ", text)).replace("⁄", "/")
    is_sum = _SUM.search(text)
    pieces = [piece for piece in _PIECE.finditer(text) if is_sum or piece[0] not in "()"]
    starts = [*(_start(text, piece.start()) for piece in pieces), len(text)]
    tokens = []
    for piece, start, end in zip(pieces, starts, starts[1:], strict=False):
        first, *others = _words(piece)
        if _FILLER.fullmatch(first) and first != "mm" and not (piece[0].isupper() and not text.isupper()):
            continue
        if (is_numeral(first) or first in ("am", "pm", "oclock")) and _SERIES.match(text, piece.end()):
            others.append("and")
        tokens += [Token(first, text[start:end]), *(Token(other, "") for other in others)]
    return tokens


def _start(text: str, at: int) -> int:
    """A sign before a word is written with it: "$50"."""
    start = at
    while start and text[start - 1] in '$£€₹¥#"“~':
        start -= 1
    return start if not start or text[start - 1].isspace() else at


def _words(piece: re.Match[str]) -> list[str]:
    word = re.sub(r"^to[- ]", "to", piece[0].casefold().replace("’", "'"))
    if piece["meridiem"]:
        return [word[0] + "m"]
    if piece["dotted"]:
        return word.replace(".", " slash ").split()
    if piece["decimal"] or piece["seconds"]:
        return [word.replace(",", ".").removesuffix(piece["seconds"] or "")]
    return ["tomorrow"] if _TOMORROW.fullmatch(word) else _spell(word)


def words_of(text: str) -> list[str]:
    return [token.word for token in tokenise(text)]


def terms(words: Words) -> Words:
    return words


def joined(words: Words) -> str:
    return " ".join(words)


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
