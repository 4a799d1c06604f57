"""A real Redis server on loopback, for one test."""

import subprocess

from tests.ports import reserved_port


class RedisServer:
    """Keeps its port, and its data in `folder`, from one `start` to the next."""

    PASSWORD = "open-sesame"

    def __init__(self, folder):
        self.folder = folder
        self.port = reserved_port()
        self.url = f"redis://:{self.PASSWORD}@127.0.0.1:{self.port}/0"
        self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    def start(self, *options):
        self.folder.mkdir(parents=True, exist_ok=True)
        command = [
            "redis-server",
            *("--bind", "127.0.0.1", "--port", str(self.port), "--requirepass", self.PASSWORD),
            *("--dir", self.folder, "--save", "", "--appendonly", "yes", "--appendfsync", "no"),
            *options,
        ]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        log = ""
        for line in self.process.stdout:
            if "Ready to accept connections" in line:
                return
            log += line
        raise RuntimeError(f"redis-server did not start:\n{log}")

    def stop(self):
        """Kill it, with no chance to save."""
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
