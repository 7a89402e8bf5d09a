//! Slow tests, which `.ci/experiments` runs. `docs/contributing/real-components.md` has their results.

mod autoscaler;
mod failures;
mod lifecycle;
mod memory;
mod prometheus;
mod recipes;
mod repeated;
mod routes;
mod symptoms;
mod upgrade;
