"""The pure core against the specification's reference helpers."""

from hypothesis import given
from hypothesis import strategies as st
from ovos_spec_tools import context as spec

from ovos_context_plugin.context import store as store_module
from ovos_context_plugin.context.entry import Entry
from ovos_context_plugin.context.gates import Gates, LiveContext
from ovos_context_plugin.context.store import Store

NAMES = ["a", "b", "c", "d"]
names = st.sampled_from(NAMES)
keys = st.builds(lambda owner, name: owner + name, st.sampled_from(["", "me:", "you:"]), names)
entries = st.builds(
    Entry.checked,
    st.none() | st.sampled_from(["x", "y"]),
    st.none() | st.integers(0, 30),
    st.none() | st.integers(-1, 4),
)
contexts = st.dictionaries(keys, entries)
gates = st.lists(
    names | st.fixed_dictionaries({"key": names, "scope": st.sampled_from(["private", "shared"])}),
    max_size=3,
)
times = st.integers(0, 30)


def wire(entries):
    return {key: entry.to_wire() for key, entry in entries.items()}


def live(context, now):
    store = Store()
    store.update(context, now)
    return LiveContext(store.live(now))


@given(entries, times)
def test_liveness(entry, now):
    assert entry.is_live(now) == spec.is_live(entry.to_wire(), now)
    assert Entry.from_wire(entry.to_wire()) == entry


@given(contexts, gates, gates, times)
def test_gates(context, requires, excludes, now):
    ours = Gates(Gates.parse(requires, [], "me").requires, Gates.parse([], excludes, "me").excludes)
    is_open = ours.why_closed(live(context, now)) is None
    assert is_open == spec.gate_satisfied(wire(context), requires, excludes, "me", now)


@given(contexts, times)
def test_slot_candidates(context, now):
    ours = live(context, now)
    values = {
        name: ours.entries[key].value for name in NAMES if (key := ours.value_key(name, "me"))
    }
    assert values == spec.context_slot_candidates(wire(context), NAMES, "me", now)


@given(st.lists(st.tuples(st.dictionaries(keys, st.none() | entries), st.integers(0, 3))))
def test_each_round_sees_what_the_specification_shows_it(rounds):
    store, expected, now = Store(), {}, 0
    for writes, seconds in rounds:
        now += seconds
        store.begin_turn(now)
        spec.prune(expected, now)
        assert wire({k: e.add_turns(1) for k, e in store.in_turn(now).items()}) == expected
        spec.decrement(expected)
        store.update(writes, now)
        for key, entry in writes.items():
            expected.pop(key, None)
            expected |= {key: entry.to_wire()} if entry else {}
        assert store.size == sum(len(key) + entry.size for key, entry in store.entries.items())


@given(st.dictionaries(names, entries), st.integers(0, 6))
def test_eviction_order_within_one_holder(context, cap):
    store, usual = Store(), store_module.MAX_ENTRIES
    store_module.MAX_ENTRIES = cap
    try:
        store.update(context, 0)
    finally:
        store_module.MAX_ENTRIES = usual
    assert wire(store.entries) == spec.enforce_cap(spec.prune(wire(context), 0), cap)


def test_the_cap_is_the_specifications():
    assert store_module.MAX_ENTRIES == spec.DEFAULT_MAX_ENTRIES
