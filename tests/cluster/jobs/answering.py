"""Usage: answering.py HOST:PORT... Prints those at which Ray itself answers."""

import json
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

FROM_A_SIDECAR = [b"upstream connect error", b"RBAC: access denied"]


def answers(target: str) -> bool:
    host, port = target.split(":")
    answer = b""
    try:
        with socket.create_connection((host, int(port)), timeout=5) as connection:
            request = f"GET / HTTP/1.1\r\nHost: {target}\r\nConnection: close\r\n\r\n"
            connection.sendall(request.encode())
            while len(answer) < 2000 and (more := connection.recv(2000)):
                answer += more
    except OSError:
        pass
    return bool(answer) and not any(words in answer for words in FROM_A_SIDECAR)


targets = sys.argv[1:]
with ThreadPoolExecutor(len(targets)) as pool:
    found = zip(targets, pool.map(answers, targets), strict=True)
    print("result:", json.dumps([target for target, answered in found if answered]))
