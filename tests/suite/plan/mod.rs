//! Accounts, grants, routes and the edits that make each kind run.

mod accounts;
pub mod hosts;
mod kinds;
mod logins;
mod mistakes;
mod publish;
mod roles;
mod running;
mod serve;
mod token;
