"""``hivemind-core listen``, passing bus messages to satellites on Tornado's own thread.

Testing does that on the bus client's thread, while Tornado writes to the same sockets and changes
the table of satellites. Now and then the clash costs the hub its connection to the bus.
Only the tests of HiveMind's behaviour use this; no load test or benchmark has a hub.
"""

from hivemind_core.scripts import hmcore_cmds
from hivemind_websocket_protocol import HiveMindTornadoWebSocket
from ovos_bus_client.hpm import OVOSProtocol

pass_on_now = OVOSProtocol.handle_internal_mycroft


def pass_on(protocol, message):
    if loop := getattr(HiveMindTornadoWebSocket, "loop", None):  # or no satellite is connected
        loop.add_callback(pass_on_now, protocol, message)


if __name__ == "__main__":
    OVOSProtocol.handle_internal_mycroft = pass_on
    hmcore_cmds(["listen"])
