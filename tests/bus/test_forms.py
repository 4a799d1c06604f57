from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import EXAMPLES


def wrong_orders(client, room, size, topping, count, orders):
    order = f"{count} {size} with {topping}"
    talk = ["order a medium pizza", f"no, make it {size}", topping, str(count), "yes"]
    expected = ["Which topping?"] * 2 + [
        "How many?",
        f"{order}. Shall I order?",
        f"Ordered: {order}.",
    ]
    heard = ([client.say(each, room) for each in talk] for _ in range(orders))
    return [said for said in heard if said != expected]


@pytest.mark.load
def test_rooms_order_at_once(rig, sized):
    rig.start_core()
    rig.start_skills(EXAMPLES / "pizza")
    wishes = [
        ("default", "large", "ham", 2),
        ("hall", "small", "olives", 7),
        ("den", "large", "cheese", 1),
    ]
    with ThreadPoolExecutor(len(wishes)) as pool:
        runs = pool.map(lambda wish: wrong_orders(rig.client, *wish, sized(5, 20)), wishes)
    assert list(runs) == [[], [], []]


def test_a_form_is_offered_again_after_another_skill(rig):
    rig.start_core()
    rig.start_skills(EXAMPLES / "pizza", EXAMPLES / "greeting")
    for room in ("default", "hall"):
        rig.client.say("order a pizza", room)
        assert rig.client.say("hello", room)
        assert rig.client.rooms[room].get(timeout=60) == "What size?"
        assert rig.client.say("large", room) == "Which topping?"
