use std::ops::Range;

use crate::error::{Error, require, same_count};
use crate::formation::Formation;
use crate::random::{Random, Stream};
use crate::random_graph::{MAX_IN_DEGREE, rooted, with_link_flipped};
use crate::topology::{Edge, Topology};

/// Where another graph exists, a draw repeats the last at odds of a half at most, so this many
/// repeats mean that there is none.
const REDRAWS: usize = 64;

/// What happens to the graph at a switch.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Change {
    /// It becomes this graph, read as in [`Formation::topology`]. If that is the graph already
    /// in force, no new segment begins.
    To(Topology),
    /// It becomes a different random rooted graph.
    Redraw,
    /// One random link fails or appears, and the graph stays rooted.
    FlipLink,
}

/// The links in force over some steps, weighted by their Perron entries.
pub(crate) struct Phase {
    pub(crate) steps: Range<usize>,
    pub(crate) links: Vec<Edge>,
}

impl Formation {
    /// Sets the graph that the run starts with, in place of a random one.
    ///
    /// Its weights are the `a_ij` of equation 2, usually 1: a Perron entry is `ε × a_ij`. Leaders
    /// must follow nobody, and every other agent needs a chain of links to one.
    pub fn topology(mut self, topology: Topology) -> Self {
        self.topology = Some(topology);
        self
    }

    /// Changes the graph from `step` on. Call it once for each switch, in any order.
    pub fn switch(mut self, step: usize, change: Change) -> Self {
        self.switches.push((step, change));
        self
    }

    /// The graphs of a run, in order.
    pub(crate) fn phases(&self, steps: usize, seed: u64) -> Result<Vec<Phase>, Error> {
        let mut random = Stream::Graph.seeded(seed);
        let mut graph = match &self.topology {
            Some(given) => self.check_graph(given).map(|()| given.clone())?,
            None => self.draw_graph(&mut random)?,
        };
        let mut switches: Vec<_> = self.switches.iter().collect();
        switches.sort_by_key(|(step, _)| step);

        let mut phases = Vec::new();
        let (mut first, mut last_switch) = (0, 0);
        for &(step, ref change) in switches {
            let expected = "above 0, below the number of steps, and used once";
            require(
                "the step of a switch",
                step as f64,
                last_switch < step && step < steps,
                expected,
            )?;
            last_switch = step;
            let next = self.changed(&graph, change, &mut random)?;
            let next = next.ok_or(Error::NoOtherGraph(step))?;
            if next != graph {
                phases.push(Phase {
                    steps: first..step,
                    links: self.gain.links(&graph, seed),
                });
                (first, graph) = (step, next);
            }
        }
        phases.push(Phase {
            steps: first..steps,
            links: self.gain.links(&graph, seed),
        });
        Ok(phases)
    }

    fn changed(
        &self,
        graph: &Topology,
        change: &Change,
        random: &mut Random,
    ) -> Result<Option<Topology>, Error> {
        match change {
            Change::To(given) => self.check_graph(given).map(|()| Some(given.clone())),
            Change::Redraw => (0..REDRAWS)
                .map(|_| self.draw_graph(random))
                .find(|drawn| drawn.as_ref() != Ok(graph))
                .transpose(),
            Change::FlipLink => Ok(with_link_flipped(graph, &self.leaders, self.gain, random)),
        }
    }

    fn draw_graph(&self, random: &mut Random) -> Result<Topology, Error> {
        let agents = self.shape.agents();
        self.gain
            .admit([1.0; MAX_IN_DEGREE].iter().take(agents - 1))?;
        rooted(agents, &self.leaders, random)
    }

    /// Assumptions 1 and 2 of Liu et al.
    fn check_graph(&self, graph: &Topology) -> Result<(), Error> {
        same_count(
            "agents in the topology",
            graph.agents(),
            self.shape.agents(),
        )?;
        let weights = graph.weights();
        if let Some(&leader) = self
            .leaders
            .iter()
            .find(|&&leader| weights.row(leader).sum() > 0.0)
        {
            return Err(Error::LeaderSteered(leader));
        }
        weights
            .outer_iter()
            .try_for_each(|row| self.gain.admit(row))?;
        graph
            .stray(&self.leaders)
            .map_or(Ok(()), |agent| Err(Error::Unrooted(agent)))
    }
}
