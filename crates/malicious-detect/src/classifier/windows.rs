//! What the shared encoder reads: how each agent moves in overlapping windows of time.
//!
//! Every feature is a length or an angle, so the origin and the heading do not matter. Stored
//! models depend on these definitions: a change needs a new [`Architecture`](super::Architecture).

use formation_sim::Trajectory;
use glam::DVec3;
use ndarray::{Array3, ArrayView2};

use super::spikes::smooth_tracks;
use crate::error::Error;

/// Positions are averaged over this many blocks of the shortest training recording.
const BLOCKS_IN_TRAINING: usize = 20;
/// The blocks in a window. Each window overlaps the next by half.
const BLOCKS: usize = 8;
/// The velocities in a window, from each block to the next.
const MOVES: usize = BLOCKS - 1;
const FEATURES: usize = 2 * MOVES + 8;

/// The length of a window, for training recordings of at least this many samples.
pub(super) fn length_for(shortest: usize) -> usize {
    BLOCKS * (shortest / BLOCKS_IN_TRAINING).max(1)
}

/// One agent in one block.
#[derive(Clone, Copy, Default)]
struct Block {
    place: DVec3,
    /// The mean squared second difference, which shows shaking that the average hides.
    roughness: f64,
}

/// The features, `[agent, window, feature]`, for windows of `length` samples.
pub(super) fn features(
    recording: &Trajectory,
    length: usize,
    floor: f64,
) -> Result<Array3<f32>, Error> {
    let block = (length / BLOCKS).max(1);
    Error::long_enough(recording.samples(), BLOCKS * block)?;
    let tracks = smooth_tracks(recording)?;
    let agents: Vec<_> = tracks.outer_iter().map(|one| blocks(one, block)).collect();
    let mut team = vec![Block::default(); agents[0].len()];
    for (index, own) in agents.iter().flat_map(|own| own.iter().enumerate()) {
        team[index].place += own.place / agents.len() as f64;
    }
    let last = team.len() - BLOCKS;
    let starts: Vec<_> = (0..last).step_by(BLOCKS / 2).chain([last]).collect();

    let velocity = |blocks: &[Block]| {
        let moves = blocks.len() - 1;
        (blocks[moves].place - blocks[0].place) / (moves * block) as f64
    };
    let log = |length: f64| (length / floor).ln_1p() as f32;
    // Vectors far below the floor have no direction to speak of.
    let cosine =
        |a: DVec3, b: DVec3| (a.dot(b) / ((a.length() + floor) * (b.length() + floor))) as f32;
    let mut values = Vec::with_capacity(agents.len() * starts.len() * FEATURES);
    for whole in &agents {
        for &start in &starts {
            let (own, team) = (&whole[start..][..BLOCKS], &team[start..][..BLOCKS]);
            let mean = velocity(own);
            let change = velocity(&own[BLOCKS / 2..]) - velocity(&own[..BLOCKS / 2]);
            let moves = || own.windows(2).map(velocity);
            let contrasts = [
                mean,
                change,
                mean - velocity(whole),
                mean - velocity(team),
                velocity(team),
            ];
            let vectors = moves().chain(moves().map(|v| v - mean)).chain(contrasts);
            values.extend(vectors.map(|vector| log(vector.length())));
            let roughness = own.iter().map(|block| block.roughness).sum::<f64>();
            values.extend([
                log((roughness / BLOCKS as f64).sqrt()),
                cosine(mean, change),
                cosine(mean, team[0].place - own[0].place),
            ]);
        }
    }
    let shape = (agents.len(), starts.len(), FEATURES);
    Ok(Array3::from_shape_vec(shape, values).expect("each window has every feature"))
}

/// Sums up a track, `[axis, sample]`, in whole blocks of `size` samples.
fn blocks(track: ArrayView2<f64>, size: usize) -> Vec<Block> {
    let mut blocks = vec![Block::default(); track.ncols() / size];
    for (axis, values) in track.outer_iter().enumerate() {
        let values = values.as_slice().expect("the layout is standard");
        for (index, block) in blocks.iter_mut().enumerate() {
            let onward = &values[index * size..];
            block.place[axis] = onward[..size].iter().sum::<f64>() / size as f64;
            let bends = onward.windows(3).take(size);
            let squares = bends.map(|x| (x[0] + x[2] - 2.0 * x[1]).powi(2));
            block.roughness += squares.sum::<f64>() / size as f64;
        }
    }
    blocks
}
