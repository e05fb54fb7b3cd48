//! Layers, each of which keeps its weights in the store under `name`.

use burn::tensor::Tensor;
use burn::tensor::activation::{relu, sigmoid};
use burn::tensor::module::{batch_norm, batch_norm_train, conv1d, linear};
use burn::tensor::ops::ConvOptions;

use super::store::{Start, Store};
use crate::error::Error;

/// PyTorch's defaults for batch normalisation.
const MOMENTUM: f64 = 0.1;
const EPSILON: f64 = 1e-5;
const DROPOUT: f64 = 0.2;

type Output<const D: usize> = Result<Tensor<D>, Error>;

impl Store {
    pub(super) fn linear(&mut self, name: &str, x: Tensor<2>, outputs: usize) -> Output<2> {
        let [_, inputs] = x.dims();
        let start = Start::Random { inputs };
        let weight = self.get(format!("{name}.weight"), [inputs, outputs], start)?;
        let bias = self.get(format!("{name}.bias"), [outputs], start)?;
        Ok(linear(x, weight, Some(bias)))
    }

    /// Batch normalisation of each channel, which is the second index.
    pub(super) fn normalise<const D: usize>(&mut self, name: &str, x: Tensor<D>) -> Output<D> {
        let channels = [x.dims()[1]];
        let names = ["scale", "shift", "mean", "variance"].map(|part| format!("{name}.{part}"));
        let mut get = |part: usize, start| self.get(names[part].clone(), channels, start);
        let (scale, shift) = (get(0, Start::Constant(1.0))?, get(1, Start::Constant(0.0))?);
        let mean = get(2, Start::Statistic)?;
        let variance = get(3, Start::Statistic)?;
        if !self.is_training() {
            return Ok(batch_norm(x, scale, shift, mean, variance, EPSILON));
        }
        let batch = batch_norm_train(x, scale, shift, EPSILON);
        // The first batches are averaged, so that no trace of the starting values is left.
        let share = MOMENTUM.max(1.0 / (self.steps() + 1) as f64);
        self.blend(&names[2], batch.mean, share);
        self.blend(&names[3], batch.variance, share);
        Ok(batch.output)
    }

    /// One layer of Chong's MLPs: linear, batch normalisation, ReLU and dropout.
    pub(super) fn dense(&mut self, name: &str, x: Tensor<2>, outputs: usize) -> Output<2> {
        let x = self.linear(name, x, outputs)?;
        let x = relu(self.normalise(name, x)?);
        Ok(self.dropout(x, DROPOUT))
    }

    /// A padded convolution of `[run, channel, time]` with stride 2, batch normalisation and ReLU.
    pub(super) fn convolve(
        &mut self,
        name: &str,
        x: Tensor<3>,
        outputs: usize,
        kernel: usize,
    ) -> Output<3> {
        let channels = x.dims()[1];
        let inputs = channels * kernel;
        let shape = [outputs, channels, kernel];
        let weight = self.get(format!("{name}.weight"), shape, Start::Random { inputs })?;
        let x = conv1d(x, weight, None, ConvOptions::new([2], [kernel / 2], [1], 1));
        Ok(relu(self.normalise(name, x)?))
    }

    /// The last hidden state of an LSTM over `[run, channel, time]`.
    ///
    /// burn's own takes eight matrix products for each step and keeps every state. This takes one
    /// product, whose columns are the input, forget, output and cell gates.
    pub(super) fn lstm(&mut self, name: &str, x: Tensor<3>, size: usize) -> Output<2> {
        let [runs, channels, _] = x.dims();
        let mut hidden = Tensor::zeros([runs, size], &x.device());
        let mut cell = hidden.clone();
        for step in x.iter_dim(2) {
            let both = Tensor::cat(vec![step.reshape([runs, channels]), hidden], 1);
            let gates = self.linear(name, both, 4 * size)?;
            let gate = |index: usize| gates.clone().narrow(1, index * size, size);
            cell = sigmoid(gate(1)) * cell + sigmoid(gate(0)) * gate(3).tanh();
            hidden = sigmoid(gate(2)) * cell.clone().tanh();
        }
        Ok(hidden)
    }
}

#[cfg(test)]
mod tests {
    use burn::nn::LstmConfig;
    use burn::tensor::{Distribution, Tolerance};
    use ndarray::ArrayD;

    use super::*;
    use crate::classifier::Weights;
    use crate::classifier::neural::device;

    #[test]
    fn the_fused_lstm_equals_burns() {
        let theirs = LstmConfig::new(3, 4, true).init(&device());
        let forget = theirs.forget_gate.as_ref().unwrap();
        let gates = [
            &theirs.input_gate,
            forget,
            &theirs.output_gate,
            &theirs.cell_gate,
        ];
        let halves = gates.map(|gate| [&gate.input_transform, &gate.hidden_transform]);
        let weight = halves.map(|both| Tensor::cat(both.map(|x| x.weight.val()).to_vec(), 0));
        let bias =
            halves.map(|[a, b]| a.bias.clone().unwrap().val() + b.bias.clone().unwrap().val());
        let array = |data: burn::tensor::TensorData| {
            ArrayD::from_shape_vec(data.shape().to_vec(), data.iter().collect()).unwrap()
        };
        let weights = Weights::from([
            (
                "a.weight".into(),
                array(Tensor::cat(weight.to_vec(), 1).into_data()),
            ),
            (
                "a.bias".into(),
                array(Tensor::cat(bias.to_vec(), 0).into_data()),
            ),
        ]);

        let x = Tensor::<3>::random([2, 3, 6], Distribution::Normal(0.0, 1.0), &device());
        let ours = Store::holding(&weights).lstm("a", x.clone(), 4).unwrap();
        let (_, last) = theirs.forward(x.swap_dims(1, 2), None);
        let tolerance = Tolerance::<f32>::absolute(1e-5);
        (ours.into_data()).assert_approx_eq(&last.hidden.into_data(), tolerance);
    }
}
