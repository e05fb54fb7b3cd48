//! `--method`, and the parameters of each method.

use metrics::Pairs;
use swarmscope::{Analyzer, Dwls, Extraction, L2Ls, Method};

use crate::failure::Failure;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Name {
    /// The default estimator, which has nothing to tune
    Auto,
    /// Ridge regression for a fixed graph (Liu et al., Algorithm 1)
    L2ls,
    /// The same on a sliding window, for a graph that switches (Algorithm 2)
    Dwls,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Method", allow_negative_numbers = true)]
pub struct MethodOptions {
    /// How the graph is inferred
    #[arg(long, value_enum, default_value = "auto")]
    method: Name,
    /// auto: the share of recordings that may show a false switch, or accuse an honest agent
    /// [default: 0.01 and 0.005]
    #[arg(long, value_name = "RATE")]
    false_alarm_rate: Option<f64>,
    /// l2ls, dwls: the ridge penalty [default: 0.01]
    #[arg(long)]
    lambda: Option<f64>,
    /// l2ls, dwls: the share of the first axis in a plane [default: 0.5]
    #[arg(long)]
    alpha: Option<f64>,
    /// l2ls, dwls: take Perron entries of at least this as edges, in place of k-means
    #[arg(long)]
    tau: Option<f64>,
    /// l2ls, dwls: run k-means from seeded random starts, in place of its exact optimum
    #[arg(long, value_name = "SEED", conflicts_with = "tau")]
    kmeans_seed: Option<u64>,
    /// dwls: the window's length, in steps [default: 30]
    #[arg(long, value_name = "L")]
    window: Option<usize>,
    /// dwls: the distance that marks a switch [default: derived from the distance curve]
    #[arg(long)]
    beta: Option<f64>,
    /// dwls: measure distance above the diagonal only, as equation 18 is printed
    #[arg(long)]
    upper_pairs: bool,
    /// dwls: exactly as printed, with --beta 0.5, --upper-pairs and the first window in no slice
    #[arg(long)]
    as_printed: bool,
}

impl MethodOptions {
    pub fn analyzer(&self) -> Result<Analyzer, Failure> {
        self.refuse_idle_options()?;
        let analyzer = Analyzer::default().method(match self.method {
            Name::Auto => Method::Auto,
            Name::L2ls => Method::L2Ls(self.l2ls()),
            Name::Dwls => Method::Dwls(self.dwls()),
        });
        let rate = self.false_alarm_rate.into_iter();
        Ok(rate.fold(analyzer, Analyzer::false_alarm_rate))
    }

    /// An option that the method would ignore is a mistake.
    fn refuse_idle_options(&self) -> Result<(), Failure> {
        let sliding = self.method == Name::Dwls;
        let regressing = sliding || self.method == Name::L2ls;
        let (both, dwls) = ((regressing, "l2ls or dwls"), (sliding, "dwls"));
        let auto = (!regressing, "auto");
        let options = [
            ("false-alarm-rate", self.false_alarm_rate.is_some(), auto),
            ("lambda", self.lambda.is_some(), both),
            ("alpha", self.alpha.is_some(), both),
            ("tau", self.tau.is_some(), both),
            ("kmeans-seed", self.kmeans_seed.is_some(), both),
            ("window", self.window.is_some(), dwls),
            ("beta", self.beta.is_some(), dwls),
            ("upper-pairs", self.upper_pairs, dwls),
            ("as-printed", self.as_printed, dwls),
        ];
        match options
            .into_iter()
            .find(|&(_, given, (used, _))| given && !used)
        {
            Some((option, _, (_, methods))) => Err(Failure::usage(format_args!(
                "--{option} needs --method {methods}"
            ))),
            None => Ok(()),
        }
    }

    fn l2ls(&self) -> L2Ls {
        let seeded = self.kmeans_seed.map(|seed| Extraction::KMeans { seed });
        let extraction = self.tau.map(Extraction::Threshold).or(seeded);
        let l2ls = L2Ls::default().extraction(extraction.unwrap_or_default());
        let l2ls = self.lambda.into_iter().fold(l2ls, L2Ls::lambda);
        self.alpha.into_iter().fold(l2ls, L2Ls::alpha)
    }

    fn dwls(&self) -> Dwls {
        let preset = if self.as_printed {
            Dwls::as_printed()
        } else {
            Dwls::default()
        };
        let dwls = preset.regression(self.l2ls());
        let dwls = self.window.into_iter().fold(dwls, Dwls::window);
        let dwls = self.beta.into_iter().fold(dwls, Dwls::beta);
        if self.upper_pairs {
            dwls.pairs(Pairs::Upper)
        } else {
            dwls
        }
    }
}
