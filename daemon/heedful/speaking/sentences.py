"""Cuts streamed text into pieces that can be spoken as soon as each is complete."""

import re

from heedful.languages.speech import speech_facts
from heedful.speaking.markup import UNSPACED, plain, settled

# Speech starts when the first piece has been synthesised, so that one is kept short. The limit then grows,
# as each piece's playing time pays for the next one's synthesis. The last one bounds Piper's memory.
_COMFORTABLE_CHARS = (40, 80, 120)
_MAX_CHARS = 160
_MIN_CLAUSE_CHARS = 10
_MAX_MARKED_UP_CHARS = 20_000

_SENTENCE_END = re.compile(
    r"[.!?…]+[\"'”’)\]]*(?=\s+(?P<next>\S+))"
    r"|(?:[。！？；]+|(?<=[" + UNSPACED + r"])[!?]+)[”’」』）]*(?=\s*[^\s。！？；!?”’」』）])|(?<=\S) *\n"
)
_CLAUSE_END = re.compile(r"[,;:][\"'”’)]*(?= \S)|(?<= )[—–-](?= \D)|—(?=\S)|[，、](?=\s*\S)|：(?=\D)")
_SPACE = re.compile(rf"(?<=[^\d\s])(?= )|(?<=[{UNSPACED}])(?=[{UNSPACED}])")
_INSIDE_DATE = re.compile(r"\b\d{1,2}(?:st|nd|rd|th)?,\Z")

_LEADS_ON = re.compile(r"(?:Mr|Mrs|Ms|Mx|Dr|Prof|Rev|Sgt|Capt|Lt|Gen|Gov|Sen|Mt|vs|e\.g|i\.e|cf|approx)\.")
_ABBREVIATION = re.compile(r"(?:[A-Za-z]\.)+|(?:St|Ave|Rd|Jr|Sr|Inc|Ltd|Co|Corp|Dept|Ph\.D)\.")
_LEADS_TO_NUMBER = re.compile(
    r"(?:No|Rs|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec|ext|fig|vol|pp)\.", re.I
)
_OPENS_SENTENCE = re.compile(
    r"(?:The|This|That|These|There|It|I|You|Your|We|Our|He|She|They|His|Her|Their|An?|And|But|So|Then|If|In|On"
    r"|At|Is|Are|Do|Does|Did|Can|Would|Will|Shall|Should|What|When|Where|Which|Who|Why|How|Please|Say|Let"
    r"|Anything|Also|Don)\b(?!\.)"
)


class SentenceStream:
    """One reply's text goes in, in stretches of any size; clean written pieces come out."""

    def __init__(self, language: str) -> None:
        joining = speech_facts(language.lower().replace("_", "-").partition("-")[0]).joining_words
        self._joins = re.compile(rf"(?<=\w)(?= (?:{'|'.join(map(re.escape, joining))}) )")
        self._text = ""
        self._given_chars = 0  # of the plain form of `_text`
        self._pieces = 0

    def feed(self, chunk: str) -> list[str]:
        self._text += chunk
        if len(self._text) > _MAX_MARKED_UP_CHARS:
            return self.finish()
        return self._cut(plain(settled(self._text)), finished=False)

    def finish(self) -> list[str]:
        pieces = self._cut(plain(self._text), finished=True)
        self._text, self._given_chars = "", 0
        return pieces

    def _cut(self, text: str, finished: bool) -> list[str]:
        pieces = []
        while rest := text[self._given_chars :].lstrip():
            length = self._next_length(rest, finished)
            if not length:
                break
            self._given_chars = len(text) - len(rest) + length
            if any(map(str.isalnum, rest[:length])):
                pieces.append(rest[:length].lstrip(",;: ").rstrip())
                self._pieces += 1
        return pieces

    def _next_length(self, text: str, finished: bool) -> int:
        """How much of the text makes the next piece; zero if that depends on what is still to come."""
        end = self._sentence_end(text, finished)
        sentence = text[: min(end or len(text), 2 * _MAX_CHARS)]
        comfortable = _COMFORTABLE_CHARS[min(self._pieces, len(_COMFORTABLE_CHARS) - 1)]
        if _weight(sentence) <= comfortable:
            return end
        clauses = [
            found.end()
            for found in _CLAUSE_END.finditer(sentence)
            if not _INSIDE_DATE.search(sentence, 0, found.end())
        ]
        joins = [found.end() for found in self._joins.finditer(sentence)]
        too_long = _weight(sentence) > _MAX_CHARS
        for places in (clauses, joins if too_long or _weight(sentence) > 2 * comfortable else []):
            usable = [
                place
                for place in places
                if _MIN_CLAUSE_CHARS <= _weight(sentence[:place]) <= _MAX_CHARS
                and _weight(sentence[place:]) > _MIN_CLAUSE_CHARS
            ]
            if usable:
                return max((p for p in usable if _weight(sentence[:p]) <= comfortable), default=usable[0])
        if not too_long:
            return end
        spaces = (found.end() for found in _SPACE.finditer(sentence))
        return max(
            (p for p in spaces if _weight(sentence[:p]) <= _COMFORTABLE_CHARS[-1]), default=_MAX_CHARS // 4
        )

    def _sentence_end(self, text: str, finished: bool) -> int:
        for found in _SENTENCE_END.finditer(text, 0, 2 * _MAX_CHARS):
            following = found["next"]
            if following is None or not found[0].startswith(".") or text[found.end()] == "\n":
                return found.end()
            word = text[: found.end()].rsplit(maxsplit=1)[-1].lstrip("(\"'“‘")
            if _ABBREVIATION.fullmatch(word):
                if found.end("next") == len(text) and not finished:
                    return 0
                if _OPENS_SENTENCE.match(following) and not _LEADS_ON.fullmatch(word):
                    return found.end()
            elif not (
                _LEADS_ON.fullmatch(word)
                or following[0].islower()
                or (following[0].isdigit() and _LEADS_TO_NUMBER.fullmatch(word))
            ):
                return found.end()
        return len(text) if finished else 0


def _weight(text: str) -> int:
    """Length in Latin letters' worth of speech: a digit or a whole syllable takes longer to say."""
    return len(text) + 2 * len(re.findall(rf"[\d\uac00-\ud7af{UNSPACED}]", text))
