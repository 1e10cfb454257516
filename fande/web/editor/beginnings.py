"""What a board can begin from: the printed map, the scenario's fleets, or a file in the folder."""

from attrs import evolve

from fande.formats.positions import is_position
from fande.formats.positions.clock import Clock, read_clock, table_at
from fande.formats.positions.reading import LONGEST_POSITION, names_house_rules, read_position
from fande.formats.positions.start import Start
from fande.model.errors import Refused
from fande.model.files import read_text
from fande.model.ruleset import Rules
from fande.model.sides import FEDERATION
from fande.players.captain import Captain
from fande.players.turns import take_turn
from fande.records.record import Header, is_record, load_record, read_record
from fande.records.recording import Recording
from fande.records.starts import starts_of
from fande.web.folder import ORDERS, RECORD, Folder
from fande.web.request import PageRequest


def printed_map(rules: Rules) -> Start:
    return Start(table_at(rules, Clock(1, FEDERATION, "economics")))


def scenario_fleets(rules: Rules) -> Start:
    """Both sides' fleets where the captain would set them up, as the first turn begins."""
    recording = Recording(Header(first=FEDERATION, house_rules=rules.overrides))
    while not recording.game.position.turn:
        take_turn(recording.game, Captain(), recording.game.pending[0], recording)
    return evolve(starts_of(recording.record).find(1), answers=0)


def position_files(folder: Folder) -> list[str]:
    files = [file for file in folder.files(ORDERS) if file.stat().st_size <= LONGEST_POSITION]
    return [file.name for file in files if is_position(file.read_text("utf-8", "replace"))]


def from_file(folder: Folder, name: str, text: str) -> Start:
    """A saved game as it stands, or a position, which is under the server's rules unless it names its own."""
    if is_record(text):
        return starts_of(read_record(text)).find()
    return read_position(text, None if names_house_rules(text) else folder.rules, name)


def asked_for(request: PageRequest) -> Start | None:
    """The position that an address names: a saved game's `at` some phase or as it stands, or a file's."""
    folder = request.folder
    if name := request.text("game"):
        starts = starts_of(load_record(folder.find(name + RECORD)))
        if not request.text("at"):
            return starts.find()
        assert starts.last
        return starts.find(*read_clock(starts.last.position.rules, request.text("at"))[:3])
    if name := request.text("file"):
        return from_file(folder, name, read_text(folder.find(name)))
    begin = {"": None, "map": printed_map, "fleets": scenario_fleets}
    if request.text("begin") not in begin:
        raise Refused("a board begins from the map, the fleets, a saved game or a file")
    make = begin[request.text("begin")]
    return make(folder.rules) if make else None
