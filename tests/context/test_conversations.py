import pytest
from hypothesis import given
from hypothesis import strategies as st

from ovos_context_plugin.context.conversation import Conversation, Conversations
from ovos_context_plugin.context.entry import MAX_VALUE_BYTES, Entry
from ovos_context_plugin.context.store import MAX_BYTES, Store
from ovos_context_plugin.context.writes import Write

ARTICLE = Entry.checked("x" * MAX_VALUE_BYTES)
steps = st.lists(
    st.tuples(st.sampled_from(["s:a", "s:b", "shared"]), st.none() | st.sampled_from("xy"))
    | st.just(("s:", None)),
    max_size=8,
)


def values_after(writes):
    conversation = Conversation()
    for write in writes:
        Write.from_wire(write.to_wire()).apply(conversation, 0)
    return {key: entry.value for key, entry in conversation.store.entries.items()}


@given(steps, st.randoms(use_true_random=False))
def test_repeated_and_reordered_writes_change_nothing(steps, random):
    writes = [
        Write("room", target, value and Entry(value), "s", "writer", number, 0)
        for number, (target, value) in enumerate(steps)
    ]
    shuffled = writes * 2
    random.shuffle(shuffled)
    assert values_after(shuffled) == values_after(writes)


def test_a_value_is_limited_in_bytes_not_characters():
    with pytest.raises(ValueError, match="256 KiB"):
        Entry.checked("é" * (MAX_VALUE_BYTES // 2 + 1))


def test_a_full_session_evicts_what_would_end_first():
    store = Store()
    store.update({"a": ARTICLE, "soon": Entry.checked(ARTICLE.value, 10), "b": ARTICLE}, 0)
    assert store.update({"c": ARTICLE}, 0) == ["soon"]
    assert list(store.entries) == ["a", "b", "c"]


def fill(conversations, session_id, entries):
    with conversations.editing(session_id) as conversation:
        conversation.store.update(entries, 0)


def test_the_longest_idle_of_too_many_sessions_goes_first():
    conversations = Conversations()
    for number in [*range(10_000), 0, 10_000]:
        fill(conversations, str(number), {})
    assert len(conversations) == 10_000
    assert conversations.get("0") and conversations.get("2") and not conversations.get("1")


def test_the_longest_idle_goes_first_when_all_sessions_pass_64_mib():
    conversations = Conversations()
    for number in range(300):
        fill(conversations, str(number), {"article": ARTICLE})
    assert len(conversations) == 255
    assert conversations.get("45") and not conversations.get("44")


@pytest.mark.parametrize("expires_at", [None, 100])
def test_a_stale_copy_does_not_bring_a_removed_key_back(expires_at):
    conversation, entry = Conversation(), Entry("x", expires_at)
    conversation.write("s:key", entry, 0)
    conversation.write("s:key", None, 1)
    for now in 2, 3:
        conversation.begin_turn({"s:key": entry, "new": Entry("y")}, {}, now, is_carried=False)
        assert list(conversation.store.entries) == ["new"]


def test_a_carried_session_keeps_a_late_write_and_yields_to_its_client():
    conversation = Conversation()
    conversation.begin_turn({"kept": Entry("1"), "dropped": Entry("2")}, {}, 0, is_carried=True)
    conversation.note_sent({"kept": Entry("1"), "dropped": Entry("2")}, is_carried=True)
    conversation.write("late", Entry("3"), 1)
    conversation.begin_turn({"kept": Entry("1")}, {}, 2, is_carried=True)
    assert list(conversation.store.entries) == ["kept", "late"]


def test_a_skill_that_overfills_loses_its_large_values_and_not_its_flags():
    store = Store()
    store.update({"s:locked": Entry(None, 5), "other:essay": Entry.checked(ARTICLE.value, 9)}, 0)
    assert store.update({f"s:{name}": ARTICLE for name in "abc"}, 0) == ["s:a"]


@given(
    st.lists(st.tuples(st.sampled_from("ab"), st.integers(0, 9), st.integers(0, MAX_VALUE_BYTES)))
)
def test_no_writes_overfill_a_store_or_cost_a_small_holder_its_key(writes):
    store = Store()
    store.update({"door:locked": Entry(None, 5)}, 0)
    for skill, name, size in writes:
        store.update({f"{skill}:{name}": Entry("x", size=size)}, 0)
        assert "door:locked" in store.entries and store.size <= MAX_BYTES


@given(st.integers(-9999, 9999), st.integers(2, 500))
def test_a_write_lives_as_long_whatever_its_writers_clock_says(skew, ttl):
    conversation, sent_at = Conversation(), 10_000 + skew
    Write("room", "s:a", Entry(None, sent_at + ttl), "s", "w", 0, sent_at).apply(
        conversation, 10_000
    )
    assert conversation.store.entries["s:a"].expires_at == pytest.approx(10_000 + ttl, abs=1)
