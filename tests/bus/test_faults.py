"""Processes die in mid-dialog, and messages come twice, late and out of order."""

import pytest

from ovos_context_plugin.ovos import topics
from ovos_context_plugin.ovos.stack import STACK
from tests.bus.faults import SKILLS, FaultyRig
from tests.support import HAS_SPEC, alpha_only

TEA = [
    ("bring me some tea", "Coming up. Do you take milk?"),
    ("yes", "And a spoon of honey?"),
    ("no", "Here is your tea with milk."),
]
PIZZA = [
    ("order a large pizza", "Which topping?"),
    ("ham", "How many?"),
    ("2", "2 large with ham. Shall I order?"),
    ("yes", "Ordered: 2 large with ham."),
]
ROOMS = "default", "hall"

each_dialog = pytest.mark.parametrize("dialog", [TEA, PIZZA], ids=["tea", "pizza"])


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with FaultyRig(tmp_path_factory.mktemp("faults")) as rig:
        rig.start_core()
        rig.start_skills(*SKILLS)
        yield rig


@pytest.fixture
def rig(running):
    yield running
    running.lose("skills")
    running.lose("core")
    for room in ROOMS:
        running.client.send("clear_context", context={"session": {"session_id": room}})
    running.forget_speech()


def talk(rig, turns, rooms=ROOMS):
    for utterance, reply in turns:
        assert [rig.client.say(utterance, room) for room in rooms] == [reply] * len(rooms)


def unanswered(turns):
    return [(utterance, "") for utterance, _ in turns]


def begin_turn(rig, utterance, room, *also_held):
    """Return once the handler has run, with its writes and the end of its turn held back."""
    writes = topics.WRITE, "add_context", "remove_context"  # on testing, each goes to core as well
    rig.hold("skills", *writes, topics.HANDLER_COMPLETE, topics.HANDLED, *also_held)
    rig.client.utter(utterance, room)
    rig.wait_until_held(topics.HANDLER_COMPLETE if HAS_SPEC else topics.HANDLED)


@each_dialog
@pytest.mark.parametrize("process", ["skills", "bus"])
def test_a_dialog_outlives_a_restart_between_turns(rig, dialog, process):
    talk(rig, dialog[:2])
    rig.restart(process)
    talk(rig, dialog[2:])


@alpha_only
def test_a_dispatch_whose_old_spelling_comes_after_the_handler_is_no_cut_turn(rig):
    talk(rig, TEA[:1])
    rig.replay(rig.sent("tea.example:order.intent")[-len(ROOMS) :])
    rig.restart("skills")
    talk(rig, TEA[1:])


@each_dialog
def test_a_restart_of_core_ends_a_dialog_unless_the_client_carries_it(rig, dialog):
    talk(rig, dialog[:2])
    rig.restart("core")
    for room in ROOMS:
        talk(rig, dialog[2:] if STACK.is_carried(room) else unanswered(dialog[2:]), [room])
    talk(rig, dialog)


@each_dialog
@pytest.mark.parametrize("process", ["skills", "bus"])
def test_a_turn_cut_short_ends_its_dialog(rig, dialog, process):
    """The user has heard the next question, so the last one must not take the answer."""
    talk(rig, dialog[:1])
    for room in ROOMS:
        begin_turn(rig, dialog[1][0], room)
        assert rig.forget_speech() == [dialog[1][1]]
    rig.restart(process)
    talk(rig, unanswered(dialog[2:]))
    talk(rig, dialog)


@each_dialog
def test_a_turn_that_core_dies_in_ends_its_dialog(rig, dialog):
    """A client that carries its session still has the last one shown, and is a turn behind."""
    talk(rig, dialog[:1])
    for room in ROOMS:
        begin_turn(rig, dialog[1][0], room)
    rig.lose("skills")
    rig.restart("core")
    rig.forget_speech()
    talk(rig, unanswered(dialog[1:]))
    talk(rig, dialog)


def test_another_turn_before_the_skill_is_back_does_not_hide_the_cut(rig):
    talk(rig, TEA[:1])
    for room in ROOMS:
        begin_turn(rig, "yes", room)
    rig.lose("skills")
    rig.forget_speech()
    talk(rig, [("gibberish", "")])
    rig.restart("skills")
    talk(rig, unanswered(TEA[2:]))


def test_a_write_for_a_dead_core_revives_no_dialog(rig):
    known = len(rig.sent(topics.WRITE))
    talk(rig, TEA[:1])
    asking_about_milk = rig.sent(topics.WRITE)[known:]
    talk(rig, TEA[1:])
    rig.restart("core")
    rig.replay(asking_about_milk)
    talk(rig, unanswered(TEA[1:]))


@each_dialog
@pytest.mark.parametrize("topic", [topics.WRITE, topics.HANDLED])
def test_an_earlier_dialog_replayed_between_turns_changes_nothing(rig, dialog, topic):
    known = len(rig.sent(topic))
    talk(rig, [*TEA, *PIZZA])
    earlier = rig.sent(topic)[known:]
    for turn in dialog:
        talk(rig, [turn])
        rig.replay(earlier + earlier[::-1])
        assert rig.forget_speech() == []
    talk(rig, unanswered(dialog[1:]))


def test_writes_that_arrive_backwards_leave_the_newest(rig):
    """Each order for tea opens the question about milk, and each answer closes it."""
    for room in ROOMS:
        talk(rig, TEA[:1], [room])
        rig.hold("skills", topics.WRITE)
        talk(rig, [TEA[1], TEA[0]], [room])
        rig.release("skills", backwards=True)
        talk(rig, TEA[1:], [room])


@pytest.mark.parametrize("room", ROOMS)
def test_the_end_of_an_earlier_turn_does_not_end_this_one(rig, room):
    talk(rig, PIZZA[:1], [room])
    earlier = rig.sent(topics.HANDLED)[-1:]
    begin_turn(rig, "ham", room, *topics.SPEAK)
    rig.replay(earlier)
    assert rig.forget_speech() == []
    rig.release("skills")
    assert rig.rest_of_turn(room) == ["How many?"]
    talk(rig, PIZZA[2:], [room])


@pytest.mark.parametrize("room", ROOMS)
def test_a_skill_waits_for_the_answer_to_its_own_question(rig, room):
    """The last handler asks the plugin about milk."""
    talk(rig, TEA, [room])
    with_milk = rig.sent(topics.ANSWER)[-1:]
    talk(rig, [TEA[0], ("no", "And a spoon of honey?")], [room])
    rig.hold("core", topics.ANSWER)
    rig.client.utter("no", room)
    rig.wait_until_held(topics.ANSWER)
    rig.replay(with_milk)
    rig.release("core")
    assert rig.rest_of_turn(room) == ["Here is your tea, plain."]


def test_a_hello_from_a_dead_core_makes_no_skill_register_again(rig):
    hello = rig.sent(topics.HELLO)[-1:]
    rig.restart("core")
    talk(rig, TEA[:2])
    registered = len(rig.sent("register_intent"))
    rig.replay(hello)
    talk(rig, TEA[2:])
    assert len(rig.sent("register_intent")) == registered


@pytest.mark.parametrize("order", [1, -1], ids=["forwards", "backwards"])
def test_old_declarations_change_nothing(rig, order):
    """Some are from a process that this core never met."""
    rig.restart("skills")
    rig.restart("core")
    talk(rig, TEA[:1])
    rig.replay([*rig.sent(topics.CHANGED), *rig.sent(topics.DECLARATION)][::order])
    talk(rig, [*TEA[1:], *PIZZA])
