"""Loopback ports that no other test run can be given."""

import socket

_held = []


def reserved_port():
    """It stays bound but never listens, so it refuses connections until a server binds it too."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    _held.append(holder)
    return holder.getsockname()[1]
