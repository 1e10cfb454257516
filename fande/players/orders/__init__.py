"""The player that follows an orders file."""

from fande.players.orders.player import OrdersPlayer

__all__ = ["OrdersPlayer"]
