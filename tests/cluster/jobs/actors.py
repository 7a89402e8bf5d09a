"""Holds 30 actors at once, and moves large objects both ways between the nodes."""

import json

import ray


@ray.remote(num_cpus=0.01)
class Holder:
    def double(self, data: bytes) -> tuple[str, bytes]:
        return ray.util.get_node_ip_address(), data * 2


ray.init()
# Detached, so that their ports are still open when the test looks.
actors = [Holder.options(name=str(n), lifetime="detached").remote() for n in range(30)]
data = ray.put(bytes(500_000))
answers = ray.get([actor.double.remote(data) for actor in actors], timeout=400)
print("result:", json.dumps([[node, len(doubled)] for node, doubled in answers]))
