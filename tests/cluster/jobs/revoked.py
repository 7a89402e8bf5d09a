"""Usage: revoked.py HEAD. Opens three kinds of connection, and tells when each ended.

It makes /tmp/held once all are open. The times are seconds since 1970.
"""

import asyncio
import contextlib
import http.client
import json
import os
import sys
import time
from pathlib import Path

import aiohttp

# Ray reads these when it is imported.
os.environ.update(RAY_AUTH_MODE="disabled", RAY_CLIENT_RECONNECT_GRACE_PERIOD="0")

import ray

head = sys.argv[1]
LIMIT = 220


async def wait_for_close(websocket: aiohttp.ClientWebSocketResponse) -> float:
    with contextlib.suppress(aiohttp.ClientError):
        async for _ in websocket:
            pass
    return time.time()


def wait_for_end(idle: http.client.HTTPConnection) -> float:
    """The caller's own sidecar may keep its half open, so that only a request tells."""
    while not Path("/tmp/late").exists():
        time.sleep(0.5)
    with contextlib.suppress(OSError, http.client.HTTPException):
        idle.request("GET", "/api/version")
        assert idle.getresponse().status != 200, "the idle connection still works"
    return time.time()


def call_until_refused() -> float:
    """The time of the last call that was answered."""
    last = 0.0
    with contextlib.suppress(Exception):
        while ray.nodes():
            last = time.time()
            time.sleep(1)
    return last


async def main() -> dict[str, float]:
    idle = http.client.HTTPConnection(head, 8265, timeout=20)
    idle.request("GET", "/api/version")
    assert json.load(idle.getresponse())["ray_version"]
    async with aiohttp.ClientSession(f"http://{head}:8265") as session:
        job = {"entrypoint": f"sleep {LIMIT}", "submission_id": "tailed"}
        (await session.post("/api/jobs/", json=job)).raise_for_status()
        websocket = await session.ws_connect("/api/jobs/tailed/logs/tail")
        Path("/tmp/held").touch()
        ends = asyncio.gather(
            asyncio.to_thread(wait_for_end, idle),
            wait_for_close(websocket),
            asyncio.to_thread(call_until_refused),
        )
        times = await asyncio.wait_for(ends, LIMIT)
    return dict(zip(["idle", "websocket", "client"], times, strict=True))


ray.init(f"ray://{head}:10001")
print("result:", json.dumps(asyncio.run(main())), flush=True)
# Ray Client would try to say goodbye.
os._exit(0)
