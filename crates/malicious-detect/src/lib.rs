//! Finds the agents that do not obey their formation.
