"""Usage: held.py [gloo] PORT... Uses connections to the worker until /tmp/stop exists.

It holds a plain connection on each port, where 0 is any, and a call of an actor that
lasts as long. With `gloo` it also all-reduces. It makes /tmp/held once all are open.
"""

import asyncio
import json
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import ray


def echo(server: socket.socket) -> None:
    connection = server.accept()[0]
    while data := connection.recv(1):
        connection.sendall(data)


def join(head: str, rank: int) -> None:
    import torch.distributed

    address = f"tcp://{head}:29500"
    torch.distributed.init_process_group("gloo", address, world_size=2, rank=rank)


def reduce() -> float:
    import torch.distributed

    tensor = torch.ones(1000)
    torch.distributed.all_reduce(tensor)
    return tensor[0].item()


@ray.remote(num_cpus=1)
class Peer:
    def __init__(self) -> None:
        self.released = asyncio.Event()

    def listen(self, port: int) -> tuple[str, int]:
        server = socket.create_server(("", port))
        threading.Thread(target=echo, args=[server], daemon=True).start()
        return ray.util.get_node_ip_address(), server.getsockname()[1]

    def raylets_connections_to_gcs(self) -> list[str]:
        command = ["ss", "--no-header", "--tcp", "--processes", "dport", "=", ":6379"]
        lines = subprocess.check_output(command, text=True).splitlines()
        return [line.split()[3] for line in lines if '"raylet"' in line]

    def join(self, head: str) -> None:
        join(head, 1)

    def reduce(self) -> float:
        return reduce()

    async def wait(self) -> bool:
        return await self.released.wait()

    async def release(self) -> None:
        self.released.set()


ray.init()
peer, gloo = Peer.remote(), "gloo" in sys.argv
ports = [int(word) for word in sys.argv[1:] if word != "gloo"]
servers = ray.get([peer.listen.remote(port) for port in ports], timeout=120)
connections = [socket.create_connection(server, timeout=30) for server in servers]
if gloo:
    joined = peer.join.remote(ray.util.get_node_ip_address())
    join(ray.util.get_node_ip_address(), 0)
    ray.get(joined)
waiting, to_gcs = peer.wait.remote(), ray.get(peer.raylets_connections_to_gcs.remote())
while not Path("/tmp/stop").exists():
    for connection in connections:
        connection.sendall(b"x")
        assert connection.recv(1) == b"x", f"{connection} was closed"
    if gloo:
        theirs = peer.reduce.remote()
        assert reduce() == ray.get(theirs) == 2
    Path("/tmp/held").touch()
    time.sleep(0.5)
peer.release.remote()
kept = set(to_gcs) & set(ray.get(peer.raylets_connections_to_gcs.remote()))
result = {"call": ray.get(waiting, timeout=30), "gcs": 0 < len(kept) == len(to_gcs)}
print("result:", json.dumps(result))
