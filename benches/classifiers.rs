//! Chong's data set, its features, and the classifiers.

use criterion::{Criterion, SamplingMode};
use malicious_detect::FeaturePipeline;
use swarmscope::{Architecture, Chong, Classifier, FeatureSet, Labelled};

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("chong");
    group.sampling_mode(SamplingMode::Flat);
    for runs in [240, 6000] {
        let chong = Chong::default().runs(runs);
        group.bench_function(format!("simulate/{runs}"), |bencher| {
            bencher.iter(|| chong.data_set(0).unwrap());
        });
        let set = chong.data_set(0).unwrap();
        let all = set.training.iter().chain(&set.validation).chain(&set.test);
        let all = Vec::from_iter(all.map(Labelled::trajectory));
        for (name, chosen) in [("fft", FeatureSet::SPECTRUM), ("all", FeatureSet::ALL)] {
            let pipeline = FeaturePipeline::fit(chosen, [all[0]]).unwrap();
            group.bench_function(format!("features/{name}/{runs}"), |bencher| {
                bencher.iter(|| pipeline.transform_all(all.iter().copied()).unwrap());
            });
        }
        // Encoding is included. The shared classifier passes 0.93 in this one epoch.
        for &architecture in Architecture::ALL.iter().filter(|one| one.is_available()) {
            let classifier = Classifier::new(architecture).epochs(1);
            group.bench_function(format!("first-epoch/{architecture}/{runs}"), |bencher| {
                bencher.iter(|| classifier.fit(&set.training, &set.validation).unwrap());
            });
        }
    }
    let set = Chong::default().runs(240).data_set(0).unwrap();
    let model = Classifier::default().fit(&set.training, &[]).unwrap();
    for (agents, samples) in [(10, 500), (200, 500), (10, 20_000)] {
        let run = Chong::default()
            .agents(agents)
            .samples(samples)
            .run(2, 1)
            .unwrap();
        // Without the `neural` feature, the default takes one length.
        if model.card().samples.is_none_or(|only| only == samples) {
            group.bench_function(format!("predict/{agents}x{samples}"), |bencher| {
                bencher.iter(|| model.predict(run.observed()).unwrap());
            });
        }
    }
    group.finish();
    criterion.final_summary();
}
