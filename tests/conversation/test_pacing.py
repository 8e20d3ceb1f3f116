from heedful.conversation import actions as a
from heedful.conversation import events as e
from heedful.conversation.heard import Word
from tests.conversation.world import TICK, World


def reply_in_pieces(*pieces):
    world = World()
    world.delays["reply"] = world.delays["synthesis"] = None
    world.send(e.Recite(" ".join(pieces)))
    reply = world.state.reply.id
    for piece in pieces:
        world.send(e.Sentence(reply, piece))
    world.send(e.Written(reply))
    return world, reply


def played(world):
    return [action.audio for action in world.actions if isinstance(action, a.Play)]


def synthesise(world, reply, text, after_s, seconds, rest=""):
    world.wait(after_s)
    words = tuple(Word(word, 0, seconds) for word in text.split())
    world.send(e.Synthesised(reply, seconds, seconds, words, rest))


LONG_CLAUSE = "there is a long way to go before this sentence comes to its end."


def test_on_a_slow_machine_a_clause_waits_until_the_next_can_follow_it():
    world, reply = reply_in_pieces("First of all,", LONG_CLAUSE)
    synthesise(world, reply, "First of all,", after_s=0.8, seconds=1.0)
    assert played(world) == []
    waited_s = 0
    while not played(world):
        world.wait(TICK)
        waited_s += TICK
    needed_s = 0.8 * len(LONG_CLAUSE) / len("First of all,")
    assert needed_s / 2 < waited_s < needed_s


def test_nothing_waits_on_a_quick_machine_or_at_the_end_of_a_sentence():
    for first, after_s in ("First of all,", 0.1), ("That is all.", 0.8):
        world, reply = reply_in_pieces(first, LONG_CLAUSE)
        synthesise(world, reply, first, after_s, seconds=1.0)
        assert played(world) == [1.0]


def test_an_opening_plays_at_once_and_a_stop_in_it_keeps_the_rest_as_unheard():
    world, reply = reply_in_pieces("It is ten past three.", "Anything else?")
    synthesise(world, reply, "It", after_s=0.1, seconds=0.3, rest="is ten past three.")
    assert played(world) == [0.3]
    world.wait(0.4)
    world.send(e.Silence())
    assert [action.urgent for action in world.actions if isinstance(action, a.Synthesise)] == [True]
    assert (world.turns[0].text, world.turns[0].unheard) == ("It", "is ten past three. Anything else?")
