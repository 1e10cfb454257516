"""Every kind of decision in one place, for a bot's type hints."""

from fande.game.battles import ApproachChoice, Pursuit, RetreatChoice
from fande.game.building import FieldRepairs, Production, Repairs
from fande.game.decision import Roll
from fande.game.encounters import BattleOrder, Opposition, Withdrawal
from fande.game.moving import Movement, Naming, Pinning, Reaction, ReserveMovement, Retrogrades, StrategicMovement
from fande.game.opening import Initiative, SetUp
from fande.game.rounds import Direction, ForceChoice, IntensityChoice, LossChoice

__all__ = [
    "ApproachChoice",
    "BattleOrder",
    "Direction",
    "FieldRepairs",
    "ForceChoice",
    "Initiative",
    "IntensityChoice",
    "LossChoice",
    "Movement",
    "Naming",
    "Opposition",
    "Pinning",
    "Production",
    "Pursuit",
    "Reaction",
    "Repairs",
    "ReserveMovement",
    "RetreatChoice",
    "Retrogrades",
    "Roll",
    "SetUp",
    "StrategicMovement",
    "Withdrawal",
]
