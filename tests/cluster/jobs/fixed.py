"""Usage: fixed.py PORT... Listens on each port of a worker, and calls it from here.

The server speaks first, as no proxy that waits for the client's bytes would allow.
"""

import json
import socket
import sys

import ray


@ray.remote(num_cpus=1)
class Server:
    def listen(self, port: int) -> str:
        self.server = socket.create_server(("", port))
        self.server.settimeout(20)
        return ray.util.get_node_ip_address()

    def greet(self) -> None:
        with self.server, self.server.accept()[0] as connection:
            connection.sendall(b"hello")


def call(port: int) -> str:
    host = ray.get(server.listen.remote(port), timeout=120)
    server.greet.remote()
    with socket.create_connection((host, port), timeout=20) as connection:
        return connection.recv(5).decode()


ray.init()
server = Server.remote()
print("result:", json.dumps({port: call(int(port)) for port in sys.argv[1:]}))
