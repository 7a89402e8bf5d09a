"""Usage: greet.py ADDRESS HOST ROOT_CERTIFICATE TOKEN. Calls model.py over gRPC."""

import sys
from pathlib import Path

import grpc

address, host, root, token = sys.argv[1:]
credentials = grpc.ssl_channel_credentials(Path(root).read_bytes())
options = [("grpc.default_authority", host), ("grpc.ssl_target_name_override", host)]
with grpc.secure_channel(address, credentials, options) as channel:
    call = channel.unary_unary("/ray.serve.UserDefinedService/Method1")
    try:
        # A message whose first field is "ana", as is that of the answer.
        metadata = [("authorization", f"Bearer {token}")]
        print(call(b"\x0a\x03ana", metadata=metadata, timeout=20)[2:].decode())
    except grpc.RpcError as error:
        print(error.code().name)
