//! Everything that one agent's law acts on.

use std::borrow::Cow;
use std::ops::Range;

use glam::DVec3;

use crate::law::{Headings, Terms, earlier};
use crate::recording::Recording;

pub(crate) struct Scene<'a> {
    pub recording: &'a Recording,
    /// The best estimate of every agent's true path. Regressing on raw readings would bias the
    /// weights, and let noise decide between neighbours that move alike.
    pub paths: &'a [Vec<DVec3>],
    pub terms: Terms,
    /// Each agent's place in the formation before any change, if that is known.
    pub shape: &'a [DVec3],
    /// Every agent's step from each sample as it could be foreseen, if that is known.
    pub forecasts: &'a [Vec<DVec3>],
    /// Whether to allow for errors in interpolating the paths between samples.
    pub wary: bool,
    headings: Option<Headings>,
}

impl<'a> Scene<'a> {
    pub fn new(recording: &'a Recording, paths: &'a [Vec<DVec3>], terms: Terms) -> Self {
        let headings = terms.turning.map(|turning| {
            let known = |t| recording.agents[turning.leader].track.is_known(t);
            turning.headings(
                &paths[turning.leader],
                known,
                recording.frame.east_and_up(),
                terms.heard_age(0.0),
            )
        });
        Self {
            recording,
            paths,
            terms,
            shape: &[],
            forecasts: &[],
            wary: terms.substeps.is_some() || terms.timing.heard.fract() != 0.0,
            headings,
        }
    }

    /// Where `agent` was `age` samples before `t`. A later place is foreseen and not looked up, or
    /// it would give away the very steps that it is to explain.
    #[inline(always)]
    pub fn heard(&self, agent: usize, t: usize, age: f64) -> DVec3 {
        let path = &self.paths[agent];
        if age < 0.0
            && let Some(step) = self.forecasts.get(agent).and_then(|steps| steps.get(t))
        {
            return path[t] - age * *step;
        }
        earlier(path, t, age)
    }

    /// [`Self::heard`] at each sample of `range`.
    pub fn heard_path(&self, agent: usize, range: Range<usize>, age: f64) -> Cow<'a, [DVec3]> {
        if age == 0.0 {
            return Cow::Borrowed(&self.paths[agent][range]);
        }
        range.map(|t| self.heard(agent, t, age)).collect()
    }

    /// The place of `agent` in the team's shape less that of each of `others`, for a spell from
    /// `onset`. The first spells define the shape, so it tells nothing about them, and they get none.
    pub fn places(&self, agent: usize, others: &[usize], onset: usize) -> Vec<DVec3> {
        let Some(&own) = self.shape.get(agent).filter(|_| onset > 0) else {
            return Vec::new();
        };
        others
            .iter()
            .map(|&other| own - self.shape[other])
            .collect()
    }

    /// The variance that doubt about the heading at sample `t` adds to a command with `offset`.
    #[inline]
    pub fn heading_error(&self, offset: DVec3, t: usize) -> f64 {
        self.headings
            .as_ref()
            .map_or(0.0, |headings| headings.doubts[t] * offset.length_squared())
    }

    /// `offset` as it acts at sample `t`.
    #[inline]
    pub fn turned(&self, offset: DVec3, t: usize) -> DVec3 {
        self.headings
            .as_ref()
            .map_or(offset, |headings| headings.rotations[t] * offset)
    }

    /// The inverse of [`Self::turned`].
    #[inline]
    pub fn unturned(&self, pull: DVec3, t: usize) -> DVec3 {
        self.headings
            .as_ref()
            .map_or(pull, |headings| headings.rotations[t].transpose() * pull)
    }

    /// What is added to the command of `agent` at sample `t`.
    #[inline(always)]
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
        if self.recording.complete {
            return true;
        }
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
    #[inline(always)]
    pub fn interpolation_error(&self, agent: usize, t: usize, age: f64) -> f64 {
        // A chord misses a parabola by up to an eighth of its second difference, and by more on a
        // curve that decays within a sample.
        const CHORD: f64 = 0.3;
        if !self.wary {
            return 0.0;
        }
        let path = &self.paths[agent];
        let middle = ((t as f64 - age + 0.5) as usize).clamp(1, path.len() - 2);
        (CHORD * (path[middle - 1] - 2.0 * path[middle] + path[middle + 1])).length_squared()
    }
}
