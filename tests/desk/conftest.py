import itertools

import pytest

from fande.desk.desk import Desk


@pytest.fixture(scope="session")
def new_desk(tmp_path_factory):
    """Makes an event whose first round is seated in the order of the names, with any odd one on the bye."""
    root, numbers = tmp_path_factory.mktemp("events"), itertools.count()

    def make(names, seated=True, **plan):
        desk = Desk.create(root / str(next(numbers)), list(names), **{"seed": 1} | plan)
        if seated:
            round = desk.pair().event.latest
            for index, name in enumerate(names):
                seats = [*(seat for table in round.tables for seat in table.players), round.bye]
                if index // 2 != seats.index(name) // 2:
                    table = seats[index // 2 * 2 :][:2]
                    round = desk.swap(name, next(s for s in table if s not in list(names)[:index])).event.latest
        return desk

    return make
