"""For a request that fits no template: the learned reader finds its kind, and strict readers its values."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from heedful.languages import current, words_of
from heedful.languages.costs import MISHEARD_COST, UNKNOWN_COST
from heedful.languages.language import Verdict
from heedful.languages.tokens import Token
from heedful.languages.words import Words
from heedful.replies.matching.gist import Loose
from heedful.replies.repertoire.accounting import accounted
from heedful.replies.repertoire.candidate import Candidate
from heedful.replies.repertoire.labels import ALSO, INTENTS, LABELS
from heedful.replies.skill import Intent

# Chosen on a tenth of the training rows that the reader had not seen.
LIKELY = 0.5
PROBABLE = 0.7  # enough for what does no harm
SURE = 0.9
_PLAUSIBLE = 0.3
_UNHEARD_OF = 0.02
_CLOSE_COST = 0.4
_WORD_FOR_WORD_COST = 0.1
_BEYOND_UNDOING = ("bin_empty", "system_forget", "system_shut_down", "system_reboot")
_PLAYERS = {"music.play": "media_play", "radio.play": "media_radio", "podcast.play": "media_podcast"}
MAX_WORDS = 40


def chances(tokens: Sequence[Token]) -> Mapping[str, float]:
    return current().reader.chances(tuple(token.word for token in tokens))


def likeliest(tokens: Sequence[Token]) -> tuple[str, float]:
    return next(iter(chances(tokens).items()))


def read(tokens: Sequence[Token], intents: Mapping[str, Intent]) -> list[Candidate]:
    """The intents of the likeliest kind, the one that best accounts for the words first."""
    label, chance = likeliest(tokens) if 0 < len(tokens) <= MAX_WORDS else ("", 0.0)
    if label in _PLAYERS:  # each looks among the others' names too, so doubt between them does no harm
        chance = sum(chances(tokens).get(each, 0) for each in _PLAYERS)
    if chance < LIKELY or label not in INTENTS:
        return []
    kin = [intent for name in (*INTENTS[label], *ALSO.get(label, ())) if (intent := intents.get(name))]
    own = frozenset().union(*(intent.words for intent in kin))
    sentence = Loose(tokens, own)
    only_talk = current().clauses.is_only_talk(sentence.words)
    is_cut_short = current().clauses.breaks_off(sentence.words)
    found = []
    for intent in kin:
        types = intent.skill.slot_types
        matches = (sentence.match(template, types, intent.manner, True) for template in intent.values)
        match = min(filter(None, matches), key=lambda match: match.cost, default=None)
        # A value by itself asks for nothing: "five minutes".
        if match and len(match.filled) < len(tokens) and not (only_talk and intent.manner != "question"):
            match = replace(match, cost=UNKNOWN_COST + match.cost)
            found.append(Candidate(intent, match, "learned", unsure=chance < SURE or is_cut_short))
    found.sort(key=lambda candidate: round(candidate.match.cost, 3))
    found = [each if _is_idiom(each) else accounted(each, tokens, own) for each in found]
    return [each for each in found if _holds_up(each, sentence.words, chance)]


def _is_idiom(candidate: Candidate) -> bool:
    """It changes nothing, and has no values that a stray word could spoil."""
    return candidate.intent.skill.name == "talk" or candidate.intent.name in ("chance_coin", "chance_joke")


def _holds_up(candidate: Candidate, words: Words, chance: float) -> bool:
    if candidate.intent.name in _BEYOND_UNDOING and chance < SURE:
        return False
    if candidate.intent.manner != "question":
        if current().clauses.sets_terms(words) and "when" not in candidate.intent.slots:
            return False  # "in ten minutes, cancel the timer" is not about a ten-minute timer
        return not any(current().clauses.is_hearsay(words_of(stretch)) for stretch in candidate.unused)
    if candidate.is_on_topic(words) or (candidate.match.words and not candidate.missing):
        return True
    # An amount alone is no request to convert it.
    is_stray_value = (
        candidate.match.words and not candidate.match.matched and not current().requests.has_cue("wh", words)
    )
    return chance >= PROBABLE and not is_stray_value


def answer(tokens: Sequence[Token]) -> Verdict:
    """To a confirmation, for words that the lists lack. It is never a yes: that takes the very words."""
    label, chance = likeliest(tokens) if 0 < len(tokens) <= MAX_WORDS else ("", 0.0)
    verdicts: dict[str, Verdict] = {"no": "no", "cancel": "stop", "unsure": "unclear", "yes": "unclear"}
    return verdicts.get(label, "other") if chance >= PROBABLE else "other"


def of_likeliest_sort(
    candidate: Candidate, tokens: Sequence[Token], intents: Mapping[str, Intent]
) -> Candidate:
    """A template cannot tell whether "play" and a name asks for a song, a station or a podcast."""
    name = candidate.intent.name
    if name not in _PLAYERS.values() or "what" not in candidate.match.words or len(tokens) > MAX_WORDS:
        return candidate
    chance, likelier = max((chances(tokens).get(label, 0), player) for label, player in _PLAYERS.items())
    enough = _PLAUSIBLE if name == "media_play" else PROBABLE  # the others' templates name their sort
    fits = candidate.match.words.keys() <= intents[likelier].slots.keys()
    return replace(candidate, intent=intents[likelier]) if chance >= enough and fits else candidate


def overrules(candidate: Candidate, tokens: Sequence[Token]) -> bool:
    """Whether a built-in template has fitted by chance: "I want more Michael Jackson" is no shopping."""
    own = LABELS.get(candidate.intent.name)
    is_exact = candidate.match.cost < _CLOSE_COST and not candidate.match.words
    is_exact |= (
        candidate.match.cost < _WORD_FOR_WORD_COST
        and not any(candidate.intent.slots[slot].verbatim for slot in candidate.match.words)
        and candidate.is_on_topic([token.word for token in tokens])
    )
    if own is None or is_exact or candidate.intent.skill.name == "talk" or len(tokens) > MAX_WORDS:
        return False
    kinds = {candidate.intent.slots[slot].name for slot in candidate.match.words}
    if candidate.intent.manner == "question" and kinds and kinds.isdisjoint(("text", "name", "when")):
        return False  # its values bear it out, and an answer does no harm
    label, chance = likeliest(tokens)
    on_topic = candidate.is_on_topic([token.word for token in tokens])
    if (
        not on_topic
        and candidate.match.cost >= MISHEARD_COST
        and "name" in candidate.match.words
        and 0 in candidate.match.filled
    ):
        return True  # any word may be a name, so "use 24 hour time" bears out no misheard "timer"
    if candidate.intent.name == "list_add_unasked":  # its templates fit nearly any wish
        return label != own and chances(tokens)[own] < _PLAUSIBLE
    if chances(tokens)[own] > _UNHEARD_OF or chance < LIKELY or candidate.intent.name in ALSO.get(label, ()):
        return False
    if own in ALSO and label == "volume.set":
        return False  # the labels do not tell "up 20" from "up to 20", and the templates do
    if not on_topic:
        return label not in INTENTS or chance >= SURE
    # Dictation may speak of anything, so with the skill named, only another of its own requests can win.
    is_kin = label.partition(".")[0] == own.partition(".")[0]
    return is_kin and chance >= SURE and not (candidate.dictated and "when" in candidate.match.words)
