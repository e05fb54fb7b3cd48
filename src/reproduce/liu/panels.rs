//! The eight panels of the paper's Figure 3, for one seed.

use formation_sim::{Run, Topology};
use metrics::Pairs;
use ndarray::Axis;
use topo_infer::{Dwls, DwlsFit, L2Ls, L2LsFit};

use super::score::truth_between;
use super::{FIXED, NOISE, SWITCHING};
use crate::plot::{Chart, Figure, Series};
use crate::reproduce::error::ReproduceError;

const TIME: &str = "time (s)";
const ENTRY: &str = "Perron entry";
const PAIRS: &str = "pair of robots, true edges first";

pub(super) fn figure_3(seed: u64) -> Result<Vec<Figure>, ReproduceError> {
    let fixed = FIXED.simulate(NOISE, seed)?;
    let whole = Entries::new(
        &fixed,
        [(fixed.topology(), &L2Ls::default().fit(fixed.observed())?)],
    );

    let switching = SWITCHING.simulate(NOISE, seed)?;
    let fit = Dwls::default().fit(switching.observed())?;
    let slices = fit.slices().iter().map(|slice| {
        let [start, end] =
            [slice.samples.start(), slice.samples.end()].map(|&k| switching.observed().time(k));
        (truth_between(&switching, start, end), &slice.fit)
    });
    let sliced = Entries::new(&switching, slices);

    let charts = [
        paths(&fixed),
        formation_error(&fixed)?,
        whole.estimates("(c) l2-LS: the Perron matrix"),
        whole.clusters("(d) l2-LS: k-means"),
        distance_from_truth(&switching)?,
        distance_curve(&switching, &fit),
        sliced.estimates("(g) DWLS: the Perron matrix of each slice"),
        sliced.clusters("(h) DWLS: k-means"),
    ];
    let figure = |(letter, chart)| Ok(Figure::new(&format!("figure-3{letter}"), &[chart], 1)?);
    ('a'..).zip(charts).map(figure).collect()
}

fn paths(run: &Run) -> Chart {
    let (states, names) = (run.states().positions(), run.states().names());
    let place =
        |sample: usize, agent: usize| (states[[sample, agent, 0]], states[[sample, agent, 1]]);
    let (samples, agents, _) = states.dim();
    let mut chart = Chart::new("(a) Paths; r0 leads", "x (m)", "y (m)").equal_scales();
    for (agent, name) in names.iter().enumerate() {
        chart = chart
            .with(Series::line(name, (0..samples).map(|k| place(k, agent))).colour(agent + 1))
            .with(Series::rings("", [place(0, agent)]).colour(agent + 1));
    }
    let star = (0..=agents).map(|agent| place(samples - 1, agent % agents));
    chart
        .with(Series::rings("start", []).colour(0))
        .with(Series::line("", star.clone()).colour(0))
        .with(Series::dots("end", star).colour(0))
}

fn formation_error(run: &Run) -> Result<Chart, metrics::Error> {
    let states = run.states();
    let errors = metrics::tracking_errors(states, run.offsets(), 0)?;
    let chart = Chart::new("(b) Formation error", TIME, "distance from its place (m)");
    let followers = errors.axis_iter(Axis(1)).enumerate().skip(1);
    Ok(followers.fold(chart, |chart, (agent, errors)| {
        let points = errors
            .indexed_iter()
            .map(|(k, &error)| (states.time(k), error));
        chart.with(Series::line(&states.names()[agent], points).colour(agent + 1))
    }))
}

fn switch_times(run: &Run) -> impl Iterator<Item = f64> {
    run.segments().iter().skip(1).map(|segment| segment.start)
}

