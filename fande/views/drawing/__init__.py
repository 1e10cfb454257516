"""The one drawing of the map, as SVG that stands alone or goes into a page.

For a page's script, whatever can be pointed at has `data-hex`: `.hex`, `.legal`, `.heat`, `.site`, and
`.stack`, which has `data-side` too. Marks that lie over them let clicks through.
"""

from collections.abc import Iterable, Mapping

from markupsafe import Markup

from fande.model.hexes import Hex
from fande.model.position import Position
from fande.model.ruleset import Rules
from fande.views.drawing import art, ground, marks
from fande.views.drawing.geometry import Crop, action
from fande.views.drawing.legend import key
from fande.views.drawing.marks import Arrow, Heat
from fande.views.drawing.pieces import pieces


def draw(
    position: Position,
    *,
    crop: Crop | None = None,
    arrows: Iterable[Arrow] = (),
    heat: Mapping[Hex, Heat] | None = None,
    heat_title: str = "",
    legend: bool = True,
    title: str = "",
) -> Markup:
    """Draw a position. It is cropped to the action unless a crop is given, and every contested hex is a battle.

    The title is written over the legend, which explains only the kinds of thing that are drawn.
    """
    arrows, heat = list(arrows), heat or {}
    crop = crop or action([position], [*heat, *(hex for arrow in arrows for hex in arrow.path)])
    heat = {hex: spot for hex, spot in heat.items() if crop.shows(hex)}
    tints, tags = heat_layers(position, heat)
    under, over = layers(position, crop, arrows)
    drawn = _board(position.rules, crop, tints, "".join(under), "".join(over)) + f'<g pointer-events="none">{tags}</g>'
    left, top, width, height = crop.box
    if legend:
        symbols, depth = key(width, heat_title, title, stacks=any(position.ships), marked=bool(under))
        drawn, height = drawn + art.at(left, top + height, symbols), height + depth
    return _svg((left, top, width, height), title or "The map", drawn)


def heat_layers(position: Position, heat: Mapping[Hex, Heat]) -> tuple[str, str]:
    """The tints that lie under the borders, and the tags that lie over everything."""
    crowded = position.ships[0].keys() | position.ships[1].keys()
    tags = "".join(marks.heat_label(hex, spot.label, hex in crowded) for hex, spot in heat.items() if spot.label)
    return marks.heat_tints(heat), tags


def layers(
    position: Position,
    crop: Crop,
    arrows: Iterable[Arrow] = (),
    battles: Iterable[Hex] | None = None,
    selected: Iterable[Hex] = (),
) -> tuple[list[str], list[str]]:
    """The elements that go in the `.marks` and `.pieces` groups of an `empty_board`."""
    battles = position.rules.board.hexes(position.contested()) if battles is None else list(battles)
    rings = [marks.selection(hex, hex in battles) for hex in selected]
    under = [*map(marks.arrow, arrows), *rings, *map(marks.battle, battles)]
    return list(dict.fromkeys(filter(None, under))), list(filter(None, pieces(position, crop)))


def empty_board(rules: Rules, crop: Crop) -> Markup:
    """The hexes alone, for a page that shows many positions on one board."""
    return _svg(crop.box, "The map", _board(rules, crop, "", "", ""))


def draw_legend(width: int = 700, heat_title: str = "") -> Markup:
    """The key by itself, for a page that puts it elsewhere than under the map."""
    symbols, height = key(width, heat_title)
    return _svg((0, 0, width, height), "Key to the map", symbols, "map-key")


def _board(rules: Rules, crop: Crop, tints: str, under: str, over: str) -> str:
    return (
        f"{ground.hexes(rules, crop)}{tints}{ground.borders(rules, crop)}"
        f'<g class="marks" pointer-events="none">{under}</g><g class="pieces">{over}</g>'
    )


def _svg(box: tuple[int, int, int, int], title: str, drawn: str, kind: str = "map") -> Markup:
    left, top, width, height = box
    return Markup(
        f'<svg xmlns="http://www.w3.org/2000/svg" class="{kind}" viewBox="{left} {top} {width} {height}" role="img" '
        f'aria-label="{art.escaped(title)}" font-family="{art.FONT}" text-anchor="middle" stroke-linejoin="round" '
        f'stroke-linecap="round"><rect x="{left}" y="{top}" width="{width}" height="{height}" fill="{art.PAPER}"/>'
        f"{drawn}</svg>"
    )
