//! Writes the kinds of Kubernetes object that several mesh modes or gateways share. Nothing here can fail.

pub mod admission;
mod authorization;
pub mod envoy_filter;
pub mod network_policy;
mod object;
pub mod peers;
pub mod service;

pub use authorization::{Attachment, Authorization, OpenPaths, RequestClass, claim, within};
pub use object::{Object, istio_api};
