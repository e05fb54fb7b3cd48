//! The rows of the table, and what the paper reports for them.

use malicious_detect::Architecture::{self, Cnn, CnnLstm, Logistic, Lstm, Mlp, Shared};
use malicious_detect::{Classifier, FeatureSet};

/// The configuration that the paper finds best.
pub(super) const BEST_CNN: &str = "CNN, fft + pos";
/// Its best recurrent one.
pub(super) const BEST_LSTM: &str = "LSTM, all";
pub(super) const OURS: &str = "Shared encoder (ours)";

pub(super) struct Entry {
    pub(super) name: &'static str,
    pub(super) classifier: Classifier,
    pub(super) paper: Option<[f64; 6]>,
}

#[rustfmt::skip]
pub(super) fn entries() -> [Entry; 15] {
    let (pos, vel) = (FeatureSet::POSITIONS, FeatureSet::VELOCITIES);
    let (fft, all) = (FeatureSet::SPECTRUM, FeatureSet::ALL);
    let network = |name, architecture: Architecture, features, paper| Entry {
        name,
        classifier: Classifier::new(architecture).features(features),
        paper,
    };
    let ours = |name, architecture| Entry { name, classifier: Classifier::new(architecture), paper: None };
    [
        network("Baseline", Mlp, all, Some([0.933, 0.954, 0.793, 0.874, 0.915, 0.924])),
        network("CNN, all", Cnn, all, Some([0.956, 0.972, 0.867, 0.919, 0.945, 0.951])),
        network(BEST_CNN, Cnn, fft | pos, Some([0.964, 0.978, 0.891, 0.935, 0.959, 0.960])),
        network("CNN, fft + vel", Cnn, fft | vel, Some([0.937, 0.954, 0.807, 0.880, 0.914, 0.928])),
        network("CNN, pos", Cnn, pos, Some([0.948, 0.961, 0.842, 0.901, 0.933, 0.940])),
        network("CNN, vel", Cnn, vel, Some([0.870, 0.853, 0.617, 0.735, 0.790, 0.852])),
        network(BEST_LSTM, Lstm, all, Some([0.960, 0.961, 0.878, 0.920, 0.938, 0.951])),
        network("LSTM, fft + pos", Lstm, fft | pos, Some([0.957, 0.958, 0.870, 0.914, 0.934, 0.948])),
        network("LSTM, fft + vel", Lstm, fft | vel, Some([0.851, 0.895, 0.530, 0.713, 0.805, 0.840])),
        network("LSTM, pos", Lstm, pos, Some([0.880, 0.919, 0.625, 0.772, 0.845, 0.870])),
        network("LSTM, vel", Lstm, vel, Some([0.826, 0.926, 0.415, 0.670, 0.800, 0.820])),
        network("CNN-LSTM, all", CnnLstm, all, None),
        network("CNN-LSTM, fft + pos", CnnLstm, fft | pos, None),
        ours("Logistic, fft (ours)", Logistic),
        ours(OURS, Shared),
    ]
}
