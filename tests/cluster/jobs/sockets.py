"""Sums numbers between two nodes over sockets on random ports, as Gloo and NCCL do."""

import json
import socket

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy
from ray.util.state import list_nodes


@ray.remote(num_cpus=0)
class Rank:
    def listen(self) -> tuple[str, int]:
        self.server = socket.create_server(("", 0))
        return ray.util.get_node_ip_address(), self.server.getsockname()[1]

    def all_reduce(self, number: int, peer: tuple[str, int]) -> int:
        with socket.create_connection(peer, timeout=30) as sending:
            sending.sendall(bytes([number]))
            return number + self.server.accept()[0].recv(1)[0]

    def nodes_by_the_dashboard(self) -> int:
        return len(list_nodes())


ray.init()
on = [NodeAffinitySchedulingStrategy(node["NodeID"], False) for node in ray.nodes()]
ranks = [Rank.options(scheduling_strategy=node).remote() for node in on]
first, second = ray.get([rank.listen.remote() for rank in ranks], timeout=120)
sums = [ranks[0].all_reduce.remote(3, second), ranks[1].all_reduce.remote(4, first)]
seen = [rank.nodes_by_the_dashboard.remote() for rank in ranks]
result = {"sums": ray.get(sums, timeout=60), "nodes": ray.get(seen, timeout=120)}
print("result:", json.dumps(result))
