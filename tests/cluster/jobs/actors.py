"""Holds 60 actors at once, and moves a large object to each and back."""

import json

import ray


@ray.remote(num_cpus=0.01)
class Holder:
    def double(self, data: bytes) -> tuple[str, bytes]:
        return ray.util.get_node_ip_address(), data * 2


ray.init()
data = ray.put(bytes(500_000))
actors = []
# More at once would time out on two cores.
for _ in range(6):
    batch = [Holder.remote() for _ in range(10)]
    actors += batch
    ray.get([actor.double.remote(b"") for actor in batch], timeout=200)
answers = ray.get([actor.double.remote(data) for actor in actors], timeout=200)
print("result:", json.dumps([[node, len(doubled)] for node, doubled in answers]))
