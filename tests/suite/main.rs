//! Tests that need nothing but the binary and bash. Each folder tests the folder of `src/` that has its name.
#![allow(clippy::pedantic, clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../support/mod.rs"]
mod support;

mod access;
mod audit;
mod cli;
mod cluster;
mod config;
mod converge;
mod dataplane;
mod emit;
mod examples;
mod gateways;
mod layers;
mod links;
mod live;
mod plan;
mod recipes;
mod report;
mod yaml;
