"""Files of JSON lines, damaged as a disk, an editor or a mischievous opponent might."""

import json

from hypothesis import strategies as st

ODD_VALUES = st.sampled_from(
    [
        *(None, True, 0, 1, -1, 7, 1910, 1910.0, 9999, 10**30, -(10**30), 1e308, float("nan"), float("inf")),
        *("", " ", "klingon", "federation", "D7", "999xCA", "2000xD7V", "CVA(0)", "BATS", "SB, PDU", "BP", "MB"),
        *("over", "NaN", "1e999", "-5", "\x1b[2J", "\ud800", "x" * 6000, "done", "orders\n", "die 6", "stop", "end"),
        *([], [[]], [0], ["Rolled"], ["klingon", 1910], [["klingon", 1910]], {}, {"ep": "1"}, {"mail": "end"}),
    ]
)


def _places(value):
    """Every container and key in a JSON value."""
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from _places(value[key])


@st.composite
def damaged(draw, text, marked=""):
    """`text` with one fault. Half of the faults fall on lines that hold `marked`."""
    lines = text.splitlines()
    likely = [index for index, line in enumerate(lines) if marked in line]
    at = draw(st.sampled_from(likely) | st.integers(0, len(lines) - 1))
    fault = draw(st.sampled_from(["value", "value", "value", "key", "drop", "repeat", "cut", "character"]))
    if fault in ("value", "key"):
        data = json.loads(lines[at])
        container, key = draw(st.sampled_from(list(_places(data))))
        if fault == "key":
            del container[key]
        else:
            container[key] = draw(ODD_VALUES)
        lines[at] = json.dumps(data)
    elif fault in ("drop", "repeat"):
        lines[at : at + 1] = [lines[at]] * 2 * (fault == "repeat")
    else:
        column = draw(st.integers(0, len(lines[at]) - 1))
        rest = draw(st.characters(codec="utf-8")) + lines[at][column + 1 :] if fault == "character" else ""
        lines[at] = lines[at][:column] + rest
    return "\n".join(lines)
