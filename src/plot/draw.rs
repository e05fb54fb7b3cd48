//! How a chart looks.

use plotters::coord::{CoordTranslate, Shift};
use plotters::prelude::*;

use super::chart::{Chart, Mark};

pub(super) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;
pub(super) type Panel<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// Black, and the colours of Okabe and Ito, which colour-blind readers can tell apart.
const PALETTE: [RGBColor; 7] = [
    RGBColor(0, 0, 0),
    RGBColor(0, 158, 115),
    RGBColor(213, 94, 0),
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
];
const GRID: RGBColor = RGBColor(232, 232, 232);
const RULE: RGBColor = RGBColor(150, 150, 150);
pub(super) const FONT: (&str, u32) = ("sans-serif", 15);
pub(super) const TITLE_FONT: (&str, u32) = ("sans-serif", 19);

// The layout, in pixels.
const EDGE: u32 = 12;
const TITLE: u32 = 26;
const LEGEND_ROW: i32 = 18;
const LEGEND_KEY: i32 = 16;
const X_LABELS: u32 = 42;
const Y_LABELS: u32 = 58;

impl Chart {
    pub(super) fn draw(&self, panel: &Panel) -> Drawn {
        let (title, rest) = panel.margin(EDGE, EDGE, EDGE, EDGE).split_vertically(TITLE);
        title.draw_text(&self.title, &TITLE_FONT.into(), (Y_LABELS as i32, 0))?;
        let legend = self.draw_legend(&rest.margin(0, 0, Y_LABELS, 0))?;
        let plot = rest.margin(legend, 0, 0, 0);

        let (width, height) = plot.dim_in_pixel();
        let aspect = f64::from(width - Y_LABELS) / f64::from(height.saturating_sub(X_LABELS));
        let [across, up] = self.ranges(aspect);
        let mut axes = ChartBuilder::on(&plot)
            .x_label_area_size(X_LABELS)
            .y_label_area_size(Y_LABELS)
            .build_cartesian_2d(across, up.clone())?;
        // A count, such as of agents or epochs, has no label between whole numbers.
        let mut points = self.series.iter().flat_map(|series| &series.points);
        let counts = points.all(|(x, _)| x.fract() == 0.0);
        let x_tick = |x: &f64| Some(tick(x)).filter(|text| !(counts && text.contains('.')));
        axes.configure_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .label_style(FONT)
            .x_label_formatter(&|x| x_tick(x).unwrap_or_default())
            .y_label_formatter(&tick)
            .x_desc(&self.x_label)
            .y_desc(&self.y_label)
            .draw()?;
        let area = axes.plotting_area();
        for &x in &self.rules {
            draw_marks(area, Mark::Line, &[(x, up.start), (x, up.end)], RULE)?;
        }
        self.series
            .iter()
            .enumerate()
            .try_for_each(|(index, series)| {
                draw_marks(area, series.mark, &series.points, self.colour(index))
            })
    }

    fn colour(&self, series: usize) -> RGBColor {
        PALETTE[self.series[series].colour.unwrap_or(series) % PALETTE.len()]
    }

    /// Draws the legend above the plot, where it hides no data, and returns its height.
    fn draw_legend(&self, area: &Panel) -> Result<i32, DrawingAreaErrorKind<std::io::Error>> {
        let (mut x, mut y) = (0, 0);
        let labelled = self.series.iter().enumerate();
        for (index, series) in labelled.filter(|(_, series)| !series.label.is_empty()) {
            let text = area.estimate_text_size(&series.label, &FONT.into())?.0 as i32;
            let width = text + 2 * LEGEND_KEY;
            if x > 0 && x + width > area.dim_in_pixel().0 as i32 {
                (x, y) = (0, y + LEGEND_ROW);
            }
            let middle = y + LEGEND_ROW / 3;
            let key = match series.mark {
                Mark::Line => vec![(x, middle), (x + LEGEND_KEY - 4, middle)],
                Mark::Dots | Mark::Rings => vec![(x + LEGEND_KEY / 3, middle)],
            };
            draw_marks(area, series.mark, &key, self.colour(index))?;
            area.draw_text(&series.label, &FONT.into(), (x + LEGEND_KEY, y))?;
            x += width;
        }
        Ok(y + LEGEND_ROW)
    }
}

fn draw_marks<C: CoordTranslate<From: Copy>>(
    area: &DrawingArea<SVGBackend, C>,
    mark: Mark,
    points: &[C::From],
    colour: RGBColor,
) -> Drawn {
    let circles = |radius: u32, style: ShapeStyle| {
        points
            .iter()
            .try_for_each(|&point| area.draw(&Circle::new(point, radius, style)))
    };
    match mark {
        Mark::Line => {
            // Successive points on one pixel would only make the file larger.
            let mut points = points.to_vec();
            points.dedup_by_key(|point| area.map_coordinate(point));
            area.draw(&PathElement::new(points, colour))
        }
        Mark::Dots => circles(3, colour.filled()),
        Mark::Rings => circles(6, colour.into()),
    }
}

/// A tick's value without trailing zeros or the residue of rounding.
fn tick(value: &f64) -> String {
    ((value * 1e9).round() / 1e9 + 0.0).to_string()
}
