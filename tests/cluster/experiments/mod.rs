//! Slow tests, which `.ci/experiments` runs. `docs/contributing/real-components.md` has their results.

mod ambient;
mod autoscaler;
mod closed;
mod connections;
mod envoy_gateway;
mod failures;
mod istio_gateway;
mod lifecycle;
mod memory;
mod notebook;
mod prometheus;
mod publish;
mod recipes;
mod repeated;
mod routes;
mod symptoms;
mod teams;
mod upgrade;
mod using_ray;
mod verify;
