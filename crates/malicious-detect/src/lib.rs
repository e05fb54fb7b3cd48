//! Finds the agents that do not obey their formation.

mod role;

pub use role::Role;
