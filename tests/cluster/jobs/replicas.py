"""Calls a Serve replica on a worker from the head: by a handle, and at its own port."""

import asyncio
import json

import urllib.request

import ray
from ray import serve


@serve.deployment(ray_actor_options={"num_cpus": 1})
class Where:
    async def __call__(self, _request: object = None) -> str:
        return ray.util.get_node_ip_address()


async def by_handle() -> str:
    # In this mode a handle works only inside an event loop.
    return await asyncio.wait_for(handle.remote(), 120)


serve.start(http_options={"host": "0.0.0.0"})
handle = serve.run(Where.bind())
node = asyncio.run(by_handle())
with urllib.request.urlopen(f"http://{node}:30000/", timeout=60) as answer:
    print("result:", json.dumps([node, answer.read().decode()]))
