"""What a player binds before dice are rolled, the seal that hides it, and the dice that two secrets give."""

import hashlib
import json
import re
import secrets
from collections.abc import Mapping
from functools import cache
from importlib import metadata
from typing import Any

from attrs import asdict, field, frozen

from fande.model.errors import Malformed
from fande.model.files import PACKAGE, bundled

#: The folders whose code and figures decide what bound orders and bots answer.
_DECIDING = ("model", "rules", "game", "formats", "analysis", "players", "data")
_TOKEN = re.compile(r"[0-9a-f]{64}")


def digest(purpose: str, *parts: object) -> str:
    """SHA-256 of some values. JSON keeps them apart, and `purpose` keeps one use from passing for another."""
    return hashlib.sha256(json.dumps(["fande mail 1", purpose, *parts], sort_keys=True).encode()).hexdigest()


def token() -> str:
    return secrets.token_hex(32)


def is_token(value: object) -> bool:
    return isinstance(value, str) and bool(_TOKEN.fullmatch(value))


@frozen
class Envelope:
    """One player's part in one exchange. Each is made with a fresh secret and a fresh salt."""

    orders: str = ""  #: an orders file for this player turn alone, which names its built-in bot
    answer: str | None = None  #: to the decision that play stopped for
    complete: bool = False  #: the bot adds nothing to the written repairs, production and movement
    secret: str = field(factory=token, repr=False)
    salt: str = field(factory=token, repr=False)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def seal(self, history: str, version: str) -> str:
        """A commitment to all of it, which is good at only one point of one game."""
        return digest("seal", history, version, self.to_json())

    @property
    def seed(self) -> int:
        """For the player's bot. It tells nothing of the dice, which need the other secret too."""
        return int(digest("bot", self.secret)[:12], 16)


def read_envelope(data: object) -> Envelope:
    match data:
        case {
            "orders": str(orders),
            "answer": (str() | None) as answer,
            "complete": bool(complete),
            "secret": str(secret),
            "salt": str(salt),
        } if is_token(secret) and is_token(salt):
            return Envelope(orders, answer, complete, secret, salt)
    raise Malformed("the orders and secret are damaged")


def die(envelopes: Mapping[int, Envelope], *name: object) -> int:
    """A die from both seats' secrets. If either was drawn at random, so is the die."""
    return int(digest("die", envelopes[0].secret, envelopes[1].secret, *name), 16) % 6 + 1


@cache
def installed_version() -> str:
    """The version of the bots and of standing orders: the release, and a digest that tells checkouts apart."""
    files = [path for folder in _DECIDING for path in (PACKAGE / folder).rglob("*") if path.suffix in (".py", ".toml")]
    sources = {path.relative_to(PACKAGE).as_posix(): path.read_text("utf-8") for path in files}
    sources["map"] = (bundled("maps") / "border.toml").read_text("utf-8")
    return f"{metadata.version('fande')}+{digest('version', sources)[:8]}"
