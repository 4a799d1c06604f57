"""Play a published skill's own sample lines to it, as it ships and with the mixin.

    python -m tests.published.trial [--lang TAG] [--lines N] SKILL_PACKAGE...

Handlers are replaced by one that takes notes, and libraries that are not installed by mocks, so
no skill reaches a service.
"""

import argparse
import ast
import random
import re
import shutil
import sys
import tempfile
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from itertools import cycle
from pathlib import Path
from unittest import mock

from ovos_spec_tools import MalformedTemplate, iter_expand

OURS = "intent_handler", "adds_context", "removes_context"
INVENTED = "zorblat", "quux mimble", "frobnitz"
SENTENCES_A_LINE = 2


def with_mixin(source):
    """The two edits that the manual asks for."""
    ours = f"from ovos_context_plugin import ContextMixin, {', '.join(OURS)}\n"
    return re.sub(
        r"(?m)^((?:@.*\n)*class \w+\()(?=[\w, ]*Skill\b)", rf"{ours}\1ContextMixin, ", source
    )


@contextmanager
def libraries_mocked(package):
    names = set()
    for node in (
        n for path in package.rglob("*.py") for n in ast.walk(ast.parse(path.read_bytes()))
    ):
        if isinstance(node, ast.Import):
            names.update(each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            names.add(node.module)
    tops = {name.partition(".")[0] for name in names} - {package.name}
    absent = {top for top in tops if not find_spec(top)}
    mocked = absent | {name for name in names if name.partition(".")[0] in absent}
    sys.modules.update({name: mock.MagicMock() for name in mocked})
    try:
        yield
    finally:
        for name in [*mocked, *(each for each in sys.modules if each.startswith(package.name))]:
            del sys.modules[name]


def noting(skill_class, notes, registered, is_gated):
    from ovos_context_plugin.skill.decorators import IntentRules  # noqa: PLC0415

    class Noting(skill_class):
        __module__ = skill_class.__module__  # OVOS finds the skill's folder by it
        translator = lang_detector = object()

        def register_intent(self, intent, handler, *args, **kwargs):
            def note(message):
                notes.append((handler.__name__, message.data))

            note.__name__ = handler.__name__
            plain = getattr(intent, "intent", intent)
            if isinstance(plain, str):
                registered.append(plain)
            else:
                built = plain.build() if hasattr(plain, "build") else plain
                groups = [[name] for name, _ in built.requires] + list(built.at_least_one)
                registered.append([list(group) for group in groups])
            if is_gated:
                rules = intent if plain is not intent else IntentRules(intent, *args, **kwargs)
                gates = [*(rules.excludes_context or ()), "never"]
                intent = replace(rules, excludes_context=gates, position=rules.position + 10**6)
            super().register_intent(intent, note, *args, **kwargs)

    return Noting


def resource_files(package, lang):
    return {
        path.name: [
            line
            for line in map(str.strip, path.read_text(encoding="utf-8-sig").splitlines())
            if line and not line.startswith("#")
        ]
        for path in sorted(package.rglob("*"))
        if path.suffix in (".intent", ".voc", ".entity", ".rx")
        and lang.lower() in map(str.lower, path.parts)
    }


def expansions(line, files, chance, count):
    """By OVOS's own expander, not ours."""
    vocabularies = {name[:-4]: lines for name, lines in files.items() if name.endswith(".voc")}
    try:
        some = [each for each, _ in zip(iter_expand(line, vocabularies), range(500), strict=False)]
    except MalformedTemplate:
        return []
    return chance.sample(some, min(count, len(some)))


def samples(files, registered, most_lines):
    """Each sentence, and for a template its file and the slots that it was given."""
    chance, invented, found = random.Random(0), cycle(INVENTED), {}

    def one_of(file_name):
        lines = [each for each in files.get(file_name, ()) if "#" not in each]
        return next(iter(expansions(chance.choice(lines), files, chance, 1) if lines else ()), None)

    for name, lines in files.items():
        chosen = chance.sample(lines, min(len(lines), most_lines)) if name in registered else ()
        for text in (
            s for line in chosen for s in expansions(line, files, chance, SENTENCES_A_LINE)
        ):
            slots = {
                k: one_of(f"{k}.entity") or next(invented) for k in re.findall("{(.+?)}", text)
            }
            found[text.replace("#", "7").format(**slots)] = name.removesuffix(".intent"), slots
    patterns = "".join(line for name in files if name.endswith(".rx") for line in files[name])
    by_keyword = {name[:-4].lower(): name for name in files if name.endswith(".voc")}
    for groups in (
        sorted(each for each in registered if isinstance(each, list)) * 2 * SENTENCES_A_LINE
    ):
        keywords = [chance.choice(group) for group in groups]
        said = (  # a keyword with no phrases and no pattern is a context key, and goes unsaid
            next(invented) if f"<{each}>" in patterns else one_of(by_keyword.get(each.lower()))
            for each in keywords
        )
        found.setdefault(" ".join(filter(None, said)), None)
    return found


def play(start, package, lang, most_lines, how, sentences=None):
    """What each sentence gave: the intent and its slots, or None."""
    from ovos_context_plugin.tools.harness.assistant import PIPELINE  # noqa: PLC0415
    from ovos_context_plugin.tools.harness.skills import SkillFolder  # noqa: PLC0415

    engines = ("padatious", "adapt", *(() if how == "stock" else ("context",)))
    pipeline = [stage for stage in PIPELINE if any(each in stage for each in engines)]
    notes, registered, heard = [], [], {}
    with tempfile.TemporaryDirectory() as folder, libraries_mocked(package):
        copy = shutil.copytree(package, Path(folder, package.name), copy_function=_link)
        if how != "stock":
            source = (copy / "__init__.py").read_text(encoding="utf-8")
            (copy / "__init__.py").unlink()
            (copy / "__init__.py").write_text(with_mixin(source), encoding="utf-8")
        skill = noting(SkillFolder.at(copy).load_class(), notes, registered, how == "gated")
        with start(pipeline=pipeline) as ovos:
            loaded = ovos.load(skill, "published.skill", resources_dir=str(copy))
            assert hasattr(loaded, "get_context") == (how != "stock")
            sentences = sentences or samples(resource_files(copy, lang), registered, most_lines)
            for sentence in sentences:
                notes.clear()
                turn = ovos.say(sentence)
                assert not turn.errors, (sentence, turn.errors)
                heard[sentence] = (
                    (turn.intent.partition(":")[2], _slots(notes[0][1])) if notes else None
                )
    return sentences, heard


def _link(source, target):
    Path(target).symlink_to(source)


def _slots(data):
    others = "utterance", "utterances", "lang", "intent_type", "target", "confidence", "__tags__"
    return {k: _plain(v) for k, v in data.items() if k not in others and isinstance(v, str) and v}


def _plain(text):
    """The engines differ from each other in case and punctuation."""
    return " ".join(re.findall(r"\w+", text.lower()))


def compare(make_assistant, package, cache, lang="en-US", most_lines=10**6):
    """For "mixin" and "gated": each sentence's verdict, with what stock and it gave.

    The runs share Padatious's `cache`, since on testing each training starts from random weights.
    """
    start = partial(make_assistant, lang=lang, intent_cache=cache)
    sentences, stock = play(start, package, lang, most_lines, "stock")
    verdicts = {}
    for how in "mixin", "gated":
        _, heard = play(start, package, lang, most_lines, how, sentences)
        for sentence, meant in sentences.items():
            meant = meant and (meant[0], {k: _plain(v) for k, v in meant[1].items()})
            found = meant, stock[sentence], heard[sentence]
            verdicts[how, sentence] = _verdict(*found), *found
    return verdicts


def _verdict(meant, stock, got):
    """Padatious gives a slot that touches a letter under a wrong name, which the mixin leaves."""
    if got == stock:
        return "same"
    mended = meant and stock and (meant[0], stock[1] | meant[1])
    return "better" if got and got in (meant, mended) else "different"


def main():
    from ovos_context_plugin.tools.harness.scratch import use_scratch  # noqa: PLC0415
    from tests.shortcuts import take_shortcuts  # noqa: PLC0415

    parser = argparse.ArgumentParser()
    parser.add_argument("packages", nargs="+", type=Path)
    parser.add_argument("--lang", default="en-US")
    parser.add_argument("--lines", type=int, default=10**6, help="the most lines of each file")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        use_scratch(Path(scratch))
        take_shortcuts()
        from ovos_context_plugin.tools.harness.assistant import Assistant  # noqa: PLC0415

        for package in asked.packages:
            verdicts = compare(
                Assistant, package.resolve(), Path(scratch, package.name), asked.lang, asked.lines
            )
            counts = Counter((how, found[0]) for (how, _), found in verdicts.items())
            print(package.name, *(f"{' '.join(k)}: {n}," for k, n in sorted(counts.items())))
            for (how, sentence), (verdict, meant, stock, got) in verdicts.items():
                if verdict == "different":
                    print(f"  {how}: {sentence!r} meant {meant}, stock {stock}, got {got}")


if __name__ == "__main__":
    main()
