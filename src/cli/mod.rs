//! Holds the entry points of raygate: the commands, the KRM function and the kustomize plugin.

mod audit;
mod diff;
mod files;
mod function;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod ignore;
mod init;
mod install;
mod installation;
mod kustomization;
mod output;
mod pipeline;
mod plugin;
mod render;
mod setup;
mod stale;
mod stray;
mod summary;
mod validator;
mod verify;
mod why;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, Subcommand};
use files::stdin;
pub use function::run_function;
pub use output::Output;
use output::{Printout, Usage};
use pipeline::outside_namespace;

use crate::config;
use crate::report::{Code, printable};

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
    /// Write a commented RayAccess for a folder, and the kustomization that runs it
    #[command(after_help = "Examples:
  raygate init manifests/ -n team-a
  raygate init --platform none --controller nginx --auth-url https://login.example.com/oauth2/auth")]
    Init(init::Init),
    /// Plain manifests in, plain manifests out
    #[command(after_help = "Examples:
  raygate render raycluster.yaml -n team-a | kubectl apply -f -
  raygate render manifests/ --config ray-access.yaml")]
    Render(render::Render),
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
    /// Say whether one request gets in: yes or conditional (status 0), no (1), or the input cannot be read (2)
    #[command(after_help = "Examples:
  raygate can-reach out.yaml --from team-b/default-editor --to demo --port 8265
  raygate can-reach out.yaml --from plaintext --to demo/worker --port 10002
  raygate can-reach out.yaml --to demo --port 8265 --owner alice \\
    --from istio-system/istio-ingressgateway-service-account \\
    --header kubeflow-userid=bob")]
    CanReach(Box<audit::CanReach>),
    /// Say who gains or loses which access: status 0 if nobody gains any, else 1, or 2 if an input cannot be read
    #[command(after_help = "Examples:
  raygate diff old.yaml new.yaml
  kustomize build --enable-alpha-plugins . | raygate diff old.yaml - -o markdown")]
    Diff(diff::Diff),
    /// Try who reaches Ray in the running cluster: status 0 if all is as expected and works, else 1, or 2 if nothing could be tried
    #[command(after_help = "Examples:
  raygate verify -n team-a
  raygate verify demo -n team-a --dry-run")]
    Verify(verify::Verify),
    /// Print what raygate generated in the running cluster and NEW no longer holds: status 0, or 2 if it cannot tell
    #[command(after_help = "Examples:
  raygate stale new.yaml | kubectl delete -f -
  raygate stale ray-access.yaml -n team-a")]
    Stale(stale::Stale),
    /// Print the objects that an administrator applies once, for the operator and for callers of other namespaces
    #[command(after_help = "Examples:
  raygate setup | kubectl apply -f -
  kustomize build --enable-alpha-plugins . | raygate setup -")]
    Setup(setup::Setup),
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

/// Runs the command line of this process.
#[must_use]
pub fn main() -> ExitCode {
    match dispatch().and_then(|output| output.print().context("cannot write the output")) {
        Ok(status) => ExitCode::from(status),
        // The reader closed the pipe on purpose, so no message is needed.
        Err(error) if error.downcast_ref().is_some_and(|e: &io::Error| e.kind() == io::ErrorKind::BrokenPipe) => {
            ExitCode::FAILURE
        }
        Err(error) => {
            let _ = writeln!(io::stderr(), "raygate: error: {}", printable(&format!("{error:#}")));
            ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
        }
    }
}

fn dispatch() -> Result<Printout> {
    let from_environment = std::env::var_os("RAYGATE_NAMESPACE").map(|value| value.to_string_lossy().into_owned());
    let mut arguments = std::env::args_os();
    let program = PathBuf::from(arguments.next().unwrap_or_default());
    if install::PLUGINS.iter().any(|kind| program.ends_with(kind)) {
        let config = arguments.next().context("kustomize passes the configuration's file as the first argument")?;
        return Ok(plugin::run(Path::new(&config), stdin()?, from_environment.as_deref()));
    }
    let Cli { namespace, command } = Cli::parse();
    let namespace = namespace.or(from_environment);
    let output = match command {
        None if io::stdin().is_terminal() => Output::text(Cli::command().render_long_help().to_string()),
        None => function::run(&files::InputBytes::new(stdin()?), namespace.as_deref(), None),
        Some(Command::Init(init)) => init.run(namespace.as_deref())?,
        Some(Command::Render(render)) => return Ok(render.run(namespace.as_deref())),
        Some(Command::Check(check)) => check.run(namespace.as_deref())?,
        Some(Command::Explain(explain)) => explain.run(namespace.as_deref())?,
        Some(Command::CanReach(question)) => return Ok(question.run(namespace.as_deref())?),
        Some(Command::Diff(diff)) => return Ok(diff.run(namespace.as_deref())?),
        Some(Command::Verify(verify)) => return Ok(verify.run(namespace.as_deref()).map_err(Usage)?),
        Some(Command::Stale(stale)) => return Ok(stale.run(namespace.as_deref()).map_err(Usage)?),
        Some(Command::Setup(setup)) => setup.run(namespace.as_deref())?,
        Some(Command::Why { code }) => Output::text(code.map_or_else(why::list, why::explain)),
        Some(Command::Install { dir }) => Output::text(install::run(dir)?),
        Some(Command::Schema) => Output::text(format!("{:#}\n", config::schema())),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "raygate", &mut script);
            Output::text(script)
        }
    };
    Ok(output.into())
}
