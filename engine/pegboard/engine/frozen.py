"""Frozen dataclasses that are cheap to make, for the values that every move makes anew."""

from dataclasses import dataclass
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")

_INIT = """
def __init__({parameters}):
    set_class(self, Thawed)
    {assignments}
    self.__class__ = Frozen
"""


@dataclass_transform(frozen_default=True)
def frozen(cls: type[T]) -> type[T]:
    """`@dataclass(frozen=True, slots=True)`, for a final class with no `__post_init__`.

    The standard `__init__` gets past its own guard with a call for each field. This one fills
    the object in as an unguarded twin, which makes a whole match with its updates a fifth faster.
    """
    made: Any = dataclass(frozen=True, slots=True)(cls)
    names = made.__slots__
    scope: dict[str, Any] = {
        "Frozen": made,
        "Thawed": type(cls.__name__, (), {"__slots__": names}),
        "set_class": vars(object)["__class__"].__set__,
    }
    assignments = "; ".join(f"self.{name} = {name}" for name in names)
    exec(_INIT.format(parameters=", ".join(["self", *names]), assignments=assignments), scope)
    for detail in ("__defaults__", "__annotations__", "__qualname__"):
        setattr(scope["__init__"], detail, getattr(made.__init__, detail))
    made.__init__ = scope["__init__"]
    return made  # type: ignore[no-any-return]
