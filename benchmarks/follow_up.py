"""Time a follow-up turn over a real bus: a mixin skill, against a stock skill on stock OVOS."""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from ovos_context_plugin.harness.scratch import use_scratch


def follow_up_ms(skill, pipeline, dialogs):
    from tests.bus.rig import Rig  # noqa: PLC0415 - after the scratch folders are set

    times = []
    with TemporaryDirectory() as folder, Rig(folder, pipeline) as rig:
        rig.start_core()
        rig.start_skills(skill)
        for _ in range(dialogs):
            rig.client.say("tea")
            start = time.perf_counter()
            rig.client.say("no")
            times.append(time.perf_counter() - start)
    return median(times) * 1000


def main():
    from ovos_context_plugin.harness.assistant import PIPELINE  # noqa: PLC0415
    from tests.support import EXAMPLES  # noqa: PLC0415

    stock = follow_up_ms("tests.support:StockTea", [s for s in PIPELINE if "context" not in s], 10)
    ours = follow_up_ms(EXAMPLES / "tea", PIPELINE, 100)
    print(f"stock {stock:.1f} ms, mixin {ours:.1f} ms: {stock / ours:.1f} times faster")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        use_scratch(Path(scratch))
        main()
