"""Gives a compiled class whatever its plain one has and games spend no time in."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import attrs


def unmarked(**_: bool) -> Callable[[type], type]:
    """Stands in for `mypyc_attr`, which matters only to the compiler."""
    return lambda cls: cls


def as_tuple(items: list[Any]) -> Any:
    return tuple(items)


class _Attributes:
    """What `attrs.evolve` and `attrs.asdict` read. It is made on first use, to keep start-up quick."""

    def __init__(self, names: list[str]) -> None:
        self._names = names

    @cached_property
    def _made(self) -> object:
        return attrs.fields(attrs.make_class("Fields", self._names))

    def __get__(self, instance: object, owner: type) -> object:
        return self._made


def finish(cls: type, doc: str | None, kind: str, names: list[str], shown: list[str] | None) -> None:
    """`kind` is what made the plain class, and `shown` the fields in its repr, if it has none of its own."""
    cls.__doc__ = doc
    if not kind:
        return

    def values(self: object) -> dict[str, object]:
        return {name: getattr(self, name) for name in names}

    def reduce(self: object) -> tuple[Callable[[], object], tuple[()]]:
        return partial(type(self), **{name.lstrip("_"): value for name, value in values(self).items()}), ()

    added: dict[str, object] = {"__match_args__": tuple(names), "__reduce__": reduce}
    if shown is not None:
        added["__repr__"] = lambda self: f"{cls.__name__}({', '.join(f'{n}={getattr(self, n)!r}' for n in shown)})"
    if kind == "NamedTuple":
        added |= {"_fields": tuple(names), "_asdict": values}
        added["__iter__"] = lambda self: iter(values(self).values())
    else:
        added["__attrs_attrs__"] = _Attributes(names)
    for name, value in added.items():
        if name not in vars(cls):
            setattr(cls, name, value)
