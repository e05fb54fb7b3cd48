//! What a chart shows.

use std::ops::Range;

pub(super) type Point = (f64, f64);

/// The room left beyond the data at each end of an axis, as a share of its extent.
const MARGIN: f64 = 0.05;

/// One pair of axes, which fit the data.
#[must_use]
pub(crate) struct Chart {
    pub(super) title: String,
    pub(super) x_label: String,
    pub(super) y_label: String,
    pub(super) series: Vec<Series>,
    /// Places on the x axis that get a vertical line.
    pub(super) rules: Vec<f64>,
    equal_scales: bool,
}

/// Points drawn alike. An empty label keeps them out of the legend.
#[must_use]
pub(crate) struct Series {
    pub(super) label: String,
    pub(super) mark: Mark,
    pub(super) points: Vec<Point>,
    pub(super) colour: Option<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum Mark {
    Line,
    Dots,
    Rings,
}

impl Chart {
    pub fn new(title: &str, x_label: &str, y_label: &str) -> Self {
        Self {
            title: title.to_owned(),
            x_label: x_label.to_owned(),
            y_label: y_label.to_owned(),
            series: Vec::new(),
            rules: Vec::new(),
            equal_scales: false,
        }
    }

    /// Adds a series, above the earlier ones.
    pub fn with(mut self, series: Series) -> Self {
        self.series.push(series);
        self
    }

    /// Adds vertical lines.
    pub fn rules(mut self, places: impl IntoIterator<Item = f64>) -> Self {
        self.rules.extend(places);
        self
    }

    /// Makes a unit as long on both axes, as on a map.
    pub fn equal_scales(self) -> Self {
        Self {
            equal_scales: true,
            ..self
        }
    }

    /// The ranges of the axes, for a plot of this width over height.
    pub(super) fn ranges(&self, aspect: f64) -> [Range<f64>; 2] {
        let extent = |coordinate: fn(&Point) -> f64| {
            let points = self.series.iter().flat_map(|series| &series.points);
            let values = points.map(coordinate);
            let low = values.clone().reduce(f64::min).unwrap_or(0.0);
            let high = values.reduce(f64::max).unwrap_or(0.0);
            let width = if high > low {
                high - low
            } else {
                low.abs().max(1.0)
            };
            (low.midpoint(high), (0.5 + MARGIN) * width)
        };
        let ((x, mut across), (y, mut up)) = (extent(|point| point.0), extent(|point| point.1));
        if self.equal_scales {
            (across, up) = (across.max(up * aspect), up.max(across / aspect));
        }
        [x - across..x + across, y - up..y + up]
    }
}

impl Series {
    /// Points joined in order.
    pub fn line(label: &str, points: impl IntoIterator<Item = Point>) -> Self {
        Self::new(label, Mark::Line, points)
    }

    /// Small filled circles.
    pub fn dots(label: &str, points: impl IntoIterator<Item = Point>) -> Self {
        Self::new(label, Mark::Dots, points)
    }

    /// Open circles, large enough to hold a dot.
    pub fn rings(label: &str, points: impl IntoIterator<Item = Point>) -> Self {
        Self::new(label, Mark::Rings, points)
    }

    /// Chooses a colour of the palette. By default a chart's series take them in turn.
    pub fn colour(self, index: usize) -> Self {
        Self {
            colour: Some(index),
            ..self
        }
    }

    /// Points that are not finite are left out.
    fn new(label: &str, mark: Mark, points: impl IntoIterator<Item = Point>) -> Self {
        let points = points.into_iter();
        Self {
            label: label.to_owned(),
            mark,
            points: points
                .filter(|(x, y)| x.is_finite() && y.is_finite())
                .collect(),
            colour: None,
        }
    }
}
