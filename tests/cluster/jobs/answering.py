"""Usage: answering.py HOST:PORT... Prints those at which Ray itself answers."""

import json
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

FROM_A_SIDECAR = [b"upstream connect error", b"RBAC: access denied"]
HTTP2_SETTINGS = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0"
HTTP2_ACKNOWLEDGEMENT = b"\0\0\0\4\1\0\0\0\0"


def exchange(target: str, request: bytes) -> bytes:
    host, port = target.split(":")
    answer = b""
    try:
        with socket.create_connection((host, int(port)), timeout=5) as connection:
            connection.sendall(request)
            while len(answer) < 2000 and (more := connection.recv(2000)):
                answer += more
    except OSError:
        pass
    return answer


def answers(target: str) -> bool:
    request = f"GET / HTTP/1.1\r\nHost: {target}\r\nConnection: close\r\n\r\n"
    answer = exchange(target, request.encode())
    # gRPC sends its settings unasked, and a sidecar may pass them on before it reads
    # the first byte and refuses. Only an acknowledgement shows that Ray heard us.
    if answer[3:4] == b"\4":
        return HTTP2_ACKNOWLEDGEMENT in exchange(target, HTTP2_SETTINGS)
    return bool(answer) and not any(words in answer for words in FROM_A_SIDECAR)


targets = sys.argv[1:]
with ThreadPoolExecutor(len(targets)) as pool:
    found = zip(targets, pool.map(answers, targets), strict=True)
    print("result:", json.dumps([target for target, answered in found if answered]))
