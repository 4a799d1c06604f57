"""Find the attribute references, writes and conditions that would fail when used."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from ...language.syntax import numbered_lines
from ...memory.conditions import parse_conditions
from ...memory.references import REFERENCE, STORES, data_name, reference, target
from .outline import Mention, Outline, Place


def attribute_faults(skill: Outline) -> Iterator[Mention]:
    for place, attempt in _attempts(skill) if skill.has_mixin else ():
        try:
            attempt()
        except (TypeError, ValueError) as error:
            yield Mention(str(error), place)


def _attempts(skill: Outline) -> Iterator[tuple[Place, Callable[[], object]]]:
    for read in skill.attribute_reads:
        yield read.place, partial(_check, read.text, set())
    for write in skill.attribute_writes:
        yield write.place, partial(target, write.text)
    for condition in skill.conditions:
        yield condition.place, partial(parse_conditions, [condition.value])
    for path in (each for paths in skill.locales.files.values() for each in paths):
        with suppress(ValueError):  # a file that is not UTF-8 has a finding of its own
            for number, line in numbered_lines(path).items() if path.suffix == ".dialog" else ():
                for source in (found[2].strip() for found in REFERENCE.finditer(line)):
                    name = data_name(source)
                    if name is None or (
                        source.startswith(f"{name}.") and name not in skill.data_names
                    ):
                        yield Place(path, number), partial(_check, source, skill.data_names)


def _check(source: str, data_names: set[str]) -> None:
    reference(source).check({*STORES, *data_names})
