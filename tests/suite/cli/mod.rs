//! The commands, and the ways in which they take their input.

mod entry_points;
mod folders;
mod init;
mod why;
