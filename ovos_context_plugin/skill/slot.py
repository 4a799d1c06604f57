"""A slot as a skill author declares it."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from inspect import Parameter, signature
from typing import Any, ClassVar

from ..forms.form import Reject
from ..reading.slots import ANY


@dataclass(frozen=True)
class Slot:
    """A value that the handler needs. `prompt` and `confirm` name ``.dialog`` files."""

    name: str
    prompt: str | None = None
    _: KW_ONLY
    type: str | None = None
    validate: Callable[..., Any] | None = None
    allow_any: bool = False
    confirm: str | None = None
    remember: bool = False
    """Whether the value is kept as ``user.<name>``, so that it is asked for only once."""

    ANY: ClassVar[str] = ANY
    """What the handler gets for "doesn't matter"."""

    def checked(self, skill: Any, value: Any) -> Any:
        """The value to keep. Raises `Reject` if the validator turns it down."""
        if self.validate is None or (self.allow_any and value == ANY):
            return value
        try:
            result = self.validate(*([skill] if _takes_skill(self.validate) else []), value)
        except ValueError as error:
            raise error if isinstance(error, Reject) else Reject() from None
        if result is None or result is True:
            return value
        if result is False:
            raise Reject
        return result


def _takes_skill(validate: Callable[..., Any]) -> bool:
    """Whether it is written like a method: ``def check(self, value)``."""
    parameters = signature(validate).parameters.values() if hasattr(validate, "__code__") else ()
    return sum(each.default is Parameter.empty for each in parameters) == 2
