//! The joint model: the exact likelihood of the plain law, with every sensor's error in it.
//!
//! The tight model takes the neighbours' estimated paths as true, which misleads it among sets that
//! act alike. Here the other agents' laws say how much of each reading is noise, and how surely.

mod contest;
mod evidence;
mod row;
mod spectra;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::OnceLock;

use glam::DVec3;
use rayon::prelude::*;

use crate::dense::Vector;
use crate::recording::{Agent, NOISE_FLOOR, denoise};
use crate::rivals::{Prior, Rival, Set};
use crate::tight::{Offsets, Scene};
use contest::Contest;
use evidence::{Evidence, Witness};
use row::Row;
use spectra::{Band, Spectrum, bands};

/// No witness counts as held by the leaders less than this, or a group with none would be free.
const LEAST_ANCHORAGE: f64 = 0.1;

/// One agent's law and noises, per sample and in typical steps.
#[derive(Debug, Clone)]
pub(crate) struct Law {
    pub set: Set,
    pub weights: Vector,
    /// The variance of the sensor's noise.
    pub sensor: f64,
    /// The variance of the noise in each step.
    pub process: f64,
    /// What joining the ends of the range adds to every value of its steps' spectrum.
    pub seam: DVec3,
}

/// One agent's path, by frequency.
struct Views {
    read: Spectrum,
    /// With the smoother's stiffness.
    smoothed: OnceLock<(Spectrum, f64)>,
}

/// The team over one range of samples, in which nobody has a long gap.
pub(crate) struct Joint<'a> {
    scene: &'a Scene<'a>,
    prior: &'a Prior,
    range: Range<usize>,
    /// Where the spells to be judged begin, which may be a little before the range.
    onset: usize,
    bands: Vec<Band>,
    views: Vec<Views>,
    laws: BTreeMap<usize, Law>,
}

impl<'a> Joint<'a> {
    /// Improves the numbers of the `laws`, which some of the agents obey throughout.
    pub fn new(
        scene: &'a Scene,
        prior: &'a Prior,
        range: Range<usize>,
        onset: usize,
        laws: BTreeMap<usize, Law>,
    ) -> Self {
        let axes = scene.recording.axes();
        let views = |agent: &Agent| Views {
            read: Spectrum::of(&agent.track.points[range.clone()], axes),
            smoothed: OnceLock::new(),
        };
        let mut joint = Self {
            bands: bands(range.len(), axes),
            views: scene.recording.agents.par_iter().map(views).collect(),
            scene,
            prior,
            range,
            onset,
            laws,
        };
        let refit = |(&agent, law): (&usize, &Law)| Some((agent, joint.refitted(agent, law)?));
        let laws: Vec<(usize, Law)> = joint.laws.par_iter().filter_map(refit).collect();
        joint.laws.extend(laws);
        joint
    }

