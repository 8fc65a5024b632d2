"""A webhook receiver in a process of its own, which accepts each notice after a while."""

import asyncio
import socket
import sys
from contextlib import suppress

from tests.support.processes import ROOT, Server
from tests.support.receiver import SECRET


class SlowReceiver(Server):
    def __init__(self, seconds):
        super().__init__()
        self._seconds = seconds
        self.settings = {"webhook_url": f"http://127.0.0.1:{self.port}/", "webhook_secret": SECRET}

    def command(self):
        return [sys.executable, "-m", __name__, str(self.port), str(self._seconds)]

    def env(self):
        return super().env() | {"PYTHONPATH": str(ROOT)}

    def is_ready(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True


async def serve(port, seconds):
    async def answer(reader, writer):
        with suppress(OSError, asyncio.IncompleteReadError):
            while head := await reader.readuntil(b"\r\n\r\n"):
                await reader.readexactly(int(head.partition(b"Content-Length: ")[2].partition(b"\r\n")[0]))
                await asyncio.sleep(seconds)
                writer.write(b"HTTP/1.1 204 No Content\r\n\r\n")

    await (await asyncio.start_server(answer, "127.0.0.1", port, backlog=256)).serve_forever()


if __name__ == "__main__":
    asyncio.run(serve(int(sys.argv[1]), float(sys.argv[2])))
