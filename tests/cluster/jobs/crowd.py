"""Starts eight actors, and prints how many of them answer within a minute."""

import json

import ray


@ray.remote(num_cpus=0.1)
class Member:
    def answer(self) -> None:
        pass


ray.init()
members = [Member.remote() for _ in range(8)]
calls = [member.answer.remote() for member in members]
answered, _ = ray.wait(calls, num_returns=len(calls), timeout=60)
ray.get(answered)
print("result:", json.dumps(len(answered)))
