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


# Model-written: what the user says, and the end of what they hear.
HEARD_RIGHT = [
    ("bring me some tea", "Do you take milk?"),
    ("yes but is there a lighter one", ""),
    ("not right now thanks", "And a spoon of honey?"),
    ("yup, that sounds good", "Here is your tea with honey."),
    ("order a pizza", "What size?"),
    ("I'm a large", "Which topping?"),
    ("I'm allergic to ham", "Which topping?"),
    ("olives and mushrooms", "Do you mean olives or mushrooms?"),
    ("the first one", "How many?"),
    ("half a dozen", "6 large with olives. Shall I order?"),
    ("yes but how much is a small one", "6 large with olives. Shall I order?"),
    ("I would like three pizzas", "3 large with olives. Shall I order?"),
    ("Yes, that works for me. How long will it take?", "Ordered: 3 large with olives."),
    ("find me a restaurant", "What kind of food?"),
    ("Chinise", "Do you mean chinese?"),
    ("that's right", "Which part of town?"),
    ("I don't mind, but nothing expensive", "What price range?"),
    ("cheap, please", "chinese food, cheap, in the centre."),
    ("and Indian, too", "indian food, cheap, in the west."),
]


def test_tea_pizza_and_a_restaurant_as_people_say_them(rig):
    rig.start_core()
    rig.start_skills(*(EXAMPLES / name for name in ("tea", "pizza", "restaurant")))
    for room in ("default", "hall"):
        for utterance, ending in HEARD_RIGHT:
            said = rig.client.say(utterance, room)
            assert said.endswith(ending) and bool(said) == bool(ending), (utterance, said)
