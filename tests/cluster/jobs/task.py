"""Runs a task on a node that has a CPU, and prints that node's address."""

import json

import ray

ray.init()
task = ray.remote(lambda: ray.util.get_node_ip_address())
print("result:", json.dumps(ray.get(task.remote(), timeout=220)))
