"""Quick players, and players that go wrong, which worker processes import by name."""

import os
import signal
import time
from pathlib import Path

from fande.players.base import Player
from fande.players.captain import Captain
from fande.rules.orders import DONE


class Raider(Player):
    """Attacks on the first turn only, so that a game has dice in it and is soon over."""

    def movement(self, view, decision):
        return Captain(self.seed).movement(view, decision) if view.position.turn == 1 else DONE


class Raises(Player):
    def movement(self, view, decision):
        return 1 / 0


class Exits(Player):
    def movement(self, view, decision):
        raise SystemExit(0)


class Cheats(Player):
    def setup(self, view, decision):
        return DONE


class WantsMore(Player):
    def __init__(self, seed, depth):
        super().__init__(seed)


class Chatters(Player):
    def setup(self, view, decision):
        print("thinking", flush=True)
        return decision.default()


class PressesCtrlC(Player):
    def movement(self, view, decision):
        signal.raise_signal(signal.SIGINT)


class Dies(Player):
    """Takes its process with it on the ninth deal."""

    def movement(self, view, decision):
        if self.seed == 8:
            os._exit(1)
        return DONE


class Stalls(Player):
    """Never finishes a game from the thirtieth deal on, and leaves a file named for its process to say so."""

    def movement(self, view, decision):
        if self.seed % 1000 >= 30:
            Path(f"stalled-{os.getpid()}").touch()
            time.sleep(60)
        return DONE


class Hostage(Raider):
    """The first process to reach the tenth deal writes down its id, and waits to be killed."""

    def setup(self, view, decision):
        if self.seed == 10 and (note := os.environ.get("HOSTAGE_NOTE")):
            try:
                with Path(note).open("x") as file:
                    file.write(str(os.getpid()))
                time.sleep(60)
            except FileExistsError:
                pass
        return decision.default()
