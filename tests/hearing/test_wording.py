from unittest.mock import Mock

from heedful.audio.samples import RATE, silence
from heedful.config.settings import Settings
from heedful.config.word_lists import load_lexicon
from heedful.conversation.actions import Recognise
from heedful.hearing.transcriber import Transcriber
from heedful.languages.wording import load_wording

like_request = load_wording("en")


def test_a_look_carries_the_score_of_its_words():
    recogniser = Mock(streaming=False, transcribe=Mock(return_value="What a lovely thought."))
    tape, lexicon = Mock(read=Mock(return_value=silence(RATE))), load_lexicon(Settings())
    hearer = Transcriber(tape, recogniser, None, None, Mock(), lexicon, Mock(), judge_wording=like_request)
    assert hearer.handle(Recognise(1, 0, 1.2, False, False)).wording < 0


def test_capitals_and_marks_change_nothing():
    assert like_request("What’s the time?", 1, True) == like_request("what's the time", 1, True) > 0


def test_words_that_there_was_no_time_for_do_not_count():
    assert like_request("that's so turn off the light", 0.4, False) == like_request("that's so", 0.4, False)


def test_a_language_with_no_network_has_no_score():
    assert load_wording("ko") is None
