//! Infers who follows whom from the positions of a team.
