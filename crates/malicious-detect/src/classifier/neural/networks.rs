//! The networks. Stored models depend on these names and sizes: a change needs a new
//! [`Architecture`].

use burn::tensor::Tensor;
use burn::tensor::activation::relu;
use burn::tensor::module::{adaptive_avg_pool1d, max_pool1d};
use burn::tensor::ops::MaxPoolOptions;

use super::store::Store;
use crate::classifier::{Architecture, ModelCard};
use crate::error::Error;
use crate::features::FeatureSet;

/// The width of the shared encoder.
const CODE: usize = 32;
/// The width of Chong's blocks for positions and velocities, and of the head.
const BLOCK: usize = 128;
const SPECTRUM_BLOCK: usize = 256;
const FILTERS: usize = 32;
/// The stretches of time that the CNN's last pooling leaves.
const POOLED: usize = 8;
const MEMORY: usize = 64;
/// An LSTM reads the means of this many stretches of time, and not each sample.
const STEPS: usize = 25;

/// The log odds of being malicious, `[run, agent]`, from inputs indexed `[run, agent, …]`.
pub(super) fn logits(
    card: &ModelCard,
    store: &mut Store,
    mut inputs: Vec<Tensor<4>>,
) -> Result<Tensor<2>, Error> {
    match card.features {
        Some(features) => chong(card.architecture, features, store, inputs),
        None => shared(store, inputs.remove(0)),
    }
}

/// Encodes each window of each agent alike, keeps the strongest response over time, and judges
/// that code beside the team's mean code.
fn shared(store: &mut Store, windows: Tensor<4>) -> Result<Tensor<2>, Error> {
    let [runs, agents, count, _] = windows.dims();
    let x = relu(store.linear("encoder.1", windows.flatten(0, 2), CODE)?);
    let x = store.linear("encoder.2", x, CODE)?;
    let strongest = x.reshape([runs * agents, count, CODE]).max_dim(1);
    let own = relu(strongest).reshape([runs, agents, CODE]);
    let team = own.clone().mean_dim(1).expand([runs, agents, CODE]);
    let both = Tensor::cat(vec![own, team], 2).flatten(0, 1);
    let x = relu(store.linear("head.1", both, CODE)?);
    Ok(store.linear("head.2", x, 1)?.reshape([runs, agents]))
}

/// Chong's figures 3 and 4: a block for each feature, side by side, then an MLP.
fn chong(
    architecture: Architecture,
    features: FeatureSet,
    store: &mut Store,
    inputs: Vec<Tensor<4>>,
) -> Result<Tensor<2>, Error> {
    let agents = inputs[0].dims()[1];
    let series = [
        features.positions.then_some("positions"),
        features.velocities.then_some("velocities"),
    ];
    let mut inputs = inputs.into_iter();
    let mut blocks = Vec::new();
    for (name, input) in series.into_iter().flatten().zip(&mut inputs) {
        let x = over_time(architecture, name, store, input.flatten(1, 2))?;
        blocks.push(store.dense(&format!("{name}.dense"), x, BLOCK)?);
    }
    if let Some(spectrum) = inputs.next() {
        let x = store.normalise("spectrum.input", spectrum.flatten::<2>(1, 3))?;
        blocks.push(store.dense("spectrum.dense", x, SPECTRUM_BLOCK)?);
    }
    let x = store.dense("head.1", Tensor::cat(blocks, 1), BLOCK)?;
    store.linear("head.2", x, agents)
}

/// Reduces `[run, agent × axis, time]` to one row for each run.
fn over_time(
    architecture: Architecture,
    name: &str,
    store: &mut Store,
    mut x: Tensor<3>,
) -> Result<Tensor<2>, Error> {
    use Architecture::{Cnn, CnnLstm, Lstm};
    if matches!(architecture, Cnn | CnnLstm) {
        x = store.convolve(&format!("{name}.conv.1"), x, FILTERS, 7)?;
        x = max_pool1d(x, MaxPoolOptions::new([2]));
        x = store.convolve(&format!("{name}.conv.2"), x, FILTERS, 5)?;
    }
    match architecture {
        Cnn => Ok(adaptive_avg_pool1d(x, POOLED).flatten(1, 2)),
        Lstm | CnnLstm => {
            let steps = STEPS.min(x.dims()[2]);
            store.lstm(
                &format!("{name}.lstm"),
                adaptive_avg_pool1d(x, steps),
                MEMORY,
            )
        }
        _ => Ok(x.flatten(1, 2)),
    }
}
