"""What every request must get past: it is meant for this server, and was not made by another site's page."""

from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_REQUEST = 8 * 2**20

POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # a seat's address is its secret
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.casefold() == "localhost"


def _is_address(host: str) -> bool:
    try:
        return bool(ip_address(host))
    except ValueError:
        return False


class Guard:
    """`names` are host names to answer to besides loopback. An `exposed` server answers to any bare address too.

    Another site can point its own name at this machine, so no other name is trusted.
    """

    def __init__(self, app: ASGIApp, names: Collection[str], exposed: bool) -> None:
        self.app, self.names, self.exposed = app, {name.casefold() for name in names}, exposed

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        fault = self._fault(scope["method"], Headers(scope=scope)) if scope["type"] == "http" else ""
        await (PlainTextResponse(fault, 403) if fault else self.app)(scope, receive, send_with_headers)

    def _fault(self, method: str, headers: Headers) -> str:
        host = headers.get("host", "")
        try:
            name, origin = urlsplit(f"//{host}").hostname or "", urlsplit(headers.get("origin", f"//{host}")).netloc
        except ValueError:
            return "fande cannot read this request's Host or Origin."
        if not (is_loopback(name) or name in self.names or (self.exposed and _is_address(name))):
            return "fande does not answer to this host name. Start it with --allow-host NAME if it should."
        followed_a_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
        foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        if origin.casefold() != host.casefold() or (foreign and not followed_a_link):
            return "fande refuses requests from other sites."
        return ""
