//! Charts as SVG: describe a [`Chart`] of [`Series`], then draw one or several as a [`Figure`].

mod chart;
mod draw;
mod matrix;

use plotters::prelude::{IntoDrawingArea, SVGBackend, WHITE};
use serde::{Deserialize, Serialize};
use thiserror::Error;

pub(crate) use chart::{Chart, Series};
use draw::{Drawn, Panel};
pub(crate) use matrix::Matrix;

/// The width and height of one chart, in pixels.
const PANEL: (u32, u32) = (560, 420);

/// A finished picture.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Figure {
    /// A name fit for a file, without an extension.
    pub name: String,
    /// The SVG document.
    pub svg: String,
}

/// A figure could not be drawn.
#[derive(Debug, Clone, PartialEq, Eq, Error)]
#[error("the figure {name} cannot be drawn: {cause}")]
pub struct PlotError {
    name: String,
    cause: String,
}

impl Figure {
    /// Draws charts side by side, `columns` to a row.
    pub(crate) fn new(name: &str, charts: &[Chart], columns: usize) -> Result<Self, PlotError> {
        Self::of_panels(name, charts, columns, Chart::draw)
    }

    /// Draws confusion matrices in one row.
    pub(crate) fn matrices(name: &str, matrices: &[Matrix]) -> Result<Self, PlotError> {
        Self::of_panels(name, matrices, matrices.len(), Matrix::draw)
    }

    fn of_panels<T>(
        name: &str,
        charts: &[T],
        columns: usize,
        draw_one: fn(&T, &Panel) -> Drawn,
    ) -> Result<Self, PlotError> {
        let rows = charts.len().div_ceil(columns);
        let size = (PANEL.0 * columns as u32, PANEL.1 * rows as u32);
        let draw = |svg: &mut String| {
            let page = SVGBackend::with_string(svg, size).into_drawing_area();
            page.fill(&WHITE)?;
            for (chart, panel) in charts.iter().zip(page.split_evenly((rows, columns))) {
                draw_one(chart, &panel)?;
            }
            page.present()
        };
        let (name, mut svg) = (name.to_owned(), String::new());
        match draw(&mut svg) {
            Ok(()) => Ok(Self { name, svg }),
            Err(error) => Err(PlotError {
                name,
                cause: error.to_string(),
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_and_any_values_can_be_drawn() {
        let odd = [(1.0, 2.0), (f64::NAN, 0.0), (1.0, f64::INFINITY)];
        let charts = [
            Chart::new("<script>", "x", "y").with(Series::dots("a & b", odd)),
            Chart::new("empty", "x", "y")
                .with(Series::line("", []))
                .equal_scales(),
        ];
        let svg = Figure::new("odd", &charts, 2).unwrap().svg;
        assert!(svg.contains("&lt;script&gt;") && svg.contains("a &amp; b"));
        assert_eq!(svg.matches("<circle").count(), 2, "one point, and its key");
    }
}
