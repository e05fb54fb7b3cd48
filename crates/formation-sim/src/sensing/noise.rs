use ndarray::Array3;

use crate::error::{Error, not_negative, same_count};
use crate::formation::Formation;
use crate::random::{Stream, normal};

#[derive(Debug, Clone, Default)]
pub(super) enum Noise {
    #[default]
    None,
    Equal(f64),
    BySensor(Vec<f64>),
}

impl Formation {
    /// Sets the μ of equation 5: the deviation of the Gaussian noise on every coordinate read.
    pub fn noise(mut self, deviation: f64) -> Self {
        self.sensing.noise = Noise::Equal(deviation);
        self
    }

    /// Gives each agent its own μ, for sensors of unequal quality, in place of
    /// [`noise`](Self::noise). Unobserved agents need one too.
    pub fn noise_by_agent(mut self, deviations: impl IntoIterator<Item = f64>) -> Self {
        self.sensing.noise = Noise::BySensor(deviations.into_iter().collect());
        self
    }
}

impl Noise {
    fn deviations(&self) -> &[f64] {
        match self {
            Self::None => &[],
            Self::Equal(deviation) => std::slice::from_ref(deviation),
            Self::BySensor(deviations) => deviations,
        }
    }

    pub(super) fn check(&self, sensors: usize) -> Result<(), Error> {
        if let Self::BySensor(deviations) = self {
            same_count("noise levels", deviations.len(), sensors)?;
        }
        self.deviations()
            .iter()
            .try_for_each(|&deviation| not_negative("the noise", deviation))
    }

    pub(super) fn add(&self, readings: &mut Array3<f64>, seed: u64) {
        let mut random = Stream::Sensor.seeded(seed);
        let axes = readings.dim().2;
        let by_sensor = self.deviations().iter();
        let by_coordinate: Vec<_> = by_sensor
            .flat_map(|&deviation| vec![deviation; axes])
            .collect();
        for (value, deviation) in readings.iter_mut().zip(by_coordinate.iter().cycle()) {
            *value += deviation * normal(&mut random);
        }
    }
}
