"""Who may ask what: the token, and the checks that keep other sites out of a visitor's browser."""

import ipaddress
import os
import re
import secrets
import socket
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from typing import Self

from starlette.requests import Request

from collodb.errors import CollodbError, UsageError


class RefusalError(CollodbError):
    """A request that the server will not act on."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Access:
    token: str
    is_token_new: bool
    allows_writes: bool
    is_exposed: bool
    """Whether other machines can reach it, directly or through a proxy."""
    names: frozenset[str]

    @classmethod
    def of(cls, host: str, allows_writes: bool, names: Iterable[str] = ()) -> Self:
        given = os.environ.get("COLLODB_TOKEN", "").strip()
        if not re.fullmatch(r"[!-~]*", given):
            raise UsageError("COLLODB_TOKEN may hold only ASCII letters, digits and punctuation.")
        known = {name.lower() for name in names}
        is_exposed = bool(known) or not _is_loopback(host)
        if is_exposed:
            known |= {host.lower(), socket.gethostname().lower()}
        token = given or secrets.token_urlsafe(24)
        return cls(token, not given, allows_writes, is_exposed, frozenset(known))

    @property
    def cookie(self) -> tuple[str, str]:
        """Its name and value. Ports share cookies, so it is named for its token, and is not it."""
        digest = sha256(b"collodb cookie " + self.token.encode()).hexdigest()
        return f"collodb_{digest[:8]}", digest[8:]

    def is_token(self, text: str) -> bool:
        return secrets.compare_digest(text.encode(errors="replace"), self.token.encode())

    def _has_bearer(self, request: Request) -> bool:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and self.is_token(token.strip())

    def has_token(self, request: Request) -> bool:
        name, value = self.cookie
        held = request.cookies.get(name, "").encode(errors="replace")
        return self._has_bearer(request) or secrets.compare_digest(held, value.encode())

    def require_own_site(self, request: Request) -> None:
        host = request.headers.get("host", "").lower()
        name = re.sub(r":\d*$", "", host).strip("[]")
        # A page can point its own name at this address, but it cannot know the token.
        is_known = _is_loopback(name) or name in self.names
        if not (is_known or (self.is_exposed and (_address(name) or self._has_bearer(request)))):
            raise RefusalError(
                403, f"This server is not called {name!r}. If it is, start it with --allow-host."
            )
        origin = request.headers.get("origin")
        is_foreign = origin is not None and origin.lower().partition("://")[2] != host
        is_link = (
            request.method == "GET"
            and request.headers.get("sec-fetch-dest") == "document"
            and not request.scope["path"].startswith("/api/")
        )
        fetched_from = request.headers.get("sec-fetch-site", "none")
        if is_foreign or (fetched_from not in ("none", "same-origin") and not is_link):
            raise RefusalError(403, "Pages of other sites may not use this server.")

    def require_token(self, request: Request) -> None:
        if not self.has_token(request):
            raise RefusalError(
                401,
                "This needs the token. Open the address that `collodb serve` printed, "
                "or send the header Authorization: Bearer TOKEN.",
            )

    def require_writer(self, request: Request) -> None:
        if not self.allows_writes:
            raise RefusalError(403, "This server only reads. Start it with --allow-writes.")
        self.require_token(request)


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"
