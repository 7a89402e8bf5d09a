//! The codes, and the words of the messages.

mod codes;
mod messages;
