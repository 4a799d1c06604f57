"""Whose memory a message may use."""

from ovos_bus_client.message import Message

from ..memory.storage.base import Owner
from ..ovos import stack


def owner_of(message: Message, is_trusted: bool) -> Owner:
    """Any client can claim any user or tenant, so those count only if the owner trusts clients."""
    user, tenant = (
        message.context.get(key) if is_trusted else None for key in ("user_id", "tenant_id")
    )
    if not all(each is None or type(each) in (str, int) for each in (user, tenant)):
        raise ValueError("user_id and tenant_id must each be text or a whole number")
    household = "" if tenant is None else str(tenant)
    if user in (None, ""):
        return Owner(stack.session_id(message), "session", household)
    return Owner(str(user), "user", household)
