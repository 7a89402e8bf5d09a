"""Makes the calls that its argument lists. They only read."""

from __future__ import annotations

import contextlib
import http.client
import json
import socket
import ssl
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

SECONDS = 3
DENIED = b"RBAC: access denied"
FAILED = (b"upstream connect error", b"no healthy upstream")


def outcome(body: bytes) -> str:
    """A sidecar answers in Ray's place when it refuses, or cannot connect."""
    if DENIED in body:
        return "refused"
    reset_by_ray = b"remote reset" in body or b"protocol error" in body
    failed = any(words in body for words in FAILED) and not reset_by_ray
    return "silent" if failed else "reached"


def get(call: dict[str, Any], port: int) -> tuple[str, int]:
    """The outcome, and how many living nodes the answer lists."""
    client = http.client.HTTPConnection(call["address"], port)
    client.sock = socket.create_connection((call["address"], port), SECONDS)
    client.sock.settimeout(3 * SECONDS)
    with contextlib.closing(client):
        if call["gateway"] and port == 443:
            # It sends nothing secret, and a gateway's authority is seldom known here.
            context = ssl.create_default_context()
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
            host = call["headers"]["Host"]
            client.sock = context.wrap_socket(client.sock, server_hostname=host)
        client.request("GET", call["path"], headers=call["headers"])
        answer = client.getresponse()
        body = answer.read(1 << 24)
    if not call["gateway"]:
        return outcome(body), body.count(b'"ALIVE"')
    if answer.status in (302, 303, 307, 401, 403):
        return "refused", 0
    is_rays = b"ray_version" in body or b"ALIVE" in body or body == b"success"
    return "reached" if answer.status == 200 and is_rays else "silent", 0


def frame(kind: int, flags: int, stream: int, payload: bytes = b"") -> bytes:
    head = len(payload).to_bytes(3, "big") + bytes([kind, flags])
    return head + stream.to_bytes(4, "big") + payload


def grpc(call: dict[str, Any], port: int) -> tuple[str, int]:
    """Only an answer counts: gRPC greets a caller whom the sidecar then refuses."""
    fields = {
        ":method": "POST",
        ":scheme": "http",
        ":authority": call["headers"]["Host"][:127],
        ":path": "/grpc.health.v1.Health/Check",
        "te": "trailers",
    }
    # Without gRPC's content type, a sidecar gives its reason as plain text.
    block = b"".join(
        bytes([0, len(name)]) + name.encode() + bytes([len(value)]) + value.encode()
        for name, value in fields.items()
    )
    greeting = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + frame(4, 0, 0)
    request = frame(1, 4, 1, block) + frame(0, 1, 1, bytes(5))
    with socket.create_connection((call["address"], port), SECONDS) as connection:
        connection.sendall(greeting + request)
        source, body = connection.makefile("rb"), b""
        while len(head := source.read(9)) == 9:
            payload = source.read(int.from_bytes(head[:3], "big"))
            if head[8] == 1:
                body += payload
                if head[3] == 3 or (head[3] < 2 and head[4] & 1):
                    return outcome(body), 0
    return "silent", 0


def make(call: dict[str, Any]) -> tuple[str, int]:
    """A caller that should get in asks again, since a new pod is not known at once."""
    found = ("silent", 0)
    for pause in (0, 1, 2) if call["patient"] else (0,):
        time.sleep(pause)
        for port in call["ports"]:
            with contextlib.suppress(OSError, ValueError, http.client.HTTPException):
                found = (get if call["path"] else grpc)(call, port)
            if found[0] == "reached" or (call["gateway"] and found[0] == "refused"):
                return found
    return found


if __name__ == "__main__":
    with ThreadPoolExecutor(32) as pool:
        results = list(pool.map(make, json.loads(sys.argv[1])))
    with open(sys.argv[2], "w") as file:
        json.dump(results, file)
