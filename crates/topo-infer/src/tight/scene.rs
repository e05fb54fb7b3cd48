//! Everything that one agent's law acts on.

use glam::{DMat3, DVec3};

use crate::law::{Terms, earlier};
use crate::recording::Recording;

pub(crate) struct Scene<'a> {
    pub recording: &'a Recording,
    /// The best estimate of every agent's true path. Regressing on raw readings would bias the
    /// weights, and let noise decide between neighbours that move alike.
    pub paths: &'a [Vec<DVec3>],
    pub terms: Terms,
    /// Each agent's place in the formation before any change, if that is known.
    pub shape: &'a [DVec3],
    /// Whether to allow for errors in interpolating the paths between samples.
    pub wary: bool,
    headings: Option<Vec<DMat3>>,
}

impl<'a> Scene<'a> {
    pub fn new(recording: &'a Recording, paths: &'a [Vec<DVec3>], terms: Terms) -> Self {
        let (east, up) = recording.frame.east_and_up();
        let headings = terms.turning.map(|turning| {
            turning.rotations(&paths[turning.leader], east, up, terms.heard_age(0.0))
        });
        Self {
            recording,
            paths,
            terms,
            shape: &[],
            wary: terms.substeps.is_some() || terms.timing.heard.fract() != 0.0,
            headings,
        }
    }

    pub fn with_shape(self, shape: &'a [DVec3]) -> Self {
        Self { shape, ..self }
    }

    /// `offset` as it acts at sample `t`.
    #[inline]
    pub fn turned(&self, offset: DVec3, t: usize) -> DVec3 {
        self.headings
            .as_ref()
            .map_or(offset, |headings| headings[t] * offset)
    }

    /// The inverse of [`Self::turned`].
    pub fn unturned(&self, pull: DVec3, t: usize) -> DVec3 {
        self.headings
            .as_ref()
            .map_or(pull, |headings| headings[t].transpose() * pull)
    }

    /// What is added to the command of `agent` at sample `t`.
    #[inline]
    pub fn fed_forward(&self, agent: usize, t: usize) -> DVec3 {
        match self.terms.feed_forward {
            Some((leader, share)) if leader != agent => {
                let (path, age) = (&self.paths[leader], self.terms.timing.heard);
                share * (earlier(path, t, age) - earlier(path, t, age + 1.0))
            }
            _ => DVec3::ZERO,
        }
    }

    /// Whether everything that a follower of `set` steers by is known at sample `t`.
    #[inline]
    pub fn is_known(&self, set: &[usize], t: usize) -> bool {
        let known = |agent: usize| self.recording.agents[agent].track.is_known(t);
        set.iter().copied().all(known) && self.terms.leader().is_none_or(known)
    }

    /// Whether the samples before `t` that the law looks back on are known.
    pub fn has_past(&self, agent: usize, set: &[usize], t: usize) -> bool {
        let known =
            |t: usize| self.is_known(set, t) && self.recording.agents[agent].track.is_known(t);
        !self.paths.is_empty()
            && t.checked_sub(self.terms.memory() + 1)
                .is_some_and(|first| (first..t).all(known))
    }

    /// The variance that interpolating the path of `agent` at sample `t` adds.
    #[inline]
    pub fn interpolation_error(&self, agent: usize, t: usize, age: f64) -> f64 {
        // A chord misses a parabola by up to an eighth of its second difference, and by more on a
        // curve that decays within a sample.
        const CHORD: f64 = 0.3;
        let path = &self.paths[agent];
        if !self.wary {
            return 0.0;
        }
        let middle = ((t as f64 - age + 0.5) as usize).clamp(1, path.len() - 2);
        (CHORD * (path[middle - 1] - 2.0 * path[middle] + path[middle + 1])).length_squared()
    }
}
