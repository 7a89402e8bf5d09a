//! Tests against a real API server and a real Traefik. They are ignored by default, and run only under
//! `.ci/isolated`. No operator, istiod or kubelet runs here.
#![allow(clippy::pedantic, clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../support/mod.rs"]
mod support;

mod api_server;
mod traffic;
mod validation;
