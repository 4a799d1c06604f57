"""Whose memory a message may use.

HiveMind overwrites ``peer`` in the context of all that it lets in, with
``useragent::number::name::session``. The client chooses its useragent, which cannot hold a colon,
and its session. The number is that of its access key in the hub's database: it outlasts a change
of name, and is not given out again when the client is deleted.
"""

import re
from hashlib import sha256

from ovos_bus_client.message import Message

from ..memory.storage.base import LOCAL, Owner
from .sessions import DEFAULT_SESSION, session_id

_PEER = re.compile(r"[^:]*::(?P<number>\d+)::")
_UUID4 = r"[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}"
# The newer hub may add a suffix to tell two connections apart, and puts a prefix on a session's id.
_MADE_UP_SESSION = re.compile(rf"::(?P<id>{_UUID4})(::[0-9a-f]{{8}})?\Z")
_HUBS_PREFIX = r"([0-9a-f]{16}:)?"


def owner_of(message: Message, is_trusted: bool, hub: str) -> Owner:
    """Any client can claim any user, so that needs trust. `hub` tells hubs' satellites apart."""
    user, tenant = _claimed(message) if is_trusted else ("", "")
    if user:
        return Owner(user, "user", tenant)
    session, number = session_id(message), satellite_of(message)
    # The hub's own memory passes to nobody: the older hub lets a satellite into that session.
    inherits = "" if session == DEFAULT_SESSION else session
    if not number:
        return Owner(session, "session", tenant, LOCAL if inherits else "", inherits)
    name = "" if _is_made_up(session, message.context["peer"]) else session
    return Owner(name, "session", tenant, f"{hub}/{number}" if hub else number, inherits)


def speaker_of(message: Message, is_trusted: bool) -> str:
    """What stands for the user that `message` names, in a form that the whole room can read."""
    user, tenant = _claimed(message) if is_trusted else ("", "")
    return sha256(repr((user, tenant)).encode()).hexdigest()[:16] if user else ""


def satellite_of(message: Message) -> str:
    """The hub's number for the client that `message` stems from; empty for the hub's own bus."""
    peer = message.context.get("peer")
    found = isinstance(peer, str) and _PEER.match(peer)
    return found["number"] if found else ""


def _is_made_up(session: str, peer: str) -> bool:
    """Whether it is the random id that a client takes at each start, and so stands for nobody.

    Any other session may be one of many people whom the client serves.
    """
    own = _MADE_UP_SESSION.search(peer)
    return bool(own and re.fullmatch(_HUBS_PREFIX + own["id"], session))


def _claimed(message: Message) -> tuple[str, str]:
    ids = message.context.get("user_id"), message.context.get("tenant_id")
    if not all(each is None or type(each) in (str, int) for each in ids):
        raise ValueError("user_id and tenant_id must each be text or a whole number")
    user, tenant = ("" if each is None else str(each) for each in ids)
    return user, tenant
