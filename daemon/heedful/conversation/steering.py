"""Words that move within a reply or ask about it. The core answers them itself, from the reply's text."""

from dataclasses import dataclass, replace
from itertools import pairwise

from heedful.conversation.events import Transcript
from heedful.conversation.passages import (
    as_sentence,
    clause_start,
    clause_starts,
    last_before,
    sentence_starts,
    step_starts,
)
from heedful.conversation.phrasebook import Phrasebook, Query
from heedful.conversation.state import Place, Places
from heedful.conversation.tokens import joined, tokens, word_count

_HARDLY_BEGUN_WORDS = 2


@dataclass(frozen=True)
class Steer:
    place: Place
    at: int  # where to go on from
    lead_in: str = ""
    pace: int = 0  # steps faster


def read(transcript: Transcript, places: Places, book: Phrasebook) -> Steer | None:
    """None if the words are not about a reply, or there is none for them to be about."""
    latest = places.last or (places.stack[-1] if places.stack else None)
    if latest is None or not latest.text:
        return None
    text = transcript.text
    query = book.query(text)
    on_a_page = (places.stack[-1] if places.stack else latest).is_page and transcript.fit != "none"
    if query and (query.looks_back or (transcript.fit != "complete" and not on_a_page)):
        for place in dict.fromkeys([latest, *reversed(places.stack)]):
            if answer := _recall(query, place, book):
                return answer
    moves = {"last_part"} if book.begs_pardon(text) else book.moves(text)
    if not moves and transcript.fit == "none":
        moves = book.likely_moves(text)
    if on_a_page and (not moves or moves & {"skip", "back", "restart", "end"}):
        return None  # the skill turns its own pages
    if not moves and query and not query.about and transcript.fit != "complete":
        moves = {"last_part"}
    again = bool(moves & {"repeat", "last_part"}) and "back" not in moves
    if not (again or places.stack) and transcript.fit == "complete":
        return None  # once a reply is over, "go back" may be for a skill
    return _move(moves, latest if again or not places.stack else places.stack[-1], book)


def _move(moves: set[str], place: Place, book: Phrasebook) -> Steer | None:
    text, over = place.text, place.heard >= len(place.text) and not place.writing
    starts = step_starts(text, book.joiners)
    current = last_before(starts, max(place.heard - 1, place.began))
    previous = last_before(starts, current - 1)
    pace = ("faster" in moves) - ("slower" in moves)
    if "restart" in moves:
        at = 0
    elif "end" in moves and not over:
        at = starts[-1]
    elif "back" in moves:
        at = current if over else previous
    elif "last_part" in moves or "repeat" in moves:
        # By the time that somebody asks, the next sentence has often begun.
        begun = word_count(tokens(text[current : place.heard])) > _HARDLY_BEGUN_WORDS
        in_list = current not in sentence_starts(text)
        at = current if begun or in_list or over or current == place.began else previous
        at = 0 if over and "last_part" not in moves else at
    elif over or not moves:
        return None
    elif "skip" in moves:
        at = next((start for start in starts if start > current), len(text))
        return Steer(place, at, book.no_more if at == len(text) and not place.writing else "", pace)
    else:
        at = clause_start(text, place.heard)
    return Steer(place, at, pace=pace)


def _recall(query: Query, place: Place, book: Phrasebook) -> Steer | None:
    """The latest clause that was heard and answers it, or failing that the latest sentence."""
    if not (query.about or query.answers):
        return None
    text, goes_on = place.text, clause_start(place.text, place.heard)
    for starts in (clause_starts(text), sentence_starts(text)):
        for start, end in reversed(list(pairwise([*starts, len(text)]))):
            if start < max(place.heard, place.reached) and query.is_answered_by(text[start:end]):
                if end >= goes_on and goes_on < len(text):
                    return Steer(place, start)  # it runs on into the rest by itself
                answer = as_sentence(text[start:end])
                return Steer(
                    place, goes_on, answer if goes_on == len(text) else joined(answer, lead_in(place, book))
                )
    return None


def lead_in(place: Place, book: Phrasebook) -> str:
    return book.lead_ins[place.returns % len(book.lead_ins)]


def resumed(steer: Steer) -> Place:
    place = steer.place
    return replace(place, began=steer.at, set_aside=False, returns=place.returns + bool(steer.lead_in))
