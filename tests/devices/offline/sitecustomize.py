"""Keeps each process of a test device on loopback. The date-time skill would call a geocoder."""

import sys


def refuse_other_hosts(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in ("127.0.0.1", "localhost"):
        raise OSError(f"a test device cannot reach {host}")


sys.addaudithook(refuse_other_hosts)
