//! Reading and keeping the user's text.

mod bad_input;
mod properties;
mod text;
