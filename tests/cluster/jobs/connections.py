"""Counts the connections that the head takes from a worker, and those of an actor."""

import json
import selectors
import socket
import subprocess
import threading

import ray

ACTORS, MOST = 5, 8_000


@ray.remote(num_cpus=0, resources={"worker": 0.01})
class Caller:
    def open(self, host: str, ports: list[int]) -> int:
        """Uses two ports, so that the caller's own range is not the limit."""
        self.held: list[socket.socket] = []
        try:
            while len(self.held) < MOST:
                port = ports[len(self.held) % len(ports)]
                connection = socket.socket()
                connection.settimeout(15)
                connection.connect((host, port))
                if not connection.recv(1):
                    break
                self.held.append(connection)
        except OSError:
            pass
        return len(self.held)


def greet(servers: list[socket.socket]) -> None:
    held, selector = [], selectors.DefaultSelector()
    for server in servers:
        selector.register(server, selectors.EVENT_READ, server)
    while True:
        for key, _ in selector.select():
            held.append(key.data.accept()[0])
            held[-1].sendall(b"x")


def through_sidecar() -> int:
    command = ["ss", "--no-header", "--tcp", "src", "127.0.0.6"]
    return len(subprocess.check_output(command).splitlines())


ray.init()
before = through_sidecar()
callers = [Caller.remote() for _ in range(ACTORS)]
ray.get([caller.__ray_ready__.remote() for caller in callers], timeout=200)
for_each = (through_sidecar() - before) / ACTORS
servers = [socket.create_server(("", 0)) for _ in range(2)]
threading.Thread(target=greet, args=[servers], daemon=True).start()
ports = [server.getsockname()[1] for server in servers]
count = ray.get(callers[0].open.remote(ray.util.get_node_ip_address(), ports))
print("result:", json.dumps({"connections": count, "for_each_actor": for_each}))
