//! Files of format 1. Never change the fixtures or their answers: they stand for the models that
//! users keep.

use approx::assert_abs_diff_eq;
use formation_sim::Trajectory;
use malicious_detect::{Architecture, Error, Model};
use ndarray::Array3;
use serde_json::{Value, json};

pub const LOGISTIC: &[u8] = include_bytes!("../fixtures/logistic.model");
const SHARED: &[u8] = include_bytes!("../fixtures/shared.model");
/// A header for each of Chong's networks, with all features. Their weights would take megabytes,
/// so [`with_arbitrary_weights`] supplies them.
const HEADERS: &str = include_str!("../fixtures/headers.jsonl");
const ANSWERS: [[f64; 2]; 6] = [
    [0.972779, 0.380892],
    [0.999848, 0.001506],
    [0.499151, 0.409985],
    [0.419853, 0.564944],
    [0.440512, 0.304764],
    [0.450297, 0.298035],
];

fn file(header: &str, weights: &[u8]) -> Vec<u8> {
    let mut bytes = [b"swarmscope-model 1\n", header.as_bytes(), b"\n", weights].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn with_arbitrary_weights(header: &str) -> Vec<u8> {
    let parsed: Value = serde_json::from_str(header).unwrap();
    let listed: Vec<(String, Vec<usize>)> =
        serde_json::from_value(parsed["weights"].clone()).unwrap();
    let mut weights = Vec::new();
    for (name, shape) in listed {
        // Sizes that carry a signal through every layer.
        let (middle, spread) = match shape[..] {
            [inputs, _] => (0.0, 2.0 / (inputs as f64).sqrt()),
            [_, inputs, width] => (0.0, 2.0 / ((inputs * width) as f64).sqrt()),
            _ if name.ends_with("scale") || name.ends_with("variance") => (1.0, 0.5),
            _ => (0.0, 0.1),
        };
        for _ in 0..shape.iter().product() {
            let wave = (weights.len() as f64).powi(2).sin();
            weights.extend(((middle + spread * wave) as f32).to_le_bytes());
        }
    }
    file(header, &weights)
}

/// A file for each architecture.
fn stored() -> impl Iterator<Item = Vec<u8>> {
    let whole = [SHARED, LOGISTIC].map(<[u8]>::to_vec).into_iter();
    whole.chain(HEADERS.lines().map(with_arbitrary_weights))
}

fn edited(bytes: &[u8], edit: impl FnOnce(&mut Value)) -> Vec<u8> {
    let parts = Vec::from_iter(bytes[..bytes.len() - 4].splitn(3, |&byte| byte == b'\n'));
    let mut header = serde_json::from_slice(parts[1]).unwrap();
    edit(&mut header);
    file(&header.to_string(), parts[2])
}

/// The answer for two agents that are hard to call, so that it is sensitive to every layer.
fn answer(bytes: &[u8]) -> Result<Vec<f64>, Error> {
    let position = |(sample, agent, axis): (usize, usize, usize)| {
        let (time, track) = (sample as f64 * 0.01, (2 * agent + axis) as f64);
        let wobble = 0.0015 * (sample as f64 * (1.1 + 0.2 * track)).sin();
        track + (0.1 + 0.12 * track) * (1.0 - (-time).exp()) + wobble
    };
    let model = Model::from_bytes(bytes)?;
    let shape = (model.card().samples.unwrap_or(64), 2, 2);
    model.predict(&Trajectory::new(Array3::from_shape_fn(shape, position), 0.01).unwrap())
}

#[test]
fn every_architecture_keeps_its_answers() {
    assert_eq!(stored().count(), Architecture::ALL.len());
    for ((bytes, expected), &architecture) in stored().zip(ANSWERS).zip(Architecture::ALL) {
        if architecture.is_available() {
            let model = Model::from_bytes(&bytes).unwrap();
            assert_eq!(model.card().architecture, architecture);
            assert_abs_diff_eq!(answer(&bytes).unwrap()[..], expected[..], epsilon = 1e-4);
        } else {
            assert_eq!(answer(&bytes), Err(Error::NeedsNeural(architecture)));
        }
    }
}

#[test]
fn a_later_version_may_add_fields_and_architectures() {
    let fuller = edited(LOGISTIC, |header| header["card"]["licence"] = json!("MIT"));
    assert_eq!(answer(&fuller).unwrap(), answer(LOGISTIC).unwrap());
    let newer = edited(LOGISTIC, |header| {
        header["card"]["architecture"] = json!("forest");
        header["scaling"] = json!("quantiles");
    });
    assert_eq!(
        answer(&newer),
        Err(Error::UnknownArchitecture("forest".into()))
    );
}

#[test]
fn a_header_that_does_not_fit_its_weights_is_refused() {
    let edits: [fn(&mut Value); 6] = [
        |header| header["weights"][0][0] = json!("other"),
        |header| header["weights"][1][1] = json!([1, 32]),
        |header| header["weights"][1][1] = json!([u64::MAX, 32]),
        |header| header["scaling"] = json!({"logarithmic": {"floor": 1, "means": [0]}}),
        |header| {
            let is_cnn = header["card"]["architecture"] == "cnn";
            header["card"]["architecture"] = json!(if is_cnn { "lstm" } else { "cnn" });
        },
        |header| *header = json!([]),
    ];
    for bytes in stored() {
        for (index, edit) in edits.into_iter().enumerate() {
            let refusal = answer(&edited(&bytes, edit)).unwrap_err();
            assert!(
                matches!(refusal, Error::DamagedModel(_) | Error::NeedsNeural(_)),
                "edit {index}: {refusal}"
            );
        }
    }
}
