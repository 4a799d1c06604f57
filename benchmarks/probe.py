"""Time the plugin in a process of its own, which reads a job a line and prints a figure."""

import gc
import json
import random
import string
import sys
from pathlib import Path
from tempfile import mkdtemp

from benchmarks import SCRATCH
from benchmarks.measure import resident_mb, timed
from ovos_context_plugin import PLUGIN_ID, Slot
from ovos_context_plugin.tools.harness.assistant import PIPELINE, Assistant
from tests.support import Blank, write_files

STAGES = [each for each in PIPELINE if PLUGIN_ID in each]


def load(assistant, files):
    folder = write_files(Path(mkdtemp(dir=SCRATCH)), {"ask.dialog": "?", **files})
    return assistant.load(Blank, "probe", resources_dir=str(folder))


def match(assistant, transcripts):
    """The plugin's three stages, as core calls them. No handler runs, so the form stays open."""
    plugin = assistant.plugin
    message = assistant.message("recognizer_loop:utterance", {"utterances": transcripts})
    stages = plugin.match_high, plugin.match_medium, plugin.match_low
    return timed(lambda: any(stage(transcripts, "en-US", message) for stage in stages))


def booking():
    assistant = Assistant(pipeline=STAGES)
    slots = [Slot(kind, "ask", type=kind) for kind in ("date", "time", "number")]
    load(assistant, {"book.intent": "book"}).on("book.intent", slots=slots)
    assistant.say("book")
    assistant.get_ready()
    return assistant


def long_list(count):
    """Memory for a list that four intents share, and the time of the first answer from it."""
    letters = random.Random(count)
    words = ["".join(letters.choices(string.ascii_lowercase, k=7)) for _ in range(2 * count)]
    names = [f"{first} {last}".title() for first, last in zip(words[::2], words[1::2], strict=True)]
    intents = ["ring", "text", "mail", "find"]
    files = {f"{each}.intent": each for each in intents} | {"who.entity": "\n".join(names)}
    assistant = Assistant(pipeline=STAGES)
    gc.collect()
    before, skill = resident_mb(), load(assistant, files)
    for each in intents:
        skill.on(f"{each}.intent", slots=[Slot("who", "ask")])
    assistant.get_ready()
    times = []
    for each in intents:
        dialog = each, f"I think it was {names[7]}"
        times.append(timed(lambda dialog=dialog: [assistant.say(text) for text in dialog]))
        assert skill.heard["who"] == names[7]
    gc.collect()
    return {"mb": resident_mb() - before, "first": times[0]}


def main():
    assistant = None
    for job in map(json.loads, sys.stdin):
        if isinstance(job, int):
            figure = long_list(job)
        else:
            assistant = assistant or booking()
            figure = match(assistant, job)
        print(json.dumps({"figure": figure}), flush=True)


if __name__ == "__main__":
    main()
