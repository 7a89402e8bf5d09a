//! The command line: every way into raygate.

mod audit;
mod diff;
mod files;
mod function;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod install;
mod installation;
mod pipeline;
mod plugin;
mod render;
mod stray;
mod validator;
mod why;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, Subcommand};

pub use function::run_function;

use crate::config;
use crate::krm::{Code, Report, Subject, printable};

/// Gives Ray workloads their routes, Istio policy and mesh plumbing, in any Kubeflow profile.
///
/// Without a command it is a KRM function: a ResourceList on standard input, and one on standard output.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:
  raygate install && kustomize build --enable-alpha-plugins .
  raygate render raycluster.yaml -n team-a
  raygate check manifests/
  kpt fn eval --exec raygate -- namespace=team-a"
)]
struct Cli {
    /// The namespace of workloads that name none [default: the variable RAYGATE_NAMESPACE, then spec.namespace]
    #[arg(short, long, global = true, value_parser = |text: &str| config::names::namespace(text).map(str::to_owned))]
    namespace: Option<String>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Plain manifests in, plain manifests out
    #[command(after_help = "Examples:
  raygate render raycluster.yaml -n team-a | kubectl apply -f -
  raygate render manifests/ --config ray-access.yaml")]
    Render {
        /// Files and folders; `-` or none for standard input
        paths: Vec<PathBuf>,
        /// A file with one RayAccess or several [default: those among the manifests, else the defaults]
        #[arg(short, long, value_name = "FILE")]
        config: Vec<PathBuf>,
    },
    /// Audit manifests as they are, whoever wrote them
    #[command(after_help = "Examples:
  raygate check raycluster.yaml policy.yaml -n team-a
  kustomize build --enable-alpha-plugins . | raygate check --fail-on warning
  kpt fn eval --exec 'raygate check --platform istio'")]
    Check(audit::Check),
    /// Show each workload's URLs, and who reaches which port by which rule
    #[command(after_help = "Examples:
  raygate render raycluster.yaml -n team-a | raygate explain
  raygate explain rendered/ -o mermaid")]
    Explain(audit::Explain),
    /// Say whether one request gets in: yes or conditional (status 0), or no (status 1)
    #[command(after_help = "Examples:
  raygate can-reach out.yaml --from team-b/default-editor --to demo --port 8265
  raygate can-reach out.yaml --from plaintext --to demo/worker --port 10002
  raygate can-reach out.yaml --to demo --port 8265 --owner alice \\
    --from istio-system/istio-ingressgateway-service-account \\
    --header kubeflow-userid=bob")]
    CanReach(Box<audit::CanReach>),
    /// Say who gains or loses which access: status 0 if nobody gains any, else 1
    #[command(after_help = "Examples:
  raygate diff old.yaml new.yaml
  kustomize build --enable-alpha-plugins . | raygate diff old.yaml - -o markdown")]
    Diff(diff::Diff),
    /// Say what a result's code means, with an example and the fix
    Why {
        /// Such as RG071 [default: list all codes]
        code: Option<Code>,
    },
    /// Link raygate into kustomize's plugin folder
    Install {
        /// The plugin folder [default: where kustomize looks]
        #[arg(long)]
        dir: Option<PathBuf>,
    },
    /// Print the JSON Schema of a RayAccess
    Schema,
    /// Print a completion script
    Completions { shell: clap_complete::Shell },
}

/// What a run prints, and whether it succeeded.
#[derive(Debug)]
#[non_exhaustive]
pub struct Output {
    /// The new manifests or, after a failure of the KRM function, its input unchanged.
    pub stdout: Vec<u8>,
    /// The results, one a line.
    pub stderr: String,
    /// Whether the exit status is 0.
    pub success: bool,
}

impl Output {
    fn new(stdout: impl Into<Vec<u8>>, report: &Report, success: bool) -> Self {
        let lines = report.findings().iter().map(|finding| format!("raygate: {finding}\n"));
        Self { stdout: stdout.into(), stderr: lines.collect::<Vec<_>>().concat(), success }
    }

    fn text(stdout: impl Into<Vec<u8>>) -> Self {
        Self::new(stdout, &Report::default(), true)
    }
}

/// Runs the command line of this process.
#[must_use]
pub fn main() -> ExitCode {
    match dispatch().and_then(|output| print(&output).context("cannot write the output").map(|()| output.success)) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        // Whoever closed the pipe has seen enough.
        Err(error) if error.downcast_ref().is_some_and(|e: &io::Error| e.kind() == io::ErrorKind::BrokenPipe) => {
            ExitCode::FAILURE
        }
        Err(error) => {
            let _ = writeln!(io::stderr(), "raygate: error: {}", printable(&format!("{error:#}")));
            ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
        }
    }
}

fn print(output: &Output) -> io::Result<()> {
    // The manifests matter more than the messages.
    let _ = io::stderr().write_all(output.stderr.as_bytes());
    let mut stdout = io::stdout().lock();
    stdout.write_all(&output.stdout)?;
    // Input that is too large comes back whole, without ever being held whole.
    if !output.success && files::is_cut_short(&output.stdout) {
        io::copy(&mut io::stdin(), &mut stdout)?;
    }
    stdout.flush()
}

fn dispatch() -> Result<Output> {
    let from_environment = std::env::var_os("RAYGATE_NAMESPACE").map(|value| value.to_string_lossy().into_owned());
    let mut arguments = std::env::args_os();
    let program = PathBuf::from(arguments.next().unwrap_or_default());
    if install::PLUGINS.iter().any(|kind| program.ends_with(kind)) {
        let config = arguments.next().context("kustomize passes the configuration's file as the first argument")?;
        return Ok(plugin::run(Path::new(&config), &stdin()?, from_environment.as_deref()));
    }
    let Cli { namespace, command } = Cli::parse();
    let namespace = namespace.or(from_environment);
    Ok(match command {
        None if io::stdin().is_terminal() => Output::text(Cli::command().render_long_help().to_string()),
        None => run_function(&stdin()?, namespace.as_deref()),
        Some(Command::Render { paths, config }) => render::run(&paths, &config, namespace.as_deref()),
        Some(Command::Check(check)) => check.run(namespace.as_deref()),
        Some(Command::Explain(explain)) => explain.run(namespace.as_deref()),
        Some(Command::CanReach(question)) => question.run(namespace.as_deref())?,
        Some(Command::Diff(diff)) => diff.run(namespace.as_deref())?,
        Some(Command::Why { code }) => Output::text(code.map_or_else(why::list, why::explain)),
        Some(Command::Install { dir }) => Output::text(install::run(dir)?),
        Some(Command::Schema) => Output::text(format!("{:#}\n", config::schema())),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "raygate", &mut script);
            Output::text(script)
        }
    })
}

/// A mistake in the command line that only the manifests show.
#[derive(Debug)]
struct Usage(anyhow::Error);

impl std::fmt::Display for Usage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Usage {}

/// The namespace of `--namespace` or of the environment, if it is a valid one.
fn outside_namespace<'a>(given: Option<&'a str>, report: &mut Report) -> Option<&'a str> {
    let namespace = config::names::namespace(given.filter(|text| !text.is_empty())?);
    report.check(Code::InvalidConfig, &Subject::file(Some("RAYGATE_NAMESPACE")).at(""), namespace)
}

fn stdin() -> Result<Vec<u8>> {
    files::bytes(io::stdin()).context("cannot read standard input")
}
