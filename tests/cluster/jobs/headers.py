"""A Serve application that answers with its version, its node and the headers."""

import os

import ray
from ray import serve
from starlette.requests import Request


@serve.deployment(ray_actor_options={"num_cpus": 0})
def headers(request: Request) -> dict[str, object]:
    return {
        "version": os.environ["VERSION"],
        "node": ray.util.get_node_ip_address(),
        "headers": dict(request.headers),
    }


app = headers.bind()
