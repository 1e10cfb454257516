"""Hexes by number. A hex is the number printed on it: two digits for the column, then two for the row."""

from fande.model.errors import Malformed

Hex = int


def label(hex: Hex) -> str:
    return str(hex) if hex > 999 else f"{hex:04}"


def read_hexes(text: str) -> tuple[Hex, ...]:
    words = text.replace(",", " ").split()
    for word in words:
        if not (word.isascii() and word.isdigit() and len(word) in (3, 4)):
            raise Malformed(f"{word[:40]!r} is not a hex", "write four digits, such as 2010")
    return tuple(map(int, words))


def distance(one: Hex, other: Hex) -> int:
    """The number of hexes from one to another, whatever lies between."""
    column, row, other_column, other_row = one // 100, one % 100, other // 100, other % 100
    across = other_column - column
    down = other_row - (other_column + 1) // 2 - row + (column + 1) // 2
    return (abs(across) + abs(down) + abs(across + down)) // 2
