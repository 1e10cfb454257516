"""The admiral's answer to each decision: the captain's, unless a search finds a better one."""

from random import Random

from fande.game import building, moving, opening
from fande.game.game import View
from fande.model.errors import Refused
from fande.players.admiral import defence, fighting, planning, playouts, positioning, spending
from fande.players.admiral.evaluation import turns_left
from fande.players.captain import Captain
from fande.rules.orders import Order


class Admiral(Captain):
    """A player that searches for better answers than the captain's. An effort under 1 raises `Refused`.

    >>> game = fande.new_game(1, first="klingon")
    >>> game.decision().allows(Admiral(effort=1).decide(game.view("klingon"), game.decision()))
    True
    """

    effort = 75  #: simulations for the plan of a turn; every other search takes a share of this many

    def __init__(self, seed: int = 0, effort: int | None = None) -> None:
        super().__init__(seed)
        if effort is not None:
            self.effort = effort
        if self.effort < 1:
            raise Refused(f"the admiral's effort is a count of simulations, so it cannot be {self.effort}")

    def _rng(self, view: View) -> Random:
        return playouts.rng_for(view, self.seed)

    def setup(self, view: View, decision: opening.SetUp) -> Order:
        return positioning.set_up(view, decision, super().setup(view, decision), self._rng(view), self.effort // 2)

    def production(self, view: View, decision: building.Production) -> Order:
        return spending.production(view, decision, super().production(view, decision), self.effort // 8)

    def plan(self, view: View, decision: moving.Movement) -> playouts.Orders:
        """Return every move that it means to make in the rest of this turn."""
        usual = super().movement(view, decision)
        return planning.plan(view, usual, self._rng(view), self.effort, decision.answered)

    def movement(self, view: View, decision: moving.Movement) -> Order:
        return planning.next_wave(self.plan(view, decision), decision.answered)

    def pinning(self, view: View, decision: moving.Pinning) -> Order:
        """Send on every ship that may go, as its plans assume."""
        return decision.default()

    def reaction(self, view: View, decision: moving.Reaction) -> Order:
        simulations = self.effort * min(len(decision.stack), 8) // 32  # so a swarm of small stacks costs no more
        return defence.react(view, decision, super().reaction(view, decision), simulations)

    def reserve_movement(self, view: View, decision: moving.ReserveMovement) -> Order:
        return defence.send_reserves(view, decision, super().reserve_movement(view, decision))

    def _fight(self, view: View, decision: fighting.InBattle) -> Order:
        usual = getattr(super(), decision.name)(view, decision)
        return fighting.choose(view, decision, usual, playouts.dice(self._rng(view), self.effort // 12))

    # Every decision in a battle is searched in the same way.
    withdrawal = opposition = approach = force = intensity = direction = losses = _fight
    retreat = pursuit = shedding = retreat_hex = _fight

    def retrograde(self, view: View, decision: moving.Retrogrades) -> Order:
        usual = super().retrograde(view, decision)
        if view.side is not view.position.mover or not _enemy_moves_again(view):
            return usual
        return positioning.travel(view, decision, usual, self._rng(view), self.effort * 2 // 3)

    def strategic_movement(self, view: View, decision: moving.StrategicMovement) -> Order:
        usual = super().strategic_movement(view, decision)
        if not _enemy_moves_again(view):
            return usual
        return positioning.travel(view, decision, usual, self._rng(view), self.effort // 3)

    def name_reserves(self, view: View, decision: moving.Naming) -> Order:
        usual = super().name_reserves(view, decision)
        if not _enemy_moves_again(view):
            return usual
        return positioning.name_reserves(view, decision, usual, self._rng(view), self.effort // 10)


def _enemy_moves_again(view: View) -> bool:
    return turns_left(view.position, view.side.enemy) > 0
