use ndarray::ArrayView2;

use crate::attack::Attacks;
use crate::error::Error;
use crate::formation::Formation;
use crate::law::Turning;
use crate::random::{Stream, add_noise};
use crate::schedule::Phase;
use crate::topology::Edge;

/// The states of a run as flat frames, each `[agent, axis]`.
#[derive(Clone, Copy)]
pub(crate) struct History<'a> {
    states: &'a [f64],
    width: usize,
    axes: usize,
}

impl<'a> History<'a> {
    fn frame(self, step: usize) -> &'a [f64] {
        &self.states[step * self.width..][..self.width]
    }

    /// How far an agent moved in a step, padded with zeros to three axes.
    pub(crate) fn movement(self, agent: usize, step: usize) -> [f64; 3] {
        let at = |step, axis| self.frame(step)[agent * self.axes + axis];
        let mut movement = [0.0; 3];
        for (axis, distance) in movement.iter_mut().enumerate().take(self.axes) {
            *distance = at(step + 1, axis) - at(step, axis);
        }
        movement
    }
}

/// What the agents know when they steer.
pub(crate) struct Knowledge<'a> {
    own: &'a [f64],
    heard: &'a [f64],
    offsets: &'a [f64],
    axes: usize,
}

impl Knowledge<'_> {
    /// Adds each link's term of equation 2 to its follower's command.
    pub(crate) fn pull(&self, links: &[Edge], commands: &mut [f64]) {
        match self.axes {
            1 => self.pull_along::<1>(links, commands),
            2 => self.pull_along::<2>(links, commands),
            _ => self.pull_along::<3>(links, commands),
        }
    }

    /// With the axes known to the compiler, a follower's sum stays in registers.
    fn pull_along<const AXES: usize>(&self, links: &[Edge], commands: &mut [f64]) {
        let [own, heard, offsets] =
            [self.own, self.heard, self.offsets].map(|frame| frame.as_chunks::<AXES>().0);
        let commands = commands.as_chunks_mut::<AXES>().0;
        let mut links = links.iter().peekable();
        while let Some(&&Edge { follower: i, .. }) = links.peek() {
            let (mut command, place, offset) = (commands[i], own[i], offsets[i]);
            while let Some(link) = links.next_if(|link| link.follower == i) {
                let (there, goal) = (heard[link.follows], offsets[link.follows]);
                for axis in 0..AXES {
                    let error = (there[axis] - place[axis]) - (goal[axis] - offset[axis]);
                    command[axis] += link.weight * error;
                }
            }
            commands[i] = command;
        }
    }
}

impl Formation {
    /// Fills in `states`, which on entry hold the start and the first leader's path
    /// (Liu et al., equations 2 and 3). Commands and moves are distances per step.
    pub(crate) fn advance(
        &self,
        states: &mut [f64],
        offsets: ArrayView2<f64>,
        phases: &[Phase],
        mut attacks: Attacks,
        seed: u64,
    ) -> Result<(), Error> {
        let (law, axes, width) = (&self.law, self.axes, offsets.len());
        let leader = self.leaders.first().copied();
        let on_path = leader.map_or(0..0, |leader| leader * axes..(leader + 1) * axes);
        let steered = [0..on_path.start, on_path.end..width];
        let mut offsets: Vec<f64> = offsets.iter().copied().collect();
        let turning = law.turning.then(|| Turning::new(&offsets, axes));
        let mut random = Stream::Process.seeded(seed);
        let (mut moves, mut momentum) = (vec![0.0; width], vec![0.0; width]);
        self.place_leaders(&mut states[..width], &offsets);

        for phase in phases {
            for step in phase.steps.clone() {
                let history = History {
                    states,
                    width,
                    axes,
                };
                let (own, heard) = law.delay.known_states(step);
                // Before it has completed a step, the leader reports the one it sets out on.
                let lead = leader.map(|leader| history.movement(leader, heard.saturating_sub(1)));
                if let (Some(turning), Some(lead)) = (&turning, lead) {
                    turning.face(lead, &mut offsets);
                }
                let (own, heard) = (history.frame(own), history.frame(heard));
                let knowledge = Knowledge {
                    own,
                    heard,
                    offsets: &offsets,
                    axes,
                };

                moves.fill(0.0);
                knowledge.pull(&phase.links, &mut moves);
                attacks.subvert_commands(step, &knowledge, &mut moves);
                if let Some(lead) = lead {
                    law.feed_forward.add(lead, axes, &mut moves);
                }
                law.speed_limit.clip(self.period, axes, &mut moves);
                law.inertia.smooth(&mut momentum, &mut moves);
                attacks.subvert_moves(step, history, &mut moves);
                add_noise(&mut random, self.process_noise, &mut moves);

                let (now, next) = states[step * width..][..2 * width].split_at_mut(width);
                for range in steered.clone() {
                    let (now, moves) = (&now[range.clone()], &moves[range.clone()]);
                    for ((next, now), distance) in next[range].iter_mut().zip(now).zip(moves) {
                        *next = now + distance;
                    }
                }
                self.place_leaders(next, &offsets);
                // A fold has no early exit, so it is vectorised.
                if next.iter().fold(false, |any, x| any | !x.is_finite()) {
                    return Err(Error::Diverged(step));
                }
            }
        }
        Ok(())
    }

    /// Puts the other leaders at their places beside the first.
    fn place_leaders(&self, frame: &mut [f64], offsets: &[f64]) {
        let Some((first, others)) = self.leaders.split_first() else {
            return;
        };
        for other in others {
            for axis in 0..self.axes {
                let index = other * self.axes + axis;
                frame[index] = frame[first * self.axes + axis] + offsets[index];
            }
        }
    }
}
