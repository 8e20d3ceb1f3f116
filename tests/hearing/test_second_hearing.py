from unittest.mock import Mock

import pytest

from heedful.config.settings import Settings
from heedful.config.word_lists import load_lexicon
from heedful.conversation.actions import Recognise
from heedful.conversation.exchange import Strain
from heedful.hearing.second_hearing import best_hearing
from heedful.hearing.tape import Tape
from heedful.hearing.transcriber import Transcriber

REQUESTS = {
    "list my timers": Strain(0.0),
    "what is one": Strain(0.0),
    "set the alarm": Strain(0.0),
    "set the alarm for seven tomorrow": Strain(0.0),
    "turn off the alarm": Strain(0.0, destroys=True),
    "sat the alarm": Strain(0.9),
}


def hear(first, *rivals, hurry=False):
    def within(reach):
        return [hearing for hearing in ((first, 0.0), *rivals) if hearing[1] <= reach]

    return best_hearing(first, within, lambda text: REQUESTS.get(text, Strain()), hurry)


def test_a_close_rival_that_is_a_request_beats_words_that_are_none():
    assert hear("this my time risk", ("this my time", 0.4), ("list my timers", 3.0)) == "list my timers"


def test_a_rival_that_sounds_quite_different_does_not():
    assert hear("this my time risk", ("list my timers", 7.0)) == "this my time risk"


def test_a_plain_request_is_left_alone():
    assert hear("set the alarm", ("list my timers", 0.3)) == "set the alarm"


def test_an_awkward_request_gives_way_less_readily_while_the_user_waits():
    assert hear("sat the alarm", ("set the alarm", 1.5)) == "set the alarm"
    assert hear("sat the alarm", ("set the alarm", 1.5), hurry=True) == "sat the alarm"


@pytest.mark.parametrize(
    ("first", "rival"),
    [
        ("turn off the lamp", ("turn off the alarm", 2.0)),
        ("don't set the alarm for seven tomorrow", ("set the alarm for seven tomorrow", 1.0)),
        ("shouldn't set the alarm for seven tomorrow", ("set the alarm for seven tomorrow", 1.0)),
        ("what is one hundred of those", ("what is one", 1.0)),
    ],
)
def test_a_rival_adds_no_destruction_and_drops_no_negation_or_ending(first, rival):
    assert hear(first, rival) == first


@pytest.mark.parametrize(("over_ring", "heard"), [(True, "I'm up."), (False, "I mop.")])
def test_over_a_ring_a_close_rival_that_dismisses_it_is_preferred(over_ring, heard):
    recogniser = Mock(streaming=False)
    recogniser.transcribe.return_value = "I mop."
    recogniser.other_hearings.return_value = [("I mop.", 0.0), ("I'm up.", 0.5)]
    hearer = Transcriber(Tape(), recogniser, None, None, Mock(), load_lexicon(Settings()), Mock())
    assert hearer.handle(Recognise(1, 0, 1, final=True, whole=False, over_ring=over_ring)).text == heard
