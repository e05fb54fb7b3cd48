//! The networks, on burn.
//!
//! A network is a plain function of named weights. So a model file holds our names and not
//! burn's records, and every random draw comes from our seed and not burn's global one.

mod layers;
mod networks;
mod store;
mod train;

use burn::tensor::{Device, Tensor, TensorData};

pub(super) use train::fit;

use super::model::Logits;
use super::{Inputs, ModelCard, Weights};
use crate::error::Error;
use store::Store;

/// The one place that names a back end.
fn device() -> Device {
    Device::flex()
}

pub(super) fn logits<'a>(card: &'a ModelCard, weights: &Weights) -> Logits<'a> {
    let store = Store::holding(weights);
    Box::new(move |inputs| infer(card, &mut store.clone(), &[inputs]))
}

/// The log odds of every agent in a batch, with no dropout and the running statistics.
fn infer(card: &ModelCard, store: &mut Store, batch: &[&Inputs]) -> Result<Vec<f64>, Error> {
    let logits = networks::logits(card, store, stack(batch, &device()))?;
    Ok(logits.into_data().iter().collect())
}

/// Joins the inputs of recordings of one shape along a new first index.
fn stack(batch: &[&Inputs], device: &Device) -> Vec<Tensor<4>> {
    let stacked = |(index, first): (usize, &ndarray::Array3<f32>)| {
        let mut values = Vec::with_capacity(batch.len() * first.len());
        for inputs in batch {
            let input = inputs[index].as_standard_layout();
            values.extend_from_slice(input.as_slice().expect("the layout is standard"));
        }
        let (agents, rows, columns) = first.dim();
        let data = TensorData::new(values, [batch.len(), agents, rows, columns]);
        Tensor::from_data(data, device)
    };
    batch[0].iter().enumerate().map(stacked).collect()
}
