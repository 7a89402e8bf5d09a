"""Usage: speed.py START TURN CLUSTERS ROUNDS. Measures from the head to the worker.

Several clusters run this at once and take turns by the clock, from the time START.
So whatever else loads the machine weighs on all of them alike.
"""

import json
import socket
import sys
import time
from collections.abc import Callable

import numpy as np
import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

PORT = 29500
OBJECT_MB, TENSOR_MB = 8, 4
SPAN, TURN_LENGTH = 0.4, 1.6


def receive(connection: socket.socket) -> np.ndarray:
    tensor = np.empty(TENSOR_MB * 250_000, np.float32)
    rest = memoryview(tensor).cast("B")
    while rest:
        count = connection.recv_into(rest)
        if not count:
            raise ConnectionError("the other rank closed the connection")
        rest = rest[count:]
    return tensor


@ray.remote(num_cpus=0)
class Peer:
    def __init__(self) -> None:
        self.server = socket.create_server(("", PORT))
        self.data = np.ones(OBJECT_MB * 1_000_000, np.uint8)
        self.tensor = np.ones(TENSOR_MB * 250_000, np.float32)
        self.connection: socket.socket | None = None

    def address(self) -> str:
        return socket.gethostbyname(socket.gethostname())

    def processor_time(self) -> float:
        return time.process_time()

    def large(self) -> np.ndarray:
        return self.data

    def reduce(self) -> None:
        self.connection = self.connection or self.server.accept()[0]
        self.connection.sendall(receive(self.connection) + self.tensor)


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
    ring.sendall(tensor)
    assert receive(ring)[-1] == 2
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
peer = Peer.options(scheduling_strategy=there).remote()
ring = socket.create_connection((ray.get(peer.address.remote()), PORT), timeout=60)
tensor = np.ones(TENSOR_MB * 250_000, np.float32)
measure()

measured: list[dict[str, float] | None] = []
for number in range(rounds):
    # The order changes from round to round.
    due = start + TURN_LENGTH * (number * clusters + (turn + number) % clusters)
    late = time.time() > due
    time.sleep(max(0, due - time.time()))
    measured.append(None if late else measure())
print("result:", json.dumps(measured))
