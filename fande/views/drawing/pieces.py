"""What stands in each hex of a position."""

from collections.abc import Iterator
from functools import lru_cache

from fande.model import status
from fande.model.board import Board
from fande.model.hexes import Hex, label
from fande.model.position import Position
from fande.model.shiplists import write_ships
from fande.model.sides import SIDES, Side
from fande.model.stacks import Stack, cripples_in, factors_of, ships_in
from fande.model.words import plural
from fande.views.drawing import art
from fande.views.drawing.geometry import Crop, centre

#: Where the things in a hex go, and at what scale. The stacks' badges take the lower corners.
_PLACES = ((0, -4, 1), (-24, -10, 0.8), (24, -10, 0.8), (-22, -24, 0.6), (22, -24, 0.6))


def pieces(position: Position, crop: Crop) -> Iterator[str]:
    """One element for each site and each stack. Things that have not changed are drawn as the same text."""
    board = position.rules.board
    sites = {*board.features, *(sortie.hex for sortie in position.sorties)}
    for side in SIDES:
        sites.update(position.bases[side], position.ledgers[side].crates)
    wrecks = {hex: side for side, hex in position.destroyed_bats}
    sites = {hex for hex in sites | wrecks.keys() if crop.shows(hex)}
    for hex in sorted(sites):
        holdings = tuple(
            (position.bases[side].get(hex, ()), position.ledgers[side].crates.count(hex), position.visitors(side, hex))
            for side in SIDES
        )
        yield _site(board, hex, holdings, hex in position.devastated, wrecks.get(hex))
    for side in SIDES:
        for hex in sorted(filter(crop.shows, position.ships[side])):
            yield _stack(side, hex, position.ships[side][hex], hex in position.ships[side.enemy], hex in sites)


@lru_cache(maxsize=2048)
def _site(
    board: Board, hex: Hex, holdings: tuple[tuple[Stack, int, int], ...], devastated: bool, wreck: Side | None
) -> str:
    """Draw the main base or planet in the middle of a hex, and any others small beside it."""
    symbols, words, owner = [], [], board.owner[hex]
    if hex in board.planets and owner is not None:
        pdus = sum("planetary" in unit.traits for unit in holdings[owner][0])
        symbols.append(art.planet(owner, board.planets[hex] == "major", pdus, devastated))
        words.append(f"{'devastated ' if devastated else ''}{board.planets[hex]} planet")
    for side, (units, crates, fighters) in zip(SIDES, holdings, strict=True):
        ring = art.capital(side) if board.features.get(hex) == "capital" else ""
        symbols += [ring + art.base(side, unit.traits, unit.crippled) for unit in units if "base" in unit.traits]
        symbols += [art.dock(side)] if any("dock" in unit.traits for unit in units) else []
        symbols += ([art.crate(side)] if crates else []) + ([art.fighters(side)] if fighters else [])
        things = {write_ships(units): units, "undeployed mobile base": crates, f"{fighters} fighters": fighters}
        words += [f"{side} {thing}" for thing, there in things.items() if there]
    if wreck is not None:
        symbols.insert(len(symbols) if hex in board.planets else 0, art.wreck(wreck))
        words.append(f"destroyed {wreck} BATS")
    if not symbols:
        return ""
    drawn = "".join(art.at(x, y, symbol, scale) for symbol, (x, y, scale) in zip(symbols, _PLACES, strict=False))
    return _group('class="site"', hex, centre(hex), "; ".join(words), drawn)


@lru_cache(maxsize=2048)
def _stack(side: Side, hex: Hex, ships: Stack, shared: bool, at_site: bool) -> str:
    count, factors, cripples = ships_in(ships), factors_of(ships), cripples_in(ships)
    reserve = any(ship.status & status.RESERVE for ship in ships)
    x, y = centre(hex)
    x += (17, -17)[side] if shared else 0  # each on the side of the hex that faces its own territory
    words = f"{side} {write_ships(ships)} ({plural(count, 'ship')}, {factors} factors)"
    drawn = art.counter(side, count, factors, cripples, reserve, wide=not shared)
    return _group(f'class="stack" data-side="{side.key}"', hex, (x, y + (20 if at_site else 6)), words, drawn)


def _group(kind: str, hex: Hex, place: tuple[int, int], words: str, drawn: str) -> str:
    title = f"<title>{label(hex)}: {art.escaped(words)}</title>"
    return f'<g {kind} data-hex="{label(hex)}" transform="translate({place[0]} {place[1]})">{title}{drawn}</g>'
