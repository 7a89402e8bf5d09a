//! Runs the user's kubectl, with their context and their login.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use itertools::{Itertools, chain};

/// The first call may wait for a login in a browser. Without a limit, kubectl retries a silent address for minutes.
const FIRST_CALL_TIMEOUT: Duration = Duration::from_secs(40);
const CALL_TIMEOUT: Duration = Duration::from_secs(300);

#[derive(clap::Args, Clone, Default)]
pub struct Kubectl {
    /// kubectl's context [default: its current one]
    #[arg(long, value_name = "NAME")]
    context: Option<String>,
    /// kubectl's configuration [default: where it looks]
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
}

pub struct KubectlOutput {
    pub success: bool,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Kubectl {
    /// Whether the user gave `--context` or `--kubeconfig`.
    pub fn is_chosen(&self) -> bool {
        self.context.is_some() || self.kubeconfig.is_some()
    }

    pub fn command(&self, arguments: &[&str]) -> duct::Expression {
        let context = self.context.iter().map(|name| format!("--context={name}"));
        let file = self.kubeconfig.iter().map(|path| format!("--kubeconfig={}", path.display()));
        duct::cmd("kubectl", chain!(context, file, arguments.iter().map(ToString::to_string))).unchecked()
    }

    /// Returns the kinds that can be listed, such as `pods` or `rayclusters.ray.io`, and the API groups that do not
    /// answer.
    pub fn kinds(&self) -> Result<(Vec<String>, Vec<String>)> {
        let answer = run_with_timeout(
            &self.command(&["api-resources", "--verbs=list", "--output=name"]).stdin_null(),
            FIRST_CALL_TIMEOUT,
        )?;
        let kinds: Vec<_> = String::from_utf8_lossy(&answer.stdout).lines().map(String::from).collect();
        if !kinds.iter().any(|kind| kind == "pods") {
            return Err(answer.failure());
        }
        // kubectl names each failed group in the form `metrics.k8s.io/v1beta1:`.
        let words = answer.stderr.split_whitespace().filter_map(|word| word.strip_suffix(':')?.split_once("/v"));
        let groups = words.map(|(group, _)| group).filter(|it| crate::config::names::is_domain(it));
        Ok((kinds, groups.unique().map(String::from).collect()))
    }

    pub fn run(&self, arguments: &[&str]) -> Result<KubectlOutput> {
        run_with_timeout(&self.command(arguments).stdin_null(), CALL_TIMEOUT)
    }

    /// Runs a command that changes the cluster, in its own process group so that Ctrl-C does not cut it short.
    pub fn change(&self, arguments: &[&str], input: &str) -> Result<KubectlOutput> {
        let command = self.command(arguments).stdin_bytes(input);
        #[cfg(unix)]
        let command = command.before_spawn(|command| {
            std::os::unix::process::CommandExt::process_group(command, 0);
            Ok(())
        });
        run_with_timeout(&command, CALL_TIMEOUT)
    }
}

/// Runs `command`, and kills it after `limit`. kubectl's own `--request-timeout` would keep kubectl from finding the
/// cluster from within a pod.
fn run_with_timeout(command: &duct::Expression, limit: Duration) -> Result<KubectlOutput> {
    let running = command.stdout_capture().stderr_capture().start().map_err(|error| match error.kind() {
        ErrorKind::NotFound => {
            anyhow!("kubectl is not on the PATH. Install it, since raygate reads the cluster through it")
        }
        _ => anyhow!("cannot run kubectl: {error}"),
    })?;
    if running.wait_timeout(limit).context("cannot run kubectl")?.is_none() {
        running.kill()?;
        bail!("cannot reach the cluster: kubectl gave no answer in {} seconds. {TRY}", limit.as_secs());
    }
    let output = running.into_output()?;
    let stderr = String::from_utf8_lossy(&output.stderr).into();
    Ok(KubectlOutput { success: output.status.success(), stdout: output.stdout, stderr })
}

const TRY: &str = "See that `kubectl get pods` works, or name another cluster with --context";

impl KubectlOutput {
    /// Returns the last line of stderr, since kubectl logs each attempt and ends with the cause.
    pub fn cause(&self) -> &str {
        let last = self.stderr.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("kubectl gave no reason");
        last.trim_start_matches("error: ").trim_end_matches(['.', '?'])
    }

    pub fn failure(&self) -> anyhow::Error {
        let words = ["must be logged in", "Unauthorized", "credentials", "expired certificate"];
        if words.iter().any(|word| self.stderr.contains(word)) {
            anyhow!("the cluster does not accept your login, which may have expired: {}. Log in again", self.cause())
        } else {
            anyhow!("cannot reach the cluster: {}. {TRY}", self.cause())
        }
    }
}
