//! The one answer on who gets in, as the properties and `can-reach` see it.

mod closed;
mod invariants;
mod openings;
mod proof;
mod reach;
mod unknown;
mod upstream;
