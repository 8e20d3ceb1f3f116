"""Each request of a sentence goes its own way, and what was made of it can be seen."""

import pytest

from heedful.config.settings import Settings
from heedful.config.skills import Command
from heedful.conversation.exchange import Bearing, Request
from heedful.replies.fallback import Integrations
from heedful.replies.plan import Plan, Result, Step
from tests.replies.talking import Talk


class Taker:
    """A fallback that takes the requests with one of its words."""

    def __init__(self, name, words, output):
        self.name, self.words, self.output, self.asked = name, words, output, []

    def answer(self, query, cancellation):
        if any(word in query.request.text for word in self.words):
            self.asked.append(query.request.text)
            yield self.output

    def fit(self, text):
        return "open"

    def close(self):
        pass


@pytest.fixture
def house():
    return Taker("home_assistant", ["lamp", "door"], Plan((Step("home.do", "do it"),)))


@pytest.fixture
def model():
    return Taker("llm", [""], "He was an emperor")


@pytest.fixture
def talk(tmp_path, house, model):
    return Talk(
        tmp_path, integrations=Integrations([house, model], {"home.do": lambda _: Result("Switched.")})
    )


def test_a_skill_the_house_and_the_model_each_get_their_own(talk, house, model):
    reply = talk.say("who was Napoleon, turn off the lamp and set a timer for five minutes")
    assert reply == "Timer set for 5 minutes. He was an emperor. Switched."
    assert (house.asked, model.asked) == (["turn off the lamp"], ["who was Napoleon"])
    assert [(each["reader"], each["intent"], each["values"]) for each in talk.history()[0]["understood"]] == [
        ("llm", None, {}),
        ("home_assistant", None, {}),
        ("templates", "timer_start", {"duration": "five minutes"}),
    ]


def test_questions_that_belong_together_go_to_the_model_whole(talk, model):
    talk.say("who was Napoleon and where did he die")
    assert model.asked == ["who was Napoleon and where did he die"]


@pytest.mark.parametrize(
    ("said", "sent"),
    [
        ("turn on the lamp, no, the door", ["turn on the door"]),
        ("open the door, no, turn on the lamp", ["turn on the lamp"]),
        ("unlock the door, oh never mind", []),
    ],
)
def test_what_was_taken_back_never_reaches_the_house(talk, house, model, said, sent):
    talk.say(said)
    assert (house.asked, model.asked) == (sent, [])


def test_unused_words_are_handed_on_and_a_preview_changes_and_sends_nothing(talk, model):
    (reading,) = talk.responder.preview(Request("set an alarm for seven with the kettle"))
    assert (reading.record().reader, reading.record().unused) == ("learned", ["with", "the", "kettle"])
    assert talk.responder.rehearse("set a timer for five minutes") == "Timer set for 5 minutes."
    assert (talk.history(), model.asked, talk.say("how long is left")) == ([], [], "You have no timers.")
    talk.say("set an alarm for seven with the kettle")
    assert (len(model.asked), talk.actions()) == (1, [])


def test_a_no_to_a_doubtful_reading_ends_all_its_steps(tmp_path):
    talk = Talk(tmp_path)
    assert talk.say("remind me at 6 pm and 8 pm to go, and turn off the oven").endswith("?")
    talk.say("no")
    assert talk.say("what are my reminders") == "You have no reminders."


@pytest.mark.parametrize("answer", ["that would be wonderful", "i believe that's true", "sounds like a plan"])
def test_the_learned_reader_never_gives_consent(tmp_path, answer):
    talk = Talk(tmp_path)
    for said in ("add milk to the shopping list", "delete the shopping list", answer):
        talk.say(said)
    assert talk.actions()[-1]["state"] != "done"


@pytest.mark.parametrize(
    ("sentence", "said"),
    [
        ("play radio 4", "play radio four"),
        ("scene twenty one", "scene twenty one"),
        ("channel five", "channel 5"),
        ("wake the dog and flip a coin", "wake the dog and flip a coin"),
        ("give me an alarm", "give me an alarm"),
    ],
)
def test_an_owners_sentence_is_neither_split_nor_overruled(tmp_path, sentence, said):
    talk = Talk(tmp_path, Settings(commands=(Command((sentence,), ("true",), reply="Mine."),)))
    assert talk.say(said) == "Mine."


@pytest.mark.parametrize(
    ("first", "more", "joins"),
    [
        ("Set an alarm for 7.", "30 p.m.", True),
        ("set an alarm for seven", "On Saturday.", True),
        ("set a timer for ten minutes", "and thirty seconds", True),
        ("add milk to my list", "and eggs", True),
        ("note that the code is 555", "1234", True),
        ("note that the code is 555", "come here", False),
        ("set an alarm for seven", "thanks", False),
        ("set an alarm for seven", "what time is it", False),
    ],
)
def test_words_that_continue_a_request(talk, first, more, joins):
    assert bool(talk.responder.amended(first, more)) == joins


def test_side_talk_must_be_a_plain_request(tmp_path):
    talk = Talk(tmp_path)
    assert talk.say("we need to hurry up", addressed=False) is None
    talk.say("what is six times seven", addressed=False)
    assert Bearing("aside") in talk.outputs


def test_a_models_bare_number_is_no_length(tmp_path):
    tools = {tool.name: tool for tool in Talk(tmp_path).responder._repertoire.tools()}
    assert tools["timer_start"].plan({"duration": 300}).ask.text == "For how long?"
    assert tools["arithmetic_calculate"].plan({"sum": "(2+3)*4"}).say == "That's 20."
