"""The stack of places in replies that can be returned to. Only this module changes `State.places`.

A reply that is cut is pushed. Once nothing else needs the floor the top one is taken up again, unless the
user has said "stop" or "wait". A request that is answered meanwhile leaves the stack alone if it is an aside,
pops the reply that it corrects, and empties the stack if it changes the subject.
"""

from dataclasses import replace

from heedful.conversation.exchange import Bookmark
from heedful.conversation.passages import clause_start, letters, past_letters, spoken_letters
from heedful.conversation.state import Asked, Place, Places, Reply, State
from heedful.conversation.tokens import joined

MAX_DEPTH = 4
SHORT_ANSWER_LETTERS = 130


def of_reply(reply: Reply, heard: str) -> Place:
    """Where a reply stands when so much of it has been heard."""
    if (resumed := reply.resumes) is None:
        at = past_letters(reply.text, 0, letters(heard))
        place = Place(reply.id, reply.text, at, 0, not reply.written, reply.question, reply.asked)
        return replace(place, is_page=reply.bearing == "page", language=reply.language)
    text, start, lead_in = resumed.text, resumed.began, letters(reply.lead_in)
    writing = resumed.writing and (start < len(text) or not reply.written)
    if resumed.writing:
        rest = reply.text[past_letters(reply.text, 0, lead_in) :].strip()
        if letters(rest) > letters(text[start:]):
            text, writing = joined(text[:start], rest), not reply.written
    at = past_letters(text, start, letters(heard) - lead_in)
    reached = max(resumed.reached, resumed.heard)
    return replace(resumed, text=text, heard=at, reached=reached, writing=writing, question=reply.question)


def bookmark(place: Place, at: int | None = None) -> Bookmark:
    return Bookmark(place.id, place.text, clause_start(place.text, place.heard) if at is None else at)


def push(state: State, place: Place) -> None:
    stack = (*state.places.stack, place)[-MAX_DEPTH:]
    state.places = replace(state.places, stack=stack, last=None, held=False)


def ended(state: State, place: Place) -> None:
    """It will not go on by itself, but can still be asked about or heard again."""
    state.places = replace(state.places, last=place)


def hold(state: State) -> None:
    """Nothing goes on unasked."""
    state.places = replace(state.places, held=True, question_owed=False)


def clear(state: State) -> None:
    state.places = Places()


def owe_question(state: State) -> None:
    """A question was open, and is to be asked afresh."""
    state.places = replace(state.places, question_owed=True, owed_in=state.policy.language)


def take_up(state: State, place: Place | None) -> None:
    """It is being spoken again, which also puts any open question."""
    stack = tuple(kept for kept in state.places.stack if place is None or kept.id != place.id)
    state.places = _with_other_question(state, Places(stack))


def drop_answer_to(state: State, asked: Asked | None) -> None:
    stack = state.places.stack
    if stack and stack[-1].asked is asked:
        state.places = replace(state.places, stack=stack[:-1])


def drop_question(state: State) -> None:
    """A menu has been answered while it was being read."""
    stack = state.places.stack
    if stack and stack[-1].question:
        state.places = replace(state.places, stack=stack[:-1])


def answered(state: State, reply: Reply) -> None:
    """Settles what a request, now that it has an answer, means for the replies that it cut."""
    asked = reply.asked
    assert asked is not None
    brief = reply.bearing == "aside" and spoken_letters(reply.text) <= SHORT_ANSWER_LETTERS
    corrects = asked.marker == "correction" or reply.bearing == "replaces"
    if (
        asked.marker == "new_subject"
        or reply.bearing == "page"
        or not (corrects or brief or asked.marker or asked.answers_question)
    ):
        state.places = _with_other_question(state, Places())
    elif corrects:
        # After an aside, it is the aside that is corrected and not the reply that has since resumed.
        drop_answer_to(state, state.last_asked)
    # The responder itself puts a question of consent again, after any answer.
    kept = (place for place in state.places.stack if not (place.question and place.question.consent))
    stack = tuple(replace(place, set_aside=True) for place in kept)
    state.places = _with_other_question(state, Places(stack))
    state.last_asked = asked


def in_language(state: State) -> Places:
    """What the words now spoken can steer: the replies in their own language."""
    found, language = state.places, state.policy.language
    stack = tuple(place for place in found.stack if place.language == language)
    return replace(
        found, stack=stack, last=found.last if found.last and found.last.language == language else None
    )


def _with_other_question(state: State, places: Places) -> Places:
    """A reply puts the open question of its own language again, but never another's."""
    before = state.places
    if before.question_owed and before.owed_in != state.policy.language:
        return replace(places, question_owed=True, owed_in=before.owed_in)
    return places
