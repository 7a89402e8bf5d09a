"""Deploys a Serve application that tells which of a login's headers it got."""

import asyncio
from collections.abc import AsyncIterator

from ray import serve
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse


async def slowly() -> AsyncIterator[str]:
    yield "first "
    await asyncio.sleep(40)
    yield "last"


@serve.deployment(ray_actor_options={"num_cpus": 0})
class Mirror:
    async def __call__(self, request: Request) -> Response:
        if request.url.path == "/stream":
            return StreamingResponse(slowly())
        seen = [name for name in ("authorization", "cookie") if name in request.headers]
        size = len(await request.body())
        return JSONResponse({"path": request.url.path, "headers": seen, "bytes": size})


serve.start(http_options={"host": "0.0.0.0"})
serve.run(Mirror.bind())
print('result: "deployed"')
