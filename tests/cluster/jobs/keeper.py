"""Counts its own runs in a detached actor, which it starts if there is none."""

import json

import ray


@ray.remote(num_cpus=1)
class Counter:
    count = 0

    def next(self) -> int:
        self.count += 1
        return self.count


ray.init(namespace="keeper")
counter = Counter.options(name="counter", lifetime="detached", get_if_exists=True)
print("result:", json.dumps(ray.get(counter.remote().next.remote(), timeout=200)))
