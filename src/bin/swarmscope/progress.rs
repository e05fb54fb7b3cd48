//! A classifier's progress, on standard error, shown only on a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use malicious_detect::Progress;

/// A bar that clears itself when it is dropped.
pub fn bar(message: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} epoch {pos}/{len}");
    let bar = ProgressBar::new(1)
        .with_style(style.expect("the template is valid"))
        .with_message(message)
        .with_finish(ProgressFinish::AndClear);
    bar.tick();
    bar
}

pub fn show(bar: &ProgressBar, step: Progress) {
    bar.set_length(step.total as u64);
    bar.set_position(step.done as u64);
}
