//! Programs, and waiting.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

/// A command line, split at white space. It runs on the test cluster's node or not at all, so that no test ever acts
/// on a developer's own cluster or network.
pub fn command(line: &str) -> Command {
    assert!(Path::new("/run/cluster/environment").exists(), "this test needs the test cluster: run it with .ci/e2e");
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    command.args(words);
    command
}

/// Polls for up to three minutes. The error is the last reason.
#[track_caller]
pub fn wait_for<T>(ready: impl FnMut() -> Result<T, String>) -> T {
    wait_up_to(180, ready)
}

#[track_caller]
pub fn wait_up_to<T>(seconds: u64, mut ready: impl FnMut() -> Result<T, String>) -> T {
    let start = Instant::now();
    loop {
        match ready() {
            Ok(value) => return value,
            Err(reason) => assert!(start.elapsed().as_secs() < seconds, "gave up waiting: {reason}"),
        }
        // Ever more seldom, since each poll takes processor time from what it waits for.
        std::thread::sleep((start.elapsed() / 4).clamp(Duration::from_millis(200), Duration::from_secs(2)));
    }
}
