import hashlib
import hmac
from datetime import date, datetime, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ovos_context_plugin.memory.conditions import parse_conditions
from ovos_context_plugin.memory.references import Scope, reference, render, target

NOW = datetime(2026, 3, 4, 12, 0, tzinfo=timezone.utc)
USER = {
    "name": "ana maria",
    "age": 18,
    "heard_age": "9",
    "zero": 0,
    "blank": "",
    "items": list("abcde"),
    "pets": [{"kind": "cat", "name": "Mia"}, {"kind": "dog", "name": "Rex"}],
    "seen": NOW.timestamp() - 60,
    "born": "2026-03-05",
}


def scope(user=USER, lang="en-US", **data):
    return Scope({"user": user.get, "global": {"secret": "s3cret"}.get}, lang, NOW, data)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{user.name | uppercase_first}", "Ana maria"),
        ("{name | uppercase_words} {{ user.name | uppercase }}", "Ana Maria ANA MARIA"),
        ("{user.name | replace('a', '|}') | lowercase}", "|}n|} m|}ri|}"),
        ("{user.items | range(1, 2)} / {user.items | range(-2, 5)}", "b, c / d, e"),
        ("{user.items | count} {user.items | last} {user.nothing | count}", "5 e 0"),
        ("{user.items | where('value', 'c') | count}", "1"),
        ("{user.pets | where('kind', 'dog') | select('name') | first}", "Rex"),
        ("{user.pets[0].name}{user.pets[9].name}", "Mia"),
        ("[{user.nothing}{user.nothing.more | uppercase}{nothing}{empty}{empty:.1f}]", "[]"),
        ("{user.nothing | default('you')} {user.zero | default(7)}", "you 0"),
        ("{user.age | spoken_number}, {heard_age | spoken_ordinal}", "eighteen, ninth"),
        ("{user.born | spoken_date} {day}", "tomorrow today"),
        ("{user.name | url_encode} {user.name | base64}", "ana%20maria YW5hIG1hcmlh"),
        ("{degrees:.1f} {day.year} {degrees | spoken_number}", "2.2 2026 two point two five"),
        ("{user.name.__class__}{user.name.upper}", ""),
        ('{"json": {"stays": 1}}', '{"json": {"stays": 1}}'),
    ],
)
def test_rendering(text, expected):
    assert render(text, scope(degrees=2.25, day=date(2026, 3, 4), empty=None)) == expected


def test_numbers_are_spoken_in_the_conversations_language():
    assert render("{user.age | spoken_number}", scope(lang="de-DE")) == "achtzehn"


def test_hmac():
    expected = hmac.new(b"s3cret", b"ana maria", hashlib.sha256).hexdigest()
    assert render("{user.name | hmac('sha256', global.secret, 'hex')}", scope()) == expected


@given(st.text() | st.sampled_from(["{global.secret}", "{{ global.secret }}", "{0}", "(a|b)"]))
def test_a_value_is_never_evaluated(value):
    assert render("<{user.x}|{y}>", scope({"x": value}, y=value)) == f"<{value}|{value}>"


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ("usr.name", "unknown store 'usr'"),
        ("_auth.uuid", "unknown store '_auth'"),
        ("user.name | shout", "unknown filter 'shout'"),
        ("user.name | attr('x')", "unknown filter 'attr'"),
        ("user.name.upper()", "only attributes"),
        ("9 ** 99999999", "only attributes"),
        ("user.name |", "bad reference"),
        ("user.name | range", "user.name | range"),
        ("user.name | spoken_number", "not a number"),
        ("user.name | hmac('sha256', global.nothing)", "key for hmac is not set"),
        ("x" * 1001, "at most 1,000"),
    ],
    ids=lambda each: each[:20],
)
def test_a_bad_reference_names_its_fault(source, fault):
    with pytest.raises(ValueError, match=fault):
        reference(source).evaluate(scope())


@given(st.text("user.name|()[]{}'\"-~%#, 0last", max_size=30))
def test_any_reference_gives_text_or_a_value_error(source):
    try:
        assert isinstance(render(f"{{u{source}}}", scope()), str)
    except ValueError as error:
        assert str(error)


def test_only_user_and_session_take_writes():
    assert [target("name"), target("session.x")] == [("user", "name"), ("session", "x")]
    for name, fault in {"global.x": "read-only", "usr.x": "unknown store", "a b": "cannot"}.items():
        with pytest.raises(ValueError, match=fault):
            target(name)


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        (("user.age", "==", 18), True),
        (("user.age", "!=", 18), False),
        (("user.age", ">=", 18), True),
        (("user.age", ">", 18), False),
        (("user.age", "<=", 18), True),
        (("user.age", "<", 18), False),
        (("user.heard_age", "<", 18), True),
        (("user.name", ">=", 18), False),
        (("user.nothing", "<", 18), False),
        (("user.nothing", ">=", 18), False),
        (("user.zero", "is_set"), True),
        (("user.nothing", "is_not_set"), True),
        (("user.zero", "is_empty"), False),
        (("user.blank", "is_not_empty"), False),
        (("user.items", "contains", "c"), True),
        (("user.name", "not_contains", "mar"), False),
        (("user.seen", "time_passed", 60), True),
        (("user.seen", "time_not_passed", 61), True),
        (("user.born", "time_passed", 0), False),
        (("user.name | spoken_number", "!=", "x"), False),
        ({"any": [("user.age", "<", 1), ("user.items | count", "==", 5)]}, True),
        ({"any": [("user.age", "<", 1), {"all": [("age", "is_set"), ("age", "<", 2)]}]}, False),
    ],
)
def test_conditions(condition, holds):
    assert (parse_conditions([condition]).why_unmet(scope()) is None) == holds


HOLDS, FAILS = ("user.age", "==", 18), ("user.name", "==", "cannot tell")
FAULTY = ("user.name | spoken_number", "is_set")


@pytest.mark.parametrize(
    ("spec", "is_fault"),
    [
        ([FAILS], False),
        ([HOLDS, FAULTY], True),
        ([FAILS, FAULTY], False),
        ({"any": [FAILS, FAILS]}, False),
        ({"any": [FAILS, {"all": [HOLDS, FAULTY]}]}, True),
        ([{"any": [FAULTY, HOLDS]}, FAILS], False),
    ],
)
def test_only_a_fault_that_decides_the_result_is_reported(spec, is_fault):
    assert parse_conditions(spec).why_unmet(scope()).is_fault is is_fault


def test_the_reason_names_each_alternative_and_no_value():
    unmet = parse_conditions({"any": [("age", "<", 1), ("name", "is_empty")]}).why_unmet(scope())
    assert unmet.reason == "needs age < 1, or needs name is_empty"


@pytest.mark.parametrize(
    "spec",
    [
        ("user.age", ">=", 18),
        [("user.age", "=>", 18)],
        [("user.age", ">=")],
        [("user.age", "is_set", True)],
        [("usr.age", "is_set")],
        [("user.age", "==", float("nan"))],
        [("user.seen", "time_passed", "a day")],
        {"either": [("user.age", "is_set")]},
        {"any": []},
    ],
)
def test_a_bad_condition_is_refused(spec):
    with pytest.raises((TypeError, ValueError)):
        parse_conditions(spec)


@pytest.mark.parametrize("name", ["age", "user.age"])
def test_a_finished_form_checks_the_users_attribute_again_however_it_is_named(name):
    conditions = parse_conditions([(name, ">=", 18), ("session.mood", "is_set")])
    assert [str(each) for each in conditions.for_finished_form.parts] == [f"{name} >= 18"]
