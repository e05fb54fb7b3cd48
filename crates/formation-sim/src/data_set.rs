use serde::{Deserialize, Serialize};

use crate::error::{Error, same_count};
use crate::run::Run;
use crate::trajectory::Trajectory;

/// A recording in which each agent is known to be malicious or good.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Labelled {
    trajectory: Trajectory,
    malicious: Vec<bool>,
}

impl Labelled {
    /// Labels the agents of a recording, in order.
    ///
    /// # Errors
    /// Unless there is one label for each agent.
    pub fn new(trajectory: Trajectory, malicious: Vec<bool>) -> Result<Self, Error> {
        same_count("labels", malicious.len(), trajectory.agents())?;
        Ok(Self {
            trajectory,
            malicious,
        })
    }

    /// The recording.
    pub fn trajectory(&self) -> &Trajectory {
        &self.trajectory
    }

    /// For each agent, whether it is malicious.
    pub fn malicious(&self) -> &[bool] {
        &self.malicious
    }

    /// The number of malicious agents.
    pub fn malicious_count(&self) -> usize {
        self.malicious.iter().filter(|&&label| label).count()
    }
}

/// The observed agents of a run. It fails if the sensors are not one to an agent.
impl TryFrom<Run> for Labelled {
    type Error = Error;

    fn try_from(run: Run) -> Result<Self, Error> {
        let labels = run.malicious().into_iter().enumerate();
        let observed = labels.filter(|(agent, _)| !run.unobserved.contains(agent));
        let malicious = observed.map(|(_, label)| label).collect();
        Self::new(run.observed, malicious)
    }
}

#[derive(Deserialize)]
struct Unchecked {
    trajectory: Trajectory,
    malicious: Vec<bool>,
}

impl TryFrom<Unchecked> for Labelled {
    type Error = Error;

    fn try_from(parts: Unchecked) -> Result<Self, Error> {
        Self::new(parts.trajectory, parts.malicious)
    }
}

/// Labelled recordings in three splits that share none.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct DataSet {
    /// The half to fit on.
    pub training: Vec<Labelled>,
    /// The quarter that chooses the epoch.
    pub validation: Vec<Labelled>,
    /// The quarter to report on.
    pub test: Vec<Labelled>,
}

impl DataSet {
    /// Splits recordings 50/25/25. They are dealt like cards, those with the most malicious
    /// agents first, so that each split gets its share of every number of them.
    pub fn split(mut recordings: Vec<Labelled>) -> Self {
        recordings.sort_by_key(|recording| std::cmp::Reverse(recording.malicious_count()));
        let mut set = Self::default();
        for (rank, recording) in recordings.into_iter().enumerate() {
            match rank % 4 {
                1 => set.validation.push(recording),
                3 => set.test.push(recording),
                _ => set.training.push(recording),
            }
        }
        set
    }
}
