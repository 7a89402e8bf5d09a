"""Calls an actor on each worker, and has those call each other, until /tmp/stop exists.

It writes the number of workers that it has called to /tmp/workers.
"""

import json
import time
from pathlib import Path

import ray
from ray.actor import ActorHandle
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy


@ray.remote(num_cpus=0)
class Member:
    async def echo(self, data: bytes) -> bytes:
        return data

    async def relay(self, others: list[ActorHandle], data: bytes) -> list[bytes]:
        return [await other.echo.remote(data) for other in others]


ray.init()
members: dict[str, ActorHandle] = {}
calls, failures = 0, []
while not Path("/tmp/stop").exists():
    for node in ray.nodes():
        if node["Resources"].get("CPU") and node["NodeID"] not in members:
            there = NodeAffinitySchedulingStrategy(node["NodeID"], False)
            members[node["NodeID"]] = Member.options(scheduling_strategy=there).remote()
    for member in members.values():
        calls += 1
        try:
            # Large enough to go through the object managers.
            answer = member.relay.remote(list(members.values()), bytes(200_000))
            assert len(ray.get(answer, timeout=90)) == len(members)
        except ray.exceptions.RayError as error:
            failures.append(str(error))
    Path("/tmp/workers").write_text(str(len(members)))
    time.sleep(0.05)
alive = [node["Alive"] for node in ray.nodes()]
print("result:", json.dumps({"calls": calls, "failures": failures, "alive": alive}))
