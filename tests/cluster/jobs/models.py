"""Three Serve applications. Each tells its name and which credentials it was sent."""

import asyncio
import json
from collections.abc import AsyncIterator

from ray import serve
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse

CREDENTIALS = ["authorization", "x-raygate-token"]


async def completion() -> AsyncIterator[str]:
    """An answer as OpenAI's API streams it, with a second between its pieces."""
    for word in ["one", "two", "three"]:
        choice = {"index": 0, "delta": {"content": word}}
        yield f"data: {json.dumps({'choices': [choice]})}\n\n"
        await asyncio.sleep(1)
    yield "data: [DONE]\n\n"


@serve.deployment(ray_actor_options={"num_cpus": 0})
class Model:
    def __init__(self, name: str) -> None:
        self.name = name

    async def __call__(self, request: Request) -> Response:
        if request.url.path.endswith("/v1/chat/completions"):
            return StreamingResponse(completion(), media_type="text/event-stream")
        seen = [request.headers[it] for it in CREDENTIALS if it in request.headers]
        return JSONResponse({"application": self.name, "credentials": seen})


chat, embed, root = (Model.bind(name) for name in ["chat", "embed", "root"])
