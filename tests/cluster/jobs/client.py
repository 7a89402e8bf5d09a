"""Usage: client.py HOST ROOT_CERTIFICATE [TOKEN]. Runs a task through Ray Client."""

import json
import sys
from pathlib import Path

import grpc
import ray


@ray.remote
def node() -> str:
    return ray.util.get_node_ip_address()


host, root, *tokens = sys.argv[1:]
credentials = grpc.ssl_channel_credentials(Path(root).read_bytes())
metadata = [("authorization", f"Bearer {token}") for token in tokens]
ray.init(f"ray://{host}:443", _credentials=credentials, _metadata=metadata)
print("result:", json.dumps(ray.get(node.remote(), timeout=180)))
