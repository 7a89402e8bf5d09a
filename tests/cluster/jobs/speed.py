"""Usage: speed.py START TURN CLUSTERS ROUNDS. Measures from the head to the worker.

Several clusters run this at once and take turns by the clock, from the time START.
So whatever else loads the machine weighs on all of them alike.
"""

import json
import sys
import time
from collections.abc import Callable

import numpy as np
import ray
import torch
import torch.distributed
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

PORT = 29500
OBJECT_MB, TENSOR_MB = 8, 4
SPAN, TURN_LENGTH = 0.4, 1.6


def join(head: str, rank: int) -> torch.Tensor:
    """Joins Gloo's group, and gives a tensor to all-reduce."""
    torch.set_num_threads(1)
    address = f"tcp://{head}:{PORT}"
    torch.distributed.init_process_group("gloo", address, world_size=2, rank=rank)
    return torch.empty(TENSOR_MB * 250_000)


def reduce(tensor: torch.Tensor) -> None:
    torch.distributed.all_reduce(tensor.fill_(1))
    assert tensor[-1] == 2


@ray.remote(num_cpus=0)
class Peer:
    def __init__(self, head: str) -> None:
        self.data = np.ones(OBJECT_MB * 1_000_000, np.uint8)
        self.tensor = join(head, 1)

    def processor_time(self) -> float:
        return time.process_time()

    def large(self) -> np.ndarray:
        return self.data

    def reduce(self) -> None:
        reduce(self.tensor)


def per_second(step: Callable[[], object]) -> tuple[float, int]:
    start, count = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < SPAN:
        step()
        count += 1
    return count / elapsed, count


def call() -> float:
    return ray.get(peer.processor_time.remote())


def all_reduce() -> None:
    done = peer.reduce.remote()
    reduce(tensor)
    ray.get(done)


def measure() -> dict[str, float]:
    before = call() + time.process_time()
    calls, count = per_second(call)
    spent = call() + time.process_time() - before
    return {
        "calls": calls,
        "calls_per_processor_second": count / spent,
        "objects": OBJECT_MB * per_second(lambda: ray.get(peer.large.remote()))[0],
        "all_reduce": TENSOR_MB * per_second(all_reduce)[0],
    }


start, turn, clusters, rounds = map(int, sys.argv[1:])
ray.init(log_to_driver=False)
here = ray.get_runtime_context().get_node_id()
worker = next(node["NodeID"] for node in ray.nodes() if node["NodeID"] != here)
there = NodeAffinitySchedulingStrategy(worker, False)
head = ray.util.get_node_ip_address()
peer = Peer.options(scheduling_strategy=there).remote(head)
tensor = join(head, 0)
measure()

measured: list[dict[str, float] | None] = []
for number in range(rounds):
    # The order changes from round to round.
    due = start + TURN_LENGTH * (number * clusters + (turn + number) % clusters)
    late = time.time() > due
    time.sleep(max(0, due - time.time()))
    measured.append(None if late else measure())
print("result:", json.dumps(measured))