fn distance_from_truth(run: &Run) -> Result<Chart, ReproduceError> {
    let (seen, mut windows) = (run.observed(), Vec::new());
    Dwls::default().for_each_window(seen, |k, perron| {
        windows.push((seen.time(k), perron.to_owned()))
    })?;
    let mut chart = Chart::new(
        "(e) From each window to the true matrices",
        TIME,
        "distance",
    );
    for (index, segment) in run.segments().iter().enumerate() {
        let truth = segment.topology.perron(seen.period())?;
        let points = windows.iter().map(|(time, perron)| {
            metrics::distance(truth.view(), perron.view(), Pairs::All)
                .map(|distance| (*time, distance))
        });
        let points: Vec<_> = points.collect::<Result<_, _>>()?;
        chart = chart.with(Series::line(&format!("graph {}", index + 1), points));
    }
    Ok(chart.rules(switch_times(run)))
}

fn distance_curve(run: &Run, fit: &DwlsFit) -> Chart {
    let time = |sample: usize| run.observed().time(sample);
    let curve = fit.curve().iter().map(|&(k, distance)| (time(k), distance));
    let chart = Chart::new("(f) From each window to the next", TIME, "distance")
        .rules(switch_times(run))
        .with(Series::line("distance curve", curve.clone()).colour(3))
        .with(Series::line("β", curve.map(|(time, _)| (time, fit.beta()))).colour(2));
    fit.slices()
        .iter()
        .enumerate()
        .fold(chart, |chart, (index, slice)| {
            let ends = [slice.samples.start(), slice.samples.end()].map(|&k| (time(k), 0.0));
            chart
                .with(Series::line("", ends).colour(1))
                .with(Series::dots(if index == 0 { "slices found" } else { "" }, ends).colour(1))
        })
}

/// The off-diagonal entries of some Perron matrices, side by side, in the paper's order: by
/// column, and the true edges first.
struct Entries {
    entries: Vec<Entry>,
    /// Where one matrix ends and the next begins.
    borders: Vec<f64>,
}

struct Entry {
    truth: f64,
    estimate: f64,
    is_found: bool,
}

impl Entry {
    fn is_wrong(&self) -> bool {
        self.is_found != (self.truth > 0.0)
    }
}

impl Entries {
    fn new<'a>(run: &Run, fits: impl IntoIterator<Item = (&'a Topology, &'a L2LsFit)>) -> Self {
        let (mut entries, mut borders) = (Vec::new(), Vec::new());
        for (truth, fit) in fits {
            let first = entries.len();
            borders.extend((first > 0).then_some(first as f64 + 0.5));
            let pairs = ndarray::indices(truth.weights().dim()).into_iter();
            entries.extend(pairs.filter(|(j, i)| i != j).map(|(j, i)| Entry {
                truth: truth.weights()[[i, j]] * run.observed().period(),
                estimate: fit.perron()[[i, j]],
                is_found: fit.topology().follows(i, j),
            }));
            entries[first..].sort_by_key(|entry| entry.truth == 0.0);
        }
        Self { entries, borders }
    }

    fn points(&self, value: impl Fn(&Entry) -> Option<f64>) -> Vec<(f64, f64)> {
        let numbered = (1_u32..).zip(&self.entries);
        numbered
            .filter_map(|(rank, entry)| Some((rank.into(), value(entry)?)))
            .collect()
    }

    fn chart(&self, title: &str) -> Chart {
        Chart::new(title, PAIRS, ENTRY).rules(self.borders.iter().copied())
    }

    fn estimates(&self, title: &str) -> Chart {
        self.chart(title)
            .with(Series::dots("true", self.points(|entry| Some(entry.truth))))
            .with(Series::dots(
                "estimated",
                self.points(|entry| Some(entry.estimate)),
            ))
    }

    fn clusters(&self, title: &str) -> Chart {
        let those = |chosen: fn(&Entry) -> bool| {
            self.points(|entry| chosen(entry).then_some(entry.estimate))
        };
        let (wrong, all) = (those(Entry::is_wrong), self.entries.len());
        self.chart(&format!("{title}, {} of {all} wrong", wrong.len()))
            .with(Series::dots("edge", those(|entry| entry.is_found)).colour(1))
            .with(Series::dots("no edge", those(|entry| !entry.is_found)).colour(3))
            .with(Series::rings("misidentified", wrong).colour(2))
    }
}
