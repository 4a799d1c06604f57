"""Play the follow-ups in ``dialogs/`` to stock skills, as written and in bare lower case."""

from collections import defaultdict
from pathlib import Path

import pytest
from ovos_workshop.intents import IntentBuilder

from ovos_context_plugin.language.syntax import read_lines
from ovos_context_plugin.language.text import normalise
from ovos_context_plugin.tools.harness.assistant import PIPELINE
from tests.reading.test_sentences import as_written, without_punctuation
from tests.support import StockBlank, write_files

FILES = sorted(Path(__file__).with_name("dialogs").glob("*.txt"))
VOLUME = {"up": "louder", "down": "quieter", "set": "change"}
# Padatious learns differently each time. Without it, the plugin rescues each template.
STAGES = [each for each in PIPELINE if "adapt" in each or "context" in each]


def start(make_assistant, folder, lang, lines):
    ovos, skills = make_assistant(lang=lang, pipeline=STAGES), defaultdict(dict)
    for name, _, content in (line.partition(" = ") for line in lines if " = " in line):
        skill_id, _, file_name = name.partition("/")
        skills[skill_id][f"{lang}/{file_name}"] = content.replace("; ", "\n")
    for skill_id, files in skills.items():
        resources = str(write_files(folder / skill_id, files))
        skill = ovos.load(StockBlank, skill_id, resources_dir=resources)
        for name in (Path(each).name for each in files if each.endswith(".intent")):
            skill.on(name)
    for name, keyword in VOLUME.items():
        ovos.skills["sound"].on(IntentBuilder(name).require(keyword).require("volume"))
    return ovos


def outcome(ovos, first, *others):
    assert ovos.say(first).intent, first
    intent = [ovos.say(each).intent for each in others][-1]
    if intent is None:
        return "-"
    skill_id, _, name = intent.partition(":")
    heard = ovos.skills[skill_id].heard
    assert heard["utterances"] == [heard["utterance"]]
    return normalise(f"{name}: {heard['utterance']}")


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_each_dialog_has_its_outcome(make_assistant, tmp_path, path):
    lines = read_lines(path)
    ovos = start(make_assistant, tmp_path, path.stem, lines)
    cases = dict(line.split(" => ") for line in lines if " => " in line)
    assert len(cases) > 20
    spellings = [
        (spell(k), v) for spell in (as_written, without_punctuation) for k, v in cases.items()
    ]
    heard = [(said, outcome(ovos, *said.split(" > ")), want) for said, want in spellings]
    wrong = [f"{said} => {got}" for said, got, want in heard if got != normalise(want)]
    assert not wrong, "\n".join(wrong)