    /// The sets that `agent` may follow, best first under whichever way of sharing the gain suits
    /// each. The `known` ones are screened too.
    pub fn rivals(&self, agent: usize, known: &[Rival]) -> Option<Vec<Rival>> {
        let everyone: Vec<usize> = (0..self.views.len()).collect();
        let (contest, law) = self.contest(agent, &everyone)?;
        let known = known.iter().map(|rival| rival.set.clone());
        let known: Vec<Set> = known.filter(|set| !set.is_empty()).collect();
        // The tight model may never have seen the sets that another way of sharing the gain needs.
        let mut found = Vec::new();
        for prior in self.prior.under_each_sharing() {
            let rivals = contest.rivals(&prior, law.clone(), &known)?;
            found.extend(rivals.into_iter().map(|rival| (prior.score(&rival), rival)));
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut sets = BTreeSet::new();
        found.retain(|(_, rival)| sets.insert(rival.set.clone()));
        Some(found.into_iter().map(|(_, rival)| rival).collect())
    }

    /// The `law` of `agent` with its numbers improved, given its neighbours and theirs.
    fn refitted(&self, agent: usize, law: &Law) -> Option<Law> {
        let theirs = law.set.iter().filter_map(|other| self.laws.get(other));
        let near = theirs
            .flat_map(|law| &law.set)
            .chain(&law.set)
            .chain([&agent]);
        let near: BTreeSet<usize> = near.copied().collect();
        let (contest, start) = self.contest(agent, &Vec::from_iter(near))?;
        Some(Law {
            set: law.set.clone(),
            ..contest.fit(self.prior, start, f64::INFINITY)?.1
        })
    }

    /// The path of an agent with no law is taken to be smooth. Were it free to jump about, the sets
    /// that hear it least would seem to fit best.
    fn smoothed(&self, agent: usize) -> (Spectrum, f64) {
        let (recording, range) = (self.scene.recording, || self.range.clone());
        let Agent { track, noise, .. } = &recording.agents[agent];
        let noise = recording.axes() as f64 * noise;
        let (curve, stiffness) = denoise(&track.points[range()], &track.weights(range()), noise);
        (Spectrum::of(&curve, recording.axes()), stiffness)
    }

    /// The contest for `agent`, and its law with the set as places among `members`.
    fn contest(&self, agent: usize, members: &[usize]) -> Option<(Contest, Law)> {
        let scene = self.scene;
        let witness = |member: &usize| {
            let (views, law) = (&self.views[*member], self.laws.get(member));
            let sensor = law.map_or(scene.recording.agents[*member].noise, |law| law.sensor);
            let among = |law: &Law| {
                Some(Law {
                    set: places(members, &law.set)?,
                    ..law.clone()
                })
            };
            let law = law.and_then(among);
            let (spectrum, stiffness) = match law {
                Some(_) => (&views.read, 0.0),
                None => {
                    let (spectrum, stiffness) =
                        views.smoothed.get_or_init(|| self.smoothed(*member));
                    (spectrum, *stiffness)
                }
            };
            Witness {
                spectrum,
                sensor: sensor.max(NOISE_FLOOR),
                stiffness,
                law,
            }
        };
        let witnesses: Vec<Witness> = members.iter().map(witness).collect();
        let (judged, axes) = (members.binary_search(&agent).ok()?, scene.recording.axes());
        let own = &witnesses[judged];
        let evidence = |band| Evidence::new(&witnesses, judged, band, axes);
        let row = Row {
            bands: self.bands.iter().map(evidence).collect(),
            axes,
            judged,
            sensor: own.sensor,
            anchorage: anchorage(&witnesses, judged),
        };
        let places = scene.places(agent, members, self.onset);
        let offsets = (!places.is_empty()).then(|| {
            let gap = |other: &Witness| other.spectrum.mean_position - own.spectrum.mean_position;
            let gaps: Vec<DVec3> = witnesses.iter().map(gap).collect();
            let offsets = Offsets {
                axes,
                own: own.spectrum.mean_step,
                distances: gaps.iter().map(|gap| gap.length()).collect(),
                gaps,
                places,
                drift: 0.0,
            };
            (offsets, own.sensor / self.range.len() as f64)
        });
        let contest = Contest { row, offsets };
        Some((contest, own.law.clone()?))
    }
}

/// Where `set` lies among `members`, if it all does.
fn places(members: &[usize], set: &[usize]) -> Option<Set> {
    set.iter()
        .map(|agent| members.binary_search(agent).ok())
        .collect()
}

/// The chance that following links at random from each witness reaches one with no law before it
/// reaches `judged`.
fn anchorage(witnesses: &[Witness], judged: usize) -> Vec<f64> {
    let mut chances = vec![1.0; witnesses.len()];
    chances[judged] = 0.0;
    for _ in 0..4 * witnesses.len() {
        let next = |(place, witness): (usize, &Witness)| match &witness.law {
            Some(law) if place != judged => {
                let links = law.set.iter().zip(&law.weights);
                let held: f64 = links.map(|(&other, weight)| weight * chances[other]).sum();
                held / law.weights.iter().sum::<f64>()
            }
            _ => chances[place],
        };
        chances = witnesses.iter().enumerate().map(next).collect();
    }
    let floored = |chance: f64| chance.max(LEAST_ANCHORAGE);
    chances.into_iter().map(floored).collect()
}
