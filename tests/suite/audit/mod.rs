//! `check`, `explain` and `diff`.

mod ambient_audit;
mod callers;
mod check;
mod ci;
mod diff;
mod explain;
mod gateway_audit;
mod network_audit;
mod routes;
