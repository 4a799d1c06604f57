import ctypes
import json
import os
import resource
import stat

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ovos_utils.json_helper import uncomment_json

from ovos_context_plugin.tools.harness.assistant import PIPELINE
from ovos_context_plugin.tools.install import edits, files
from tests.support import HAS_SPEC
from tests.tools.device import HIGH, LOW, MEDIUM, Device, config

COMMENTED = """\
// Küche
{
\t"lang": "de-DE",

\t"intents": {
\t\t# "pipeline": ["converse"],
\t\t"pipeline": [
\t\t\t"stop_high",
\t\t\t"converse",
\t\t\t// see http://example.invalid/[adapt]
\t\t\t"adapt_high", "adapt_medium",
\t\t\t"fallback_low"
\t\t]
\t}
}
"""
COMMENTED_ENABLED = COMMENTED.replace(
    '\t"converse",\n', f'\t"converse",\n\t\t\t"{HIGH}",\n'
).replace(
    '"adapt_high", "adapt_medium",', f'"adapt_high",\n\t\t\t"{MEDIUM}", "adapt_medium", "{LOW}",'
)
ENABLED = ["converse", HIGH, "adapt_high", MEDIUM, "adapt_medium", LOW, "fallback_low"]
STOCK = ["converse", "adapt_high", "adapt_medium", "fallback_low"]


@pytest.fixture
def device(tmp_path):
    return Device(tmp_path)


@pytest.fixture
def enable(cli, device):
    def enable(*options, status=0):
        result = cli("enable", *options, env=device.env)
        assert result.returncode == status, result.stderr
        assert "Traceback" not in result.stdout + result.stderr
        return result.stderr if status else result.stdout

    return enable


def test_it_starts_from_the_default_pipeline_and_undo_leaves_no_file(enable, device):
    default = device.pipeline()
    assert f"+ {HIGH}" in enable()
    pipeline = device.pipeline()
    assert [stage for stage in pipeline if stage not in (HIGH, MEDIUM, LOW)] == default
    assert [pipeline[pipeline.index(stage) - 1] for stage in (HIGH, MEDIUM, LOW)] == (
        [
            "ovos-converse-pipeline-plugin",
            "ovos-m2v-pipeline-high",
            "ovos-adapt-pipeline-plugin-medium",
        ]
        if HAS_SPEC
        else ["converse", "adapt_high", "adapt_medium"]
    )
    enable("--undo")
    assert list(device.conf.parent.iterdir()) == []


def test_it_starts_from_the_system_pipeline(enable, device):
    device.system_conf.write_text(config(*STOCK))
    enable()
    assert device.pipeline() == ENABLED


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_the_stages_are_added_and_only_once(enable, device, newline):
    device.conf.write_bytes(COMMENTED.replace("\n", newline).encode())
    enable()
    assert device.conf.read_bytes() == COMMENTED_ENABLED.replace("\n", newline).encode()
    inode = device.conf.stat().st_ino
    assert "already enabled" in enable()
    assert device.conf.stat().st_ino == inode
    enable("--undo")
    assert device.conf.read_bytes() == COMMENTED.replace("\n", newline).encode()


@pytest.mark.parametrize("text", ["", "\r\n\r\n", "// nothing yet", "{}", '{"intents": {}}\n\n'])
def test_a_file_with_no_settings(enable, device, text):
    device.conf.write_bytes(text.encode())
    enable()
    assert HIGH in device.pipeline()
    enable("--undo")
    assert device.conf.read_bytes() == text.encode()


def test_a_byte_order_mark_goes_because_ovos_cannot_read_it(enable, device):
    device.conf.write_bytes(COMMENTED.encode("utf-8-sig"))
    assert device.settings()["lang"] != "de-DE"
    assert "byte order mark" in enable()
    assert device.pipeline() == ["stop_high", *ENABLED]
    enable("--undo")
    assert device.conf.read_bytes() == COMMENTED.encode("utf-8-sig")


def test_a_wrong_order_is_repaired(enable, device):
    device.conf.write_text(config(LOW, *STOCK, HIGH, HIGH, f"{MEDIUM}m"))
    enable()
    assert device.conf.read_text() == config(*ENABLED)


def test_a_link_and_the_mode_are_kept(enable, device, tmp_path):
    target = tmp_path / "dotfile"
    target.write_text(config(*STOCK))
    target.chmod(0o640)
    device.conf.symlink_to(target)
    enable()
    assert device.conf.is_symlink()
    assert target.read_text() == config(*ENABLED)
    assert stat.S_IMODE(target.stat().st_mode) == 0o640
    assert stat.S_IMODE(device.conf.with_suffix(".conf.undo").stat().st_mode) == 0o600


