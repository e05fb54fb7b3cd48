//! The command line, run as a user runs it.

mod analyze;
mod answer;
mod liu;
mod simulate;
mod train;
mod watch;

use std::process::{Command, Output};

use tempfile::TempDir;

/// An empty folder to run commands in.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_swarmscope"));
        command.current_dir(&self.0).args(words.split_whitespace());
        command
    }

    /// The standard output of a command that must succeed.
    fn answer(&self, words: &str) -> String {
        let Output {
            status,
            stdout,
            stderr,
        } = self.command(words).output().unwrap();
        assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    fn assert_refuses(&self, words: &str, expected_status: i32, cause: &str) {
        let Output {
            status,
            stdout,
            stderr,
        } = self.command(words).output().unwrap();
        let message = String::from_utf8_lossy(&stderr);
        assert_eq!(status.code(), Some(expected_status), "{words}: {message}");
        assert!(
            stdout.is_empty() && message.contains(cause),
            "{words}: {message}"
        );
    }
}
