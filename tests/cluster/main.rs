//! Tests on the test cluster, which `docs/contributing/real-components.md` describes. They are ignored by default.
//! `.ci/e2e` runs them, but for those in a module named `experiments`, which are slow and which `.ci/experiments` runs.
//! Those in `ambient` need istiod started differently, which `.ci/ambient` does.
#![allow(clippy::pedantic, clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../../src/istio/conformance/envoy.rs"]
#[allow(dead_code, reason = "the tests against Istio's test data use the rest")]
mod envoy;
#[allow(dead_code, reason = "it is a library, of which the tests need not use every part")]
mod harness;
#[path = "../tools/sandbox.rs"]
#[allow(dead_code, reason = "the tests of kpt and containers use the rest")]
mod sandbox;
#[path = "../support/mod.rs"]
mod support;

mod adoption;
mod ambient;
mod direct;
mod experiments;
mod kinds;
mod login;
mod mesh;
mod node;
mod openings;
mod peers;
mod policy;
mod policy_change;
mod profiles;
mod removing;
mod roles;
mod routes;
mod runtime;
mod service;
mod sidecars;
mod speed;
mod traffic;
mod tutorial;
mod validation;
