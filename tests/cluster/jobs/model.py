"""A Serve application that answers over HTTP and gRPC with what it was sent."""

from ray import serve
from ray.serve.generated import serve_pb2
from starlette.requests import Request


@serve.deployment(ray_actor_options={"num_cpus": 0})
class Model:
    def __call__(self, request: Request) -> dict[str, object]:
        return {"path": request.url.path, "headers": dict(request.headers)}

    def Method1(self, message: serve_pb2.UserDefinedMessage) -> object:
        return serve_pb2.UserDefinedResponse(greeting=f"hello {message.name}")


app = Model.bind()
