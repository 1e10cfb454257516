"""A position as text, in lines such as `Klingon at 1811: 3xD7`. docs/positions.md describes them.

Position files, rule cases and mail templates all use this one reader and writer.
"""

import re

_OWN_LINE = re.compile(
    r"^[ \t]*(?:start[ \t]*:[ \t]*(?:turn ?[0-9]+\W+[fk]|(?:fed|klingon)\w*,|opening|the end)"
    r"|(?:fed\w*|klingons?)[ \t]+(?:(?:reserve|bases)[ \t]+)?at[ \t]+[0-9]{3,4}[ \t]*[:(])",
    re.I | re.M,
)


def is_position(text: str) -> bool:
    """Whether some text is meant as a position, and not as a record, an end sheet or orders."""
    return not text.lstrip().startswith("{") and bool(_OWN_LINE.search(text.replace("\xa0", " ")))
