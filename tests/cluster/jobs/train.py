"""Trains with Ray Train and PyTorch on two nodes, which all-reduce through Gloo."""

import json

import ray.train
import torch
import torch.distributed
from ray.train.torch import TorchConfig, TorchTrainer, prepare_model


def train() -> None:
    rank = ray.train.get_context().get_world_rank()
    model = prepare_model(torch.nn.Linear(1, 1, bias=False))
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    # Alone, one rank would learn 2 and the other 4.
    for _ in range(50):
        optimizer.zero_grad()
        (model(torch.ones(1)) - (2 + 2 * rank)).square().sum().backward()
        optimizer.step()
    own = ray.util.get_node_ip_address(), round(next(model.parameters()).item(), 2)
    ranks = [None, None]
    torch.distributed.all_gather_object(ranks, own)
    if rank == 0:
        ray.get(ray.get_actor("outcome").keep.remote(ranks))


@ray.remote(num_cpus=0)
class Outcome:
    def keep(self, ranks: list[tuple[str, float]]) -> None:
        self.ranks = ranks

    def get(self) -> list[tuple[str, float]]:
        return self.ranks


ray.init()
outcome = Outcome.options(name="outcome").remote()
TorchTrainer(
    train,
    torch_config=TorchConfig(backend="gloo"),
    scaling_config=ray.train.ScalingConfig(num_workers=2),
).fit()
print("result:", json.dumps(dict(ray.get(outcome.get.remote()))))
