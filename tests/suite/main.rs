//! Tests that need nothing but the binary and bash.
#![allow(clippy::pedantic, clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../support/mod.rs"]
mod support;

mod accounts;
mod ambient;
mod ambient_audit;
mod bad_input;
mod check;
mod ci;
mod closed;
mod codes;
mod configuration;
mod controllers;
mod convergence;
mod diff;
mod direct;
mod entry_points;
mod examples;
mod explain;
mod gateways;
mod guards;
mod hosts;
mod init;
mod injection;
mod installation;
mod isolation;
mod kinds;
mod layers;
mod links;
mod live;
mod logins;
mod mesh;
mod messages;
mod mistakes;
mod mtls;
mod network_audit;
mod network_policy;
mod open_paths;
mod openings;
mod peers;
mod principals;
mod profiles;
mod properties;
mod reach;
mod recipes;
mod roles;
mod routes;
mod running;
mod runtime;
mod serve;
mod stray;
mod text;
mod token;
mod why;