def test_a_write_that_fails_halfway_leaves_the_old_file(tmp_path):
    path = tmp_path / "mycroft.conf"
    path.write_text("{}")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            files.write(path, " " * 200)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert os.listdir(tmp_path) == [path.name]
    assert path.read_text() == "{}"


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b'// one\r\n{\r\n"a": 1\r\n"b": 2}', "line 4: not valid JSON"),
        (b'{\n"a": 1 // why\n}', "line 2: a comment must"),
        (b'{"a": [1,]}', "line 1: no comma"),
        (b"[]", "one JSON object"),
        (b'{"intents": null}', '"intents" must be'),
        (b'{"intents": {"pipeline": "converse"}}', "intents.pipeline must be"),
        (b'{"intents": {"pipeline": []}}', "intents.pipeline must be"),
        ("{}".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_faulty_file_is_refused(enable, device, content, fault):
    device.conf.write_bytes(content)
    message = enable(status=1)
    assert str(device.conf) in message
    assert fault in message
    assert device.conf.read_bytes() == content
    assert list(device.conf.parent.iterdir()) == [device.conf]


def obey_file_modes():
    """Root loses its right to write anywhere. Other users never had it."""
    capbset_drop, dac_override = 24, 1
    ctypes.CDLL(None).prctl(capbset_drop, dac_override, 0, 0, 0)


@pytest.mark.parametrize("was_enabled_before", [False, True])
@pytest.mark.parametrize("locked", ["file", "folder", "linked folder"])
def test_a_read_only_place_changes_nothing(
    enable, start_cli, device, tmp_path, locked, was_enabled_before
):
    if locked == "linked folder":
        (tmp_path / "dotfiles").mkdir()
        device.conf.symlink_to(tmp_path / "dotfiles/mycroft.conf")
    if was_enabled_before:
        enable()
    device.conf.write_text(config(*STOCK))
    before = {each: each.read_bytes() for each in device.conf.parent.iterdir()}
    place = device.conf if locked == "file" else device.conf.resolve().parent
    place.chmod(0o555)
    process = start_cli("enable", env=device.env, preexec_fn=obey_file_modes)
    output = process.communicate()
    assert {each: each.read_bytes() for each in device.conf.parent.iterdir()} == before
    assert (process.returncode, *output) == (1, "", f"Error: {place} is read-only\n")


def test_it_changes_nothing_if_it_cannot_keep_the_old_file(enable, device):
    device.conf.with_suffix(".conf.undo").mkdir()
    assert "mycroft.conf.undo is a folder" in enable(status=1)
    assert os.listdir(device.conf.parent) == ["mycroft.conf.undo"]


def test_a_faulty_file_leaves_the_last_enable_to_undo(enable, device):
    device.conf.write_text(COMMENTED)
    enable()
    device.conf.write_text("{")
    enable(status=1)
    device.conf.write_text(COMMENTED_ENABLED)
    assert "Restored" in enable("--undo")
    assert device.conf.read_text() == COMMENTED


def test_a_pipeline_in_the_system_wide_xdg_folder(enable, device):
    device.xdg_conf.write_text(config(*STOCK))
    if HAS_SPEC:
        enable()
    else:  # That file outranks the user's.
        message, _, pipeline = enable(status=1).partition("\n")
        assert str(device.xdg_conf) in message
        assert os.listdir(device.conf.parent) == []
        device.xdg_conf.write_text(config(*json.loads(pipeline)))
    assert device.pipeline() == ENABLED
    assert "already enabled" in enable()


@pytest.mark.parametrize(
    "ban", [{"disable_user_config": True}, {"protected_keys": {"user": ["intents:pipeline"]}}]
)
def test_a_pipeline_that_users_may_not_set(enable, device, ban):
    device.system_conf.write_text(json.dumps({"system": ban}))
    assert f"{device.system_conf} forbids" in enable(status=1)
    assert os.listdir(device.conf.parent) == []


def test_undo_keeps_later_settings_and_drops_the_copied_pipeline(enable, device):
    device.conf.write_text('{\n  // mine\n  "lang": "de-DE"\n}\n')
    enable()
    device.conf.write_text(device.conf.read_text().replace("de-DE", "pt-PT"))
    enable("--undo")
    assert device.conf.read_text() == '{\n  // mine\n  "lang": "pt-PT"\n}\n'


def test_undo_keeps_a_stage_that_was_added_later(enable, device):
    device.system_conf.write_text(config(*STOCK))
    enable()
    device.conf.write_text(device.conf.read_text().replace('"converse"', '"mine", "converse"'))
    enable("--undo")
    assert device.pipeline() == ["mine", *STOCK]


def test_undo_keeps_a_comment_that_was_added_later(enable, device):
    device.system_conf.write_text(config(*STOCK))
    enable()
    device.conf.write_text(device.conf.read_text().replace("[\n", "[\n// mine\n"))
    enable("--undo")
    assert "// mine" in device.conf.read_text()
    assert device.pipeline() == STOCK


def test_undo_removes_stages_that_were_added_by_hand(enable, device):
    device.conf.write_text(COMMENTED_ENABLED.replace(f'\n\t\t\t"{MEDIUM}"', f' "{MEDIUM}"'))
    enable("--undo")
    assert device.conf.read_text() == COMMENTED
    assert "Nothing changed" in enable("--undo")


def test_a_stage_name_cannot_drive_the_terminal(enable, device):
    device.conf.write_text(config("converse", "\x1b]0;title\x07"))
    assert r"\x1b]0;title\x07" in enable()


def test_a_wrong_call(enable):
    assert "--undo" in enable("--und0", status=2)


@pytest.mark.parametrize(
    "pipeline",
    [
        PIPELINE,
        ["stop_high", HIGH, "adapt_high", MEDIUM, LOW, "fallback_low"],
        [HIGH, MEDIUM, LOW, "fallback_medium", "adapt_high", "adapt_medium"],
        ["converse", HIGH, "adapt_medium", "adapt_high", MEDIUM, LOW],
    ],
)
def test_placement(pipeline):
    assert edits.with_ours(edits.without_ours(pipeline)) == pipeline


def test_another_order_that_works_is_left_alone():
    pipeline = ["converse", HIGH, "adapt_high", "fallback_high", MEDIUM, "adapt_low", LOW]
    assert edits.with_ours(pipeline) == pipeline


OTHER_STAGES = [*edits.without_ours(PIPELINE), *STOCK, "stop_high", "common_qa"]
AWKWARD = st.text('a"\\/#,:[]{} é', max_size=6)
VALUES = st.recursive(
    st.none() | st.integers() | AWKWARD,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(AWKWARD, inner, max_size=2),
    max_leaves=4,
)
OTHER_SETTINGS = st.dictionaries(AWKWARD | st.just("other"), VALUES, max_size=2)


@st.composite
def config_texts(draw):
    """Any settings, with any spacing and comments between their tokens."""
    settings, intents = draw(OTHER_SETTINGS), draw(OTHER_SETTINGS)
    if others := draw(st.lists(st.sampled_from(OTHER_STAGES), max_size=6)):
        ours = draw(st.lists(st.sampled_from([HIGH, MEDIUM, LOW]), max_size=4))
        intents["pipeline"] = draw(st.permutations(others + ours))
    if intents or draw(st.booleans()):
        settings["intents"] = intents
    settings |= draw(OTHER_SETTINGS)
    gaps = st.sampled_from(["", " ", "\n", "\n\n\t", '\n  // "pipeline": [,\n', "\n# }\n  "])
    tokens = json.dumps(settings, indent=0, separators=("\n,", "\n:\n"), ensure_ascii=False)
    text = "".join(draw(gaps) + token for token in tokens.split("\n")) + draw(gaps)
    return text.replace("\n", draw(st.sampled_from(["\n", "\r\n", "\r"])))


def as_ovos_reads(text):
    """The pipeline, the other settings and the comments."""
    settings = json.loads(uncomment_json(text))
    intents = settings.pop("intents", {})
    comments = [line for line in text.splitlines() if line.lstrip().startswith(("//", "#"))]
    return intents.pop("pipeline", STOCK), (settings, intents, comments)


@given(config_texts())
def test_an_edit_changes_the_stages_and_nothing_else(text):
    pipeline, rest = as_ovos_reads(text)
    others = edits.without_ours(pipeline)

    enabled = edits.enabled(text, STOCK)
    new_pipeline, new_rest = as_ovos_reads(enabled)
    assert [stage for stage in new_pipeline if stage not in others] == [HIGH, MEDIUM, LOW]
    assert (edits.without_ours(new_pipeline), new_rest) == (others, rest)
    assert not edits.misplacements(new_pipeline)
    assert edits.enabled(enabled, STOCK) == enabled
    if pipeline == others:
        remaining = iter(enabled)
        assert all(character in remaining for character in text)

    assert as_ovos_reads(edits.undone(enabled, text, enabled)) == (others, rest)
