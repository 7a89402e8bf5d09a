//! The routes and logins that each gateway gets.

mod controllers;
pub mod gateway_logins;
mod ingress_faults;
mod kubeflow;
