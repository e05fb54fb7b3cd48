use formation_sim::{Chong, Labelled, Trajectory};
use malicious_detect::{Architecture, Classifier, Error, FeatureSet};
use ndarray::Axis;

use crate::{MODELS, TINY, altered, available, familiar, seed};

#[test]
fn a_recording_that_no_model_can_take_is_refused() {
    let good = familiar().next().unwrap();
    let slower = Trajectory::new(good.positions().to_owned(), 0.02).unwrap();
    let flat = altered(good, |all| *all = all.select(Axis(2), &[0]));
    let hidden = altered(good, |all| all.index_axis_mut(Axis(1), 1).fill(f64::NAN));
    let noisy = Chong::default().agents(2).samples(64).noise(0.9);
    let noisy = noisy.run(1, seed()).unwrap();
    for model in MODELS.iter() {
        let refusal = |recording| model.predict(recording).unwrap_err().to_string();
        assert!(refusal(&slower).contains("at 50.0000 Hz where"));
        assert!(refusal(&flat).contains("has 1 axes"));
        assert!(refusal(&hidden).contains("agent \"r1\" is missing"));
        assert!(refusal(noisy.observed()).contains("noise"));
        assert!(model.predict(&good.slice(..10).unwrap()).is_err());
        assert!(model.predict(&good.select(&[0]).unwrap()).is_err());
        for unit in [0.0, 0.001, 1000.0, 1e300] {
            let refusal = model.predict(&altered(good, |all| *all *= unit));
            assert!(matches!(refusal, Err(Error::Unfamiliar { .. })));
        }
    }
}

#[test]
fn each_model_takes_what_its_card_says() {
    let chong = Chong::default().agents(2).samples(64);
    let larger = chong.agents(3).run(1, 0).unwrap();
    let longer = chong.samples(70).run(0, 0).unwrap();
    let shifted = altered(familiar().next().unwrap(), |all| *all += 100.0);
    for model in MODELS.iter() {
        let card = model.card();
        match model.predict(larger.observed()) {
            Err(Error::TeamSize { found: 3, expected }) => assert_eq!(card.agents, Some(expected)),
            other => assert_eq!((other.unwrap().len(), card.agents), (3, None)),
        }
        match model.predict(longer.observed()) {
            Err(Error::Length {
                found: 70,
                expected,
            }) => assert_eq!(card.samples, Some(expected)),
            other => assert_eq!((other.unwrap().len(), card.samples), (2, None)),
        }
        assert_eq!(model.predict(&shifted).is_err(), card.features.is_some());
        let predict = |samples| model.predict(&longer.observed().slice(..samples).unwrap());
        assert!(predict(card.min_samples).is_ok() && predict(card.min_samples - 1).is_err());
    }
}

#[test]
fn too_little_to_learn_from_is_refused() {
    let (mixed, honest) = (&TINY.training[..4], &TINY.training[396..]);
    let slower = Trajectory::new(mixed[0].trajectory().positions().to_owned(), 0.02).unwrap();
    let slower = [Labelled::new(slower, vec![true, false]).unwrap()];
    let still = altered(mixed[0].trajectory(), |all| all.fill(1.0));
    let still = vec![Labelled::new(still, vec![true, false]).unwrap(); 2];
    for architecture in available() {
        let fit = |training, validation| Classifier::new(architecture).fit(training, validation);
        assert_eq!(fit(&[], mixed), Err(Error::NoRecordings));
        assert!(matches!(fit(honest, mixed), Err(Error::OneClass { .. })));
        assert!(matches!(
            fit(mixed, &slower),
            Err(Error::Recording { index: 4, .. })
        ));
        assert!(matches!(fit(&still, &[]), Err(Error::Training(_))));
    }
}

#[test]
fn settings_are_checked() {
    let logistic = Classifier::new(Architecture::Logistic);
    assert_eq!(logistic.clone().epochs(0).check(), Err(Error::NoEpochs));
    let refusal = logistic.features(FeatureSet::POSITIONS).check();
    assert_eq!(refusal, Err(Error::FixedFeatures(Architecture::Logistic)));
    let refusal = Classifier::new(Architecture::Cnn).fit(&TINY.training[..1], &[]);
    assert_eq!(
        refusal.unwrap_err(),
        match cfg!(feature = "neural") {
            true => Error::LoneRecording(Architecture::Cnn),
            false => Error::NeedsNeural(Architecture::Cnn),
        }
    );
}
