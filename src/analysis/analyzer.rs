use formation_sim::Trajectory;
use malicious_detect::Model;
use topo_infer::{Dwls, L2Ls};

use super::answer::Analysis;
use super::error::AnalysisError;
use super::{auto, liu};
use crate::expect::Expected;
use crate::read::Recording;

/// How the graph is inferred.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub enum Method {
    /// Swarmscope's own estimator, which has nothing to tune.
    #[default]
    Auto,
    /// Algorithm 1 of Liu et al., for a fixed graph.
    L2Ls(L2Ls),
    /// Algorithm 2 of Liu et al., for a graph that switches.
    Dwls(Dwls),
}

impl Method {
    /// Its name on the command line and in an [`Analysis`]: `auto`, `l2ls` or `dwls`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::L2Ls(_) => "l2ls",
            Self::Dwls(_) => "dwls",
        }
    }
}

/// Says who follows whom, when that changes, and who does not obey, with the default settings.
///
/// # Errors
/// [`AnalysisError::Inference`] for a single agent or too few samples.
pub fn analyze(trajectory: &Trajectory) -> Result<Analysis, AnalysisError> {
    Analyzer::default().analyze(trajectory)
}

/// The settings of an analysis.
///
/// ```
/// use swarmscope::{Analyzer, Role, Scenario};
///
/// let run = Scenario::named("pentagram").unwrap().simulate(0)?;
/// let analysis = Analyzer::default().leader("r0").analyze(&run.trajectory)?;
/// assert_eq!(analysis.agents[0].role, Role::Leader);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
#[must_use]
pub struct Analyzer {
    leaders: Vec<String>,
    method: Method,
    false_alarm_rate: Option<f64>,
    model: Option<Model>,
    expected: Option<Expected>,
}

impl Analyzer {
    /// Declares a leader, which is never suspected. Call it once for each.
    pub fn leader(mut self, name: impl Into<String>) -> Self {
        self.leaders.push(name.into());
        self
    }

    /// Chooses the method.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Sets the largest share of recordings in which a steady graph may show a switch, and in which
    /// an honest agent may be accused. By default these are 0.01 and 0.005. Only [`Method::Auto`]
    /// tests for either.
    pub fn false_alarm_rate(mut self, rate: f64) -> Self {
        self.false_alarm_rate = Some(rate);
        self
    }

    /// Adds a trained classifier's `model_probability` to each agent. The rest of the answer does
    /// not change.
    pub fn model(mut self, model: Model) -> Self {
        self.model = Some(model);
        self
    }

    /// Compares the finding with the configured links, in [`Analysis::expect`]. The rest of the
    /// answer does not change.
    pub fn expect(mut self, links: Expected) -> Self {
        self.expected = Some(links);
        self
    }

    /// Says who follows whom.
    ///
    /// # Errors
    /// - [`AnalysisError::UnknownLeader`] if a declared leader is not in the trajectory.
    /// - [`AnalysisError::Model`] if a model was given that cannot take it.
    /// - [`AnalysisError::Expect`] if the configured links are plainly those of another team.
    /// - [`AnalysisError::Inference`] for a single agent, too few samples, a false-alarm rate that
    ///   is not between 0 and 1, or whatever else the method refuses.
    pub fn analyze(&self, trajectory: &Trajectory) -> Result<Analysis, AnalysisError> {
        if trajectory.agents() < 2 {
            return Err(topo_infer::Error::TooFewAgents.into());
        }
        let leaders = self.leaders_in(trajectory)?;
        if let Some(expected) = &self.expected {
            // Wrong names are refused before the long work.
            expected.absent_from(trajectory.names())?;
        }
        let modelled = self.model.as_ref().map(|model| model.predict(trajectory));
        let modelled = modelled.transpose().map_err(AnalysisError::Model)?;
        let mut analysis = match &self.method {
            Method::Auto => auto::analyze(trajectory, &leaders, self.false_alarm_rate)?,
            Method::L2Ls(method) => liu::l2ls(method, trajectory, &leaders)?,
            Method::Dwls(method) => liu::dwls(method, trajectory, &leaders)?,
        };
        analysis.method = Some(self.method.name().to_owned());
        for (agent, probability) in analysis.agents.iter_mut().zip(modelled.unwrap_or_default()) {
            agent.model_probability = Some(probability);
        }
        if let Some(expected) = &self.expected {
            analysis.expect = Some(expected.compare(&analysis)?);
        }
        Ok(analysis)
    }

    /// Analyses what a [`Reader`](crate::Reader) read, and keeps its account in the answer.
    ///
    /// # Errors
    /// As for [`analyze`](Self::analyze).
    pub fn analyze_recording(&self, recording: &Recording) -> Result<Analysis, AnalysisError> {
        let mut analysis = self.analyze(&recording.trajectory)?;
        analysis.input.account = Some(recording.account.clone());
        Ok(analysis)
    }

    fn leaders_in(&self, trajectory: &Trajectory) -> Result<Vec<usize>, AnalysisError> {
        let index = |name: &String| {
            trajectory
                .index_of(name)
                .ok_or_else(|| AnalysisError::UnknownLeader {
                    name: name.clone(),
                    agents: trajectory.names().to_vec(),
                })
        };
        self.leaders.iter().map(index).collect()
    }
}
