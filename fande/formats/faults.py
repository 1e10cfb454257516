"""The faults of a file that a player has written, each with its line and its fix."""

from attrs import frozen

from fande.model.errors import Illegal, Refused
from fande.model.words import plural


@frozen
class Fault:
    line: int
    text: str
    reason: str
    rule: str = ""
    fix: str = ""

    @classmethod
    def of(cls, line: int, text: str, error: Refused) -> "Fault":
        return cls(line, text, error.reason, error.rule if isinstance(error, Illegal) else "", error.fix)

    @property
    def cause(self) -> str:
        return f"{self.reason} (rule {self.rule})" if self.rule else self.reason

    def __str__(self) -> str:
        where, fix = f"line {self.line}: " if self.line else "", f"; {self.fix}" if self.fix else ""
        return f"{where}{self.cause}{fix}"


class FaultyFile(Refused):
    def __init__(self, name: str, faults: list[Fault]) -> None:
        count = plural(len(faults), "fault")
        super().__init__("\n  ".join([f"{name} has {count}", *map(str, faults)]))
        self.args = (name, faults)
        self.faults = faults
