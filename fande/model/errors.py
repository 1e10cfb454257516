"""The ways in which input is refused."""

from collections.abc import Iterable

from fande.model.words import sentence


class Refused(Exception):
    """Input that cannot be used. `reason` names the cause, and `fix` says what to do if we know.

    >>> str(fande.Refused("there is no hex 9999", "write one of the map"))
    'there is no hex 9999; write one of the map'
    """

    def __init__(self, reason: str, fix: str = "") -> None:
        super().__init__(reason, fix)
        self.reason = reason
        self.fix = fix

    def __str__(self) -> str:
        if self.fix and self.reason.endswith("?"):
            return f"{self.reason} {sentence(self.fix)}"
        return f"{self.reason}; {self.fix}" if self.fix else self.reason


class Malformed(Refused):
    """Text that cannot be read.

    >>> fande.score_fleet("federation", "D7")
    Traceback (most recent call last):
    fande.model.errors.Malformed: D7 is a Klingon ship, not a Federation one
    """


class Ambiguous(Refused):
    """Text that can be read in more than one way.

    >>> fande.score_fleet("klingon", "D7 crippled D6")
    Traceback (most recent call last):
    fande.model.errors.Ambiguous: is it the D7 or the D6 that is crippled? Write 'D7*, D6' or 'D7, D6*'
    """


class Illegal(Refused):
    """An order that breaks a rule, whose number is in `rule`.

    >>> fande.new_game(seed=1, first="klingon").answer("Home at 2010: all")
    Traceback (most recent call last):
    fande.model.errors.Illegal: the Home fleet sets up in 1411, and 2010 is not (rule S2)
    """

    def __init__(self, rule: str, reason: str, fix: str = "") -> None:
        super().__init__(reason, fix)
        self.args = (rule, reason, fix)
        self.rule = rule

    def __str__(self) -> str:
        return f"{super().__str__()} (rule {self.rule})"


class WrongKind(Illegal):
    """An answer that is not the kind of order that the decision asks for."""


class Remediable(Refused):
    """A refusal that one of the judge's operations would overcome.

    `remedy` names it, with a field if need be, as in "pair.rematch". The terminal shows it as a command, and a page
    as a link to the form.
    """

    def __init__(self, reason: str, fix: str, remedy: str) -> None:
        super().__init__(reason, fix)
        self.args = (reason, fix, remedy)
        self.remedy = remedy


def newer_format(what: str, version: int, known: int) -> Malformed:
    return Malformed(f"{what} has format version {version}, and this fande reads up to {known}", "upgrade fande")


def nearest(word: str, names: Iterable[str], sure: bool = False) -> str:
    """Suggest the names that are close to a misspelt one, if any are. `sure` takes only one that is very close."""
    import difflib

    spellings = {name.casefold(): name for name in names}
    most, likeness = (1, 0.8) if sure else (3, 0.5)
    close = difflib.get_close_matches(word[:80].casefold(), sorted(spellings), most, likeness)
    return f"did you mean {' or '.join(spellings[name] for name in close)}?" if close else ""
