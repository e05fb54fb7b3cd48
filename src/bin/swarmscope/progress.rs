//! Progress, on standard error, shown only on a terminal.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar that clears itself when it is dropped.
pub fn bar(message: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}");
    let bar = ProgressBar::new(1)
        .with_style(style.expect("the template is valid"))
        .with_message(message)
        .with_finish(ProgressFinish::AndClear);
    bar.tick();
    bar
}

pub fn show(bar: &ProgressBar, done: usize, total: usize) {
    bar.set_length(total as u64);
    bar.set_position(done as u64);
}

/// Work that ends sooner than this shows nothing.
const PATIENCE: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

/// A sign of life for work of unknown length. It clears itself when it is dropped.
pub struct Working(Option<(Sender<String>, JoinHandle<()>)>);

pub fn working(task: &str) -> Working {
    let bar = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    if bar.is_hidden() {
        return Working(None);
    }
    let (mut task, start) = (task.to_owned(), Instant::now());
    let (sender, tasks) = mpsc::channel();
    let spin = move || {
        loop {
            match tasks.recv_timeout(TICK) {
                Ok(next) => task = next,
                Err(RecvTimeoutError::Timeout) if start.elapsed() < PATIENCE => {}
                Err(RecvTimeoutError::Timeout) => {
                    bar.set_message(format!("{task}, {} s", start.elapsed().as_secs()));
                    bar.tick();
                }
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    };
    Working(Some((sender, thread::spawn(spin))))
}

impl Working {
    pub fn rename(&self, task: String) {
        if let Some((sender, _)) = &self.0 {
            // A spinner that has gone needs no name.
            let _ = sender.send(task);
        }
    }
}

impl Drop for Working {
    fn drop(&mut self) {
        if let Some((sender, spinner)) = self.0.take() {
            drop(sender);
            let _ = spinner.join();
        }
    }
}
