//! Tests against real kustomize, kubectl, kpt, cargo and Docker, and on third-party samples.
//! They are ignored by default; `.ci/run` runs them, and there a missing tool is a failure.
#![allow(clippy::pedantic, clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../support/mod.rs"]
mod support;

mod ambient;
mod analyzer;
mod auditing;
mod gitops;
mod kpt;
mod kustomize;
mod packaging;
mod samples;
mod sandbox;
