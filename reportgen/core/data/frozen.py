"""Frozen dataclasses that are quick to declare.

`dataclass` compiles six methods for each class, which for this package's hundreds is a fifth of a small run. Here the
three that compare and show share their code.
"""

from dataclasses import dataclass, field, fields
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    """As `dataclass(frozen=True)`."""
    # Without a docstring, `dataclass` works one out from the signature.
    cls.__doc__ = cls.__doc__ or cls.__name__
    made: Any = dataclass(frozen=True, eq=False, repr=False)(cls)
    names = [each.name for each in fields(made) if each.compare]

    def values(self: T) -> tuple[Any, ...]:
        return tuple([getattr(self, name) for name in names])

    def is_equal(self: T, other: T) -> Any:
        return values(self) == values(other) if type(other) is type(self) else NotImplemented

    def shown(self: T) -> str:
        return f"{type(self).__qualname__}({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"

    for name, method in {"__eq__": is_equal, "__hash__": lambda self: hash(values(self)), "__repr__": shown}.items():
        if name not in vars(cls):
            setattr(cls, name, method)
    return cls
