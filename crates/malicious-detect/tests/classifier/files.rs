use std::fs;

use approx::assert_abs_diff_eq;
use formation_sim::Trajectory;
use malicious_detect::{Error, Model};
use ndarray::Array3;

use crate::{MODELS, familiar};

/// Files of format 1, with their answers for `probe`. Never regenerate them: they stand for the
/// models that users keep.
const STORED: [(&[u8], [f64; 2]); 3] = [
    (
        include_bytes!("../fixtures/logistic.model"),
        [0.999848, 0.001506],
    ),
    (
        include_bytes!("../fixtures/shared.model"),
        [0.972779, 0.380892],
    ),
    (
        include_bytes!("../fixtures/cnn-lstm.model"),
        [0.565642, 0.811226],
    ),
];

/// Two agents that are hard to call, so that the answers are sensitive to every layer.
fn probe() -> Trajectory {
    let position = |(sample, agent, axis): (usize, usize, usize)| {
        let (time, track) = (sample as f64 * 0.01, (2 * agent + axis) as f64);
        let wobble = 0.0015 * (sample as f64 * (1.1 + 0.2 * track)).sin();
        track + (0.1 + 0.12 * track) * (1.0 - (-time).exp()) + wobble
    };
    Trajectory::new(Array3::from_shape_fn((64, 2, 2), position), 0.01).unwrap()
}

#[test]
fn stored_models_of_format_1_keep_their_answers() {
    for (bytes, expected) in STORED {
        match Model::from_bytes(bytes) {
            Err(Error::NeedsNeural(architecture)) => assert!(!architecture.is_available()),
            model => {
                let found = model.unwrap().predict(&probe()).unwrap();
                assert_abs_diff_eq!(found[..], expected[..], epsilon = 1e-4);
            }
        }
    }
}

#[test]
fn a_model_is_identical_after_save_and_load() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    for model in MODELS.iter() {
        model.save(&path).unwrap();
        let loaded = Model::load(&path).unwrap();
        assert_eq!(&loaded, model);
        assert_eq!(
            loaded.predict_all(familiar()),
            model.predict_all(familiar())
        );
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn saving_replaces_a_file_and_never_writes_into_it() {
    let folder = tempfile::tempdir().unwrap();
    let [path, twin] = ["model", "twin"].map(|name| folder.path().join(name));
    fs::write(&path, "old").unwrap();
    fs::hard_link(&path, &twin).unwrap();
    MODELS[0].save(&path).unwrap();
    assert_eq!(fs::read(twin).unwrap(), b"old");
    for unwritable in [folder.path(), &path.join("inside")] {
        assert!(matches!(
            MODELS[0].save(unwritable),
            Err(Error::ModelFile { .. })
        ));
    }
    assert!(matches!(
        Model::load(path.join("inside")),
        Err(Error::ModelFile { .. })
    ));
}

#[test]
fn every_cut_and_every_flipped_bit_is_noticed() {
    let bytes = STORED[0].0;
    for index in 0..bytes.len() {
        assert!(Model::from_bytes(&bytes[..index]).is_err());
        for bit in 0..8 {
            let mut flipped = bytes.to_vec();
            flipped[index] ^= 1 << bit;
            assert!(Model::from_bytes(&flipped).is_err());
        }
    }
    assert_eq!(
        Model::from_bytes(b"time,agent,x,y\n"),
        Err(Error::NotAModel)
    );
    assert_eq!(
        Model::from_bytes(b"swarmscope-model 2\n"),
        Err(Error::ModelFormat(2))
    );
}

#[test]
fn a_header_that_does_not_fit_its_weights_is_refused() {
    let edits = [
        ("weight\",[", "weights\",["),
        ("weight\",[", "weight\",[1,"),
        ("weight\",[", "weight\",[18446744073709551615,"),
        ("\"means\":[", "\"means\":[0,"),
        ("\"architecture\":\"logistic\"", "\"architecture\":\"cnn\""),
        (
            "\"architecture\":\"shared\"",
            "\"architecture\":\"logistic\"",
        ),
        ("\"architecture\":\"cnn-lstm\"", "\"architecture\":\"mlp\""),
    ];
    for (bytes, _) in STORED {
        let data = bytes.splitn(3, |&byte| byte == b'\n').last().unwrap();
        let header = str::from_utf8(&bytes[..bytes.len() - data.len()]).unwrap();
        for (from, to) in edits.into_iter().filter(|(from, _)| header.contains(from)) {
            let header = header.replacen(from, to, 1);
            let mut edited = [header.as_bytes(), &data[..data.len() - 4]].concat();
            edited.extend(crc32fast::hash(&edited).to_le_bytes());
            let answer = Model::from_bytes(&edited).and_then(|model| model.predict(&probe()));
            assert!(
                matches!(answer, Err(Error::DamagedModel(_) | Error::NeedsNeural(_))),
                "{to}"
            );
        }
    }
}
