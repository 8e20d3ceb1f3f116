from pathlib import Path

import pytest

from heedful.config.settings import Settings
from heedful.config.skills import SkillSettings
from tests.replies.talking import Talk

SETTINGS = Settings(skills=SkillSettings(folders=(Path(__file__).parents[2] / "examples" / "order_desk",)))
STATUS = (
    "Your order will arrive at 7 PM. The delivery partner is Ravi. You can track the order in the app."
    " Your total is 450 rupees."
)


@pytest.fixture
def desk(tmp_path):
    return Talk(tmp_path, SETTINGS)


def test_the_total_is_news_until_it_has_been_heard(desk):
    assert desk.say("Hey Jarvis, where is my order?", cut_after="The delivery partner") == STATUS
    assert desk.say("Wait, can I change the address?").startswith("Yes, you can change the address")
    assert desk.say("How much is it?") == "Your total is 450 rupees."
    assert desk.say("How much is it?") == "As I said, it's 450 rupees."


@pytest.mark.parametrize(
    ("start", "wordings"),
    [
        (
            "Your order will arrive at 7 PM",
            "where's my package|track my order please|what's the status of my order"
            "|any update on my delivery|has my order shipped yet|when will my food get here"
            "|Where is my oder?|can you check on my order",
        ),
        (
            "Yes, you can change",
            "could I update the delivery address|hold on I need to change my address"
            "|is it too late to change the address|can you send it somewhere else|the address is wrong"
            "|Weight, can I change the address?|how do I change where it's delivered",
        ),
        (
            "Your total is",
            "what's the total|how much do I owe|what does it cost|and how much was that"
            "|okay what's the price|how much will that be|what's the total amount|how much did it come to",
        ),
    ],
)
def test_it_takes_other_wordings(desk, start, wordings):
    for wording in wordings.split("|"):
        assert desk.say(wording, cut_after="").startswith(start), wording


def test_the_menu_can_be_answered_midway_and_the_refund_is_confirmed(desk):
    desk.say("I have a problem with my order", cut_after="a refund,")
    assert "refund" in desk.question.answers
    assert desk.responder.fit("Refund.") == "complete"
    assert desk.say("Refund.", standing="early") == "Cancel your order and refund 450 rupees?"
    assert desk.say("yes").startswith("Your order is cancelled")
    assert desk.say("where is my order") == "Your order was cancelled and refunded."


def test_a_menu_takes_a_place_in_it_and_a_new_address_is_read_back(desk):
    desk.say("customer support")
    assert desk.say("the last one").startswith("Yes, you can change")
    assert desk.say("12 Park Road") == "Shall I send the order to 12 Park Road?"
