use serde::Serialize;

/// How far an experiment has got with one of its parts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stage {
    /// The part: one of Liu's two experiments, or a row of Chong's table.
    pub name: &'static str,
    /// Its runs or epochs that are done.
    pub done: usize,
    /// Its runs or epochs in all.
    pub total: usize,
}
