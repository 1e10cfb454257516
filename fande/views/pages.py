"""What our HTML pages share: one stylesheet, one base template, and escaping that is always on."""

from functools import cache
from pathlib import Path

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from fande.model.board import label
from fande.model.shiplists import write_ships
from fande.model.sides import SIDES

STYLESHEET = Path(__file__).parent / "templates" / "fande.css"


@cache
def environment(package: str = "fande.views") -> Environment:
    """Templates from a package's `templates` folder, which may extend `page.html` or include `fande.css`."""
    loader = ChoiceLoader([PackageLoader(name) for name in dict.fromkeys([package, "fande.views"])])
    pages = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    pages.filters.update(hex=label, ships=write_ships)
    pages.globals.update(SIDES=SIDES)
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return pages


def render(package: str, template: str, /, **values: object) -> str:
    return environment(package).get_template(template).render(values)
