"""How a word is spelt, and what it means."""

from heedful.languages import say
from heedful.replies import phrasing
from heedful.replies.skill import Answer, Context, Plan, Skill
from heedful.replies.skills import wordnet

_MAX_LETTERS = 45

skill = Skill.from_language("words")


@skill.intent(manner="question", needs=["word"])
def spell(context: Context, word: str) -> Answer:
    word = _bare(word)
    parts = ["-".join(filter(str.isalnum, part.upper())) for part in word.split()]
    if not any(parts) or sum(map(str.isalnum, word)) > _MAX_LETTERS:
        return say("words.too_long", count=_MAX_LETTERS)
    return phrasing.sentence(say("words.spelt", word=word, letters=", ".join(parts)))


@skill.intent(manner="question", needs=["word"])
def letters(context: Context, word: str, letter: str = "") -> Answer:
    word = _bare(word)
    if letter:
        text = say(
            "words.letter_count", word=word, letter=letter.upper(), count=word.casefold().count(letter)
        )
    else:
        text = say("words.length", word=word, count=sum(map(str.isalpha, word)))
    return phrasing.sentence(text)


@skill.intent(manner="question", needs=["word"])
def define(context: Context, word: str) -> Answer:
    word = _bare(word)
    if not wordnet.is_installed():
        return Plan(say=say("words.no_dictionary"), tentative=True)
    if meaning := wordnet.definition(word):
        return phrasing.sentence(say("words.means", word=word, meaning=meaning))
    return Plan(say=phrasing.sentence(say("words.unknown", word=word)), tentative=True)


def _bare(word: str) -> str:
    return word.strip("\"'“”‘’!? ")
