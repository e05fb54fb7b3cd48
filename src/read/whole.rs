//! Joins the parts from several files, if they belong together.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use formation_sim::Readings;

use super::account::listed;
use super::part::Part;
use super::vocabulary::is_odometry;
use super::{ReadCause, Reader};

pub(super) struct Whole<'a> {
    /// The ROS frame that the caller says all robots share.
    frame: Option<&'a str>,
    joined: Option<Part>,
    /// For each agent, the middle half of its times in each part; empty until there are two parts.
    middles: HashMap<String, Vec<Range<f64>>>,
}

impl<'a> Whole<'a> {
    pub fn new(settings: &'a Reader) -> Self {
        Self {
            frame: settings.frame.as_deref(),
            joined: None,
            middles: HashMap::new(),
        }
    }

    pub fn add(&mut self, part: Part) -> Result<(), ReadCause> {
        let earlier = self.joined.as_ref();
        let earlier = earlier.and_then(|joined| joined.source.frame.as_deref());
        match (part.source.frame.as_deref(), self.frame.or(earlier)) {
            (Some(own), Some(shared)) if own != shared => {
                return Err(ReadCause::UnconnectedFrames(own.into(), shared.into()));
            }
            (Some(own), Some(_)) if self.frame.is_none() && is_odometry(own) => {
                return Err(ReadCause::SharedOdometry(listed([own])));
            }
            _ => {}
        }
        let Some(mut joined) = self.joined.take() else {
            self.joined = Some(part);
            return Ok(());
        };
        if joined.is_geodetic != part.is_geodetic {
            return Err(ReadCause::MixedCoordinates);
        }
        if self.middles.is_empty() {
            self.note(&joined.readings);
        }
        self.refuse_namesakes(&joined.readings, &part.readings)?;
        self.note(&part.readings);
        joined.readings.append(part.readings)?;
        joined.source.join(part.source);
        self.joined = Some(joined);
        Ok(())
    }

    pub fn into_part(self) -> Option<Part> {
        self.joined
    }

    fn note(&mut self, readings: &Readings) {
        for agent in readings.agents() {
            let middles = self.middles.entry(agent.clone()).or_default();
            middles.extend(middle_half(readings.times(agent).collect()));
        }
    }

    /// Two agents of one name, each on its own clock, would mingle into one that hops about.
    /// Where they share times, alignment can tell copies from conflicts.
    fn refuse_namesakes(&self, earlier: &Readings, later: &Readings) -> Result<(), ReadCause> {
        for agent in later.agents() {
            let overlaps = (self.middles.get(agent))
                .and_then(|middles| Some((middles, middle_half(later.times(agent).collect())?)))
                .is_some_and(|(middles, own)| middles.iter().any(|other| overlap(other, &own)));
            if overlaps {
                let [own, known]: [HashSet<_>; 2] = [later, earlier]
                    .map(|readings| readings.times(agent).map(f64::to_bits).collect());
                // Copies whose middle halves overlap share at least a quarter of the shorter one.
                if 8 * own.intersection(&known).count() < own.len().min(known.len()) {
                    return Err(ReadCause::SharedName(agent.clone()));
                }
            }
        }
        Ok(())
    }
}

/// From the first quartile to the third, which a stray time cannot stretch.
pub(super) fn middle_half(mut times: Vec<f64>) -> Option<Range<f64>> {
    times.sort_unstable_by(f64::total_cmp);
    Some(*times.get(times.len() / 4)?..times[times.len() * 3 / 4])
}

pub(super) fn overlap(first: &Range<f64>, second: &Range<f64>) -> bool {
    first.start < second.end && second.start < first.end
}
