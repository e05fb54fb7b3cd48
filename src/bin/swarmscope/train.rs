//! `swarmscope train`

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Write};
use std::ops::BitOr;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use malicious_detect::{Error, Evaluation, ModelCard};
use swarmscope::{Architecture, Chong, Classifier, DataSet, FeatureSet, Labelled, label};

use crate::failure::{Failure, Outcome};
use crate::input::ReadOptions;
use crate::output::{print, save, tell};
use crate::progress;

const TRUTH: &str = "truth.json";

#[derive(clap::Args)]
pub struct Arguments {
    /// Your own recordings, each with NAME.truth.json beside it [default: Chong's simulated set]
    #[arg(value_name = "RECORDING")]
    recordings: Vec<PathBuf>,
    /// The model file to write
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// The kind of classifier; the last four are Chong's networks
    #[arg(long, value_name = "KIND", value_parser = architectures(), default_value_t)]
    classifier: Architecture,
    /// The inputs of one of Chong's networks, separated by commas [default: all three]
    #[arg(long, value_delimiter = ',')]
    features: Vec<Feature>,
    /// Passes over the training set [default: enough for its size]
    #[arg(long, value_name = "N")]
    epochs: Option<usize>,
    /// The same seed gives the same model
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The number of simulated runs [default: 6000]
    #[arg(long, value_name = "N", conflicts_with = "recordings")]
    runs: Option<usize>,
    /// The size of the simulated team [default: 10]
    #[arg(long, value_name = "N", conflicts_with = "recordings")]
    agents: Option<usize>,
    /// The deviation of the noise in the simulated velocities [default: 0.3]
    #[arg(
        long,
        value_name = "SIGMA",
        conflicts_with = "recordings",
        allow_negative_numbers = true
    )]
    process_noise: Option<f64>,
    #[command(flatten)]
    reading: ReadOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Feature {
    #[value(alias = "positions")]
    Pos,
    #[value(alias = "velocities")]
    Vel,
    #[value(alias = "spectrum")]
    Fft,
}

fn architectures() -> impl TypedValueParser<Value = Architecture> {
    let names = Architecture::ALL.iter().map(|one| one.name());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Architecture>())
}

impl Arguments {
    pub fn run(mut self) -> Outcome {
        // `train runs/*` names the truth files too.
        let truths: HashSet<_> = HashSet::from_iter(
            self.recordings
                .iter()
                .map(|path| path.with_extension(TRUTH)),
        );
        self.recordings.retain(|path| !truths.contains(path));
        let classifier = self.classifier()?;
        let (set, source) = self.data_set()?;

        let bar = progress::bar("Training");
        let fitted =
            classifier
                .source(source)
                .fit_with_progress(&set.training, &set.validation, |step| {
                    progress::show(&bar, step.done, step.total)
                });
        bar.finish_and_clear();
        let model = fitted.map_err(|error| {
            Failure::unusable(self.blame(error, set.training.iter().chain(&set.validation)))
        })?;

        let inputs = Vec::from_iter(self.recordings.iter().chain(&truths).map(PathBuf::as_path));
        save(&self.out, &inputs, |file| file.write_all(&model.to_bytes()))?;
        tell(format_args!("Wrote {}.", self.out.display()));
        let evaluation = model.evaluate(&set.test).unwrap_or_else(|error| {
            tell(format_args!(
                "It was not tested: {}",
                self.blame(error, &set.test)
            ));
            Evaluation::default()
        });
        print(|output| summarise(model.card(), &set, &evaluation, output))?;
        Ok(ExitCode::SUCCESS)
    }

    fn classifier(&self) -> Result<Classifier, Failure> {
        let features = self.features.iter().map(|feature| match feature {
            Feature::Pos => FeatureSet::POSITIONS,
            Feature::Vel => FeatureSet::VELOCITIES,
            Feature::Fft => FeatureSet::SPECTRUM,
        });
        let features = features.reduce(BitOr::bitor);
        let classifier = Classifier::new(self.classifier).seed(self.seed);
        let classifier = features.into_iter().fold(classifier, Classifier::features);
        let classifier = self.epochs.into_iter().fold(classifier, Classifier::epochs);
        classifier.check().map_err(Failure::usage)?;
        // A mistyped folder should not cost a training run.
        let out = std::path::absolute(&self.out).unwrap_or_default();
        if out.is_dir() || !out.parent().is_some_and(Path::is_dir) {
            return Err(Failure::in_file(
                &self.out,
                "cannot be written: name a file in a folder that exists",
            ));
        }
        Ok(classifier)
    }

    /// The splits, and where they came from.
    fn data_set(&self) -> Result<(DataSet, String), Failure> {
        if self.recordings.is_empty() {
            let chong = self.runs.into_iter().fold(Chong::default(), Chong::runs);
            let chong = self.agents.into_iter().fold(chong, Chong::agents);
            let chong = self.process_noise.into_iter().fold(chong, Chong::noise);
            let set = chong.data_set(self.seed).map_err(Failure::usage)?;
            return Ok((set, chong.to_string()));
        }
        let recordings = self.recordings.iter().map(|path| self.labelled(path));
        let set = DataSet::split(recordings.collect::<Result<_, _>>()?);
        // The name alone, since models are passed on and folders may be private.
        let first = self.recordings[0].file_name().unwrap_or_default().display();
        Ok((
            set,
            format!("{first} and {} more", self.recordings.len() - 1),
        ))
    }

    fn labelled(&self, path: &Path) -> Result<Labelled, Failure> {
        let recording = self.reading.read(&[path])?.trajectory;
        let truth = path.with_extension(TRUTH);
        let file = File::open(&truth).map_err(|cause| {
            Failure::in_file(
                &truth,
                format_args!("{cause}: each recording needs its truth file beside it"),
            )
        })?;
        label(recording, file).map_err(|cause| Failure::in_file(&truth, cause))
    }

    /// Names the file behind a refused recording, which splitting took out of its place.
    fn blame<'a>(&self, error: Error, among: impl IntoIterator<Item = &'a Labelled>) -> String {
        if let Error::Recording { index, cause } = &error {
            let refused = among.into_iter().nth(*index);
            let holds_it = |path: &&PathBuf| self.labelled(path).ok().as_ref() == refused;
            if let Some(path) = self.recordings.iter().find(holds_it) {
                return format!("{}: {cause}", path.display());
            }
        }
        error.to_string()
    }
}

fn summarise(
    card: &ModelCard,
    set: &DataSet,
    tested: &Evaluation,
    output: &mut dyn Write,
) -> io::Result<()> {
    writeln!(
        output,
        "Trained the {} classifier on {} recordings, and kept epoch {} of {} after trying each on {} others.",
        card.architecture,
        card.recordings,
        card.epoch,
        card.history.len(),
        set.validation.len(),
    )?;
    let counts = tested.confusion();
    if let Some(accuracy) = counts.balanced_accuracy() {
        writeln!(
            output,
            "On {} more: balanced accuracy {accuracy:.4}. It caught {} of {} malicious agents, and accused {} of {} good ones.",
            set.test.len(),
            counts.true_positives,
            counts.true_positives + counts.false_negatives,
            counts.false_positives,
            counts.false_positives + counts.true_negatives,
        )?;
    }
    let size = |exactly: Option<usize>, least: usize| {
        exactly.map_or(format!("{least} or more"), |count| count.to_string())
    };
    writeln!(
        output,
        "It takes {} agents in {} dimensions, and {} samples at {:.2} Hz.",
        size(card.agents, 2),
        card.axes,
        size(card.samples, card.min_samples),
        card.period.recip(),
    )
}
