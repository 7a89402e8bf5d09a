//! The policies and the admission policies that raygate writes.

mod injection;
mod isolation;
mod open_paths;
mod principals;
mod runtime;
