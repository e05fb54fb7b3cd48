//! A confusion matrix.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::draw::{Drawn, FONT, Panel, TITLE_FONT};

/// The colour of a cell that holds its whole column.
const FULL: RGBColor = RGBColor(86, 180, 233);
// The room for the title and for the names of the rows and columns, in pixels.
const TOP: u32 = 50;
const LEFT: u32 = 140;
const BOTTOM: u32 = 44;
const RIGHT: u32 = 20;

/// The decisions between two classes, shaded by their share of the true class.
pub(crate) struct Matrix {
    pub title: String,
    pub classes: [&'static str; 2],
    /// `[called, true]`
    pub counts: [[usize; 2]; 2],
}

impl Matrix {
    pub(super) fn draw(&self, panel: &Panel) -> Drawn {
        let (width, height) = panel.dim_in_pixel();
        let (title, rest) = panel.margin(0, 0, 0, RIGHT).split_vertically(TOP);
        write(&title.margin(0, 0, LEFT, 0), &self.title, TITLE_FONT)?;
        let across = [LEFT, LEFT.midpoint(width - RIGHT)];
        let down = [(height - TOP - BOTTOM) / 2, height - TOP - BOTTOM];
        for (index, cell) in rest.split_by_breakpoints(across, down).iter().enumerate() {
            let text = match (index / 3, index % 3) {
                (2, 0) => continue,
                (2, column) => format!("truly {}", self.classes[column - 1]),
                (row, 0) => format!("called {}", self.classes[row]),
                (row, column) => {
                    let counts = self.counts.map(|row| row[column - 1]);
                    let share = counts[row] as f64 / (counts[0] + counts[1]).max(1) as f64;
                    cell.fill(&FULL.mix(share))?;
                    format!("{} ({:.1}%)", counts[row], 100.0 * share)
                }
            };
            write(cell, &text, FONT)?;
        }
        Ok(())
    }
}

fn write(area: &Panel, text: &str, font: (&str, u32)) -> Drawn {
    let (width, height) = area.dim_in_pixel();
    let centred = TextStyle::from(font).pos(Pos::new(HPos::Center, VPos::Center));
    area.draw_text(text, &centred, (width as i32 / 2, height as i32 / 2))
}
