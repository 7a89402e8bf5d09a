//! Runs the commands `check`, `explain` and `can-reach`.

use std::net::IpAddr;
use std::path::PathBuf;

use anyhow::Context;
use clap::{Args, ValueEnum};
use itertools::{Itertools, chain};
use serde_json::{Value, json};

use super::installation::AuditContext;
use super::output::Printout;
use super::validator::{Validation, report_unread, resources, validate};
use super::{Output, Usage, files, ignore};
use crate::access::Requester;
use crate::audit;
use crate::audit::{Explanation, Question, wrapped};
use crate::cluster::{Inventory, LiveCluster};
use crate::config::{CheckSpec, FailOn, Platform, names};
use crate::istio::Verdict;
use crate::krm::Item;
use crate::live::{self, Kubectl};
use crate::report::{Code, Finding, Report, Severity, causes, sarif};

#[derive(Args)]
pub struct ManifestArgs {
    /// Files and folders; `-` or none for standard input
    #[arg(conflicts_with = "live")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    live: Live,
    #[command(flatten)]
    installed: InstallationArgs,
}

#[derive(Args)]
pub struct Live {
    /// Judge the running cluster, which is read with kubectl. -n narrows the workloads
    #[arg(long)]
    live: bool,
    #[command(flatten)]
    pub kubectl: Kubectl,
}

impl Live {
    /// Reads the running cluster. Returns `None` without `--live`.
    pub fn fetch(&self, namespace: Option<&str>) -> Result<Option<(Vec<Item>, LiveCluster)>, Usage> {
        if self.kubectl.is_chosen() && !self.live {
            return Err(Usage(anyhow::anyhow!(
                "--context and --kubeconfig choose the cluster for --live. Add that flag"
            )));
        }
        self.live.then(|| live::fetch(&self.kubectl, namespace)).transpose().map_err(Usage)
    }
}

/// What the cluster has before the manifests are applied.
#[derive(Args)]
pub struct InstallationArgs {
    /// A file with the RayAccess that describes the installation [default: those among the manifests]
    #[arg(short, long, value_name = "FILE")]
    config: Vec<PathBuf>,
    /// What the cluster has already [default: what a RayAccess or raygate's output shows, else kubeflow]
    #[arg(long, value_enum)]
    platform: Option<Platform>,
    /// The profile's owner [default: the Profile's in the input, else owner@example.com]
    #[arg(long, value_name = "USER")]
    owner: Option<String>,
    /// The namespace whose policies hold for the whole mesh [default: istio-system]
    #[arg(long, value_name = "NAMESPACE", value_parser = |text: &str| names::namespace(text).map(str::to_owned))]
    root_namespace: Option<String>,
    /// The mesh's trust domain, then its aliases [default: cluster.local]
    #[arg(long, value_name = "DOMAIN", value_delimiter = ',')]
    trust_domain: Vec<String>,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    manifests: ManifestArgs,
    /// JSON is a list of KRM results [default: text, or a ResourceList if the input is one]
    #[arg(short, long, value_enum)]
    output: Option<Results>,
    /// The least severity that gives status 1
    #[arg(long, value_enum, default_value_t)]
    fail_on: FailOn,
    /// Findings that you accept, such as RG074
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = parse_ignorable_code)]
    ignore: Vec<String>,
    /// Disregard the annotation raygate.fn/ignore
    #[arg(long)]
    no_inline_ignores: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Results {
    Text,
    Json,
    Sarif,
}

#[derive(Args)]
pub struct Explain {
    #[command(flatten)]
    manifests: ManifestArgs,
    #[arg(short, long, value_enum, default_value_t)]
    output: ExplainFormat,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum ExplainFormat {
    #[default]
    Table,
    Json,
    Mermaid,
}

#[derive(Args)]
pub struct CanReach {
    #[command(flatten)]
    manifests: ManifestArgs,
    /// The caller. A whole principal names one of another trust domain. A user, or `anonymous`, comes by a route
    #[arg(long, value_name = "NS/ACCOUNT|plaintext|USER@HOST|anonymous", value_parser = parse_caller)]
    from: String,
    /// A group of that user. May be given several times
    #[arg(long, value_name = "NAME")]
    group: Vec<String>,
    /// The workload, and after a slash `head` (the default), `worker` or a worker group
    #[arg(long, value_name = "[KIND/][NS/]NAME[/PODS]")]
    to: String,
    /// The pod's port: a number, or dashboard, gcs, client, serve, agent or metrics
    #[arg(long, value_parser = audit::port)]
    port: audit::Port,
    /// As Ray gets it [default: `/`, or on Serve's port a path that the caller may call]
    #[arg(long, value_parser = parse_path)]
    path: Option<String>,
    #[arg(long, default_value = "GET")]
    method: String,
    /// May be given several times
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_name_value)]
    header: Vec<(String, String)>,
    /// Where a plaintext caller runs. Default: a namespace that no NetworkPolicy names
    #[arg(long, value_name = "NS", value_parser = |text: &str| names::namespace(text).map(String::from))]
    from_namespace: Option<String>,
    /// A label of the caller's pod, for NetworkPolicy. Given once or more, these are all its labels
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_name_value)]
    label: Vec<(String, String)>,
    /// The caller's address
    #[arg(long)]
    ip: Option<IpAddr>,
}

fn parse_ignorable_code(text: &str) -> anyhow::Result<String> {
    Code::ignorable(text).map(|_| text.into())
}

/// Whether `--from` names a user or `anonymous`, who call through a gateway and not from a pod.
fn comes_by_route(from: &str) -> bool {
    from == "anonymous" || from.contains('@')
}

fn parse_caller(text: &str) -> anyhow::Result<String> {
    if comes_by_route(text) { Ok(text.into()) } else { Requester::parse(text).map(|_| text.into()) }
}

fn parse_path(text: &str) -> anyhow::Result<String> {
    text.starts_with('/').then(|| text.into()).context("start it with a slash")
}

fn parse_name_value(text: &str) -> anyhow::Result<(String, String)> {
    let (name, value) = text.split_once('=').context("write it as NAME=VALUE")?;
    Ok((name.trim().into(), value.trim().into()))
}

impl InstallationArgs {
    pub fn settings(&self, namespace: Option<&str>, report: &mut Report) -> CheckSpec {
        CheckSpec {
            platform: self.platform,
            namespace: super::outside_namespace(namespace, report).map(Into::into),
            owner: self.owner.clone(),
            root_namespace: self.root_namespace.clone(),
            trust_domains: self.trust_domain.clone(),
            config_files: self.config.clone(),
            ..CheckSpec::default()
        }
    }
}

impl ManifestArgs {
    /// Calls `ask` on the inventory of the manifests. Returns `None` if they cannot be read.
    fn with_inventory<T>(
        &self,
        namespace: Option<&str>,
        report: &mut Report,
        ask: impl FnOnce(&Inventory, &mut Report) -> T,
    ) -> Result<Option<T>, Usage> {
        let settings = self.installed.settings(namespace, report);
        let (items, live_cluster) = self.live.fetch(settings.namespace.as_deref())?.unzip();
        let items = items.unwrap_or_else(|| files::items(files::read_built(&self.paths, report)));
        let resources = resources(&items, report);
        let described = AuditContext::read(&resources, &settings, live_cluster.as_ref(), report);
        let inventory = described.inventory(&resources, report);
        report_unread(live_cluster.as_ref(), Severity::Warning, report);
        Ok((!report.has_errors()).then(|| ask(&inventory, report)))
    }
}

impl Check {
    pub fn run(&self, namespace: Option<&str>) -> Result<Output, Usage> {
        let mut report = Report::default();
        let settings = self.manifests.installed.settings(namespace, &mut report);
        let inline_ignores = Some(!self.no_inline_ignores);
        let settings = CheckSpec { fail_on: self.fail_on, ignore: self.ignore.clone(), inline_ignores, ..settings };
        let (items, live_cluster) = self.manifests.live.fetch(settings.namespace.as_deref())?.unzip();
        let sources =
            if live_cluster.is_some() { Vec::new() } else { files::read_built(&self.manifests.paths, &mut report) };
        if let ([piped], None) = (&sources[..], self.output)
            && self.manifests.paths.is_empty()
            && piped.items.iter().any(|item| item.value()["kind"] == "ResourceList")
        {
            return Ok(super::function::run(&piped.input, namespace, Some(settings)));
        }
        let items = items.unwrap_or_else(|| files::items(sources));
        let Validation { passed, accepted, .. } = validate(&items, &settings, live_cluster.as_ref(), &mut report);
        let text = match self.output {
            Some(Results::Json) => {
                format!("{:#}\n", report.findings().iter().map(|finding| finding.to_result(true)).collect::<Value>())
            }
            Some(Results::Sarif) => format!("{:#}\n", sarif::log(report.findings())),
            _ => as_text(&report, accepted),
        };
        Ok(Output::new(text, &Report::default(), passed))
    }
}

/// Formats the findings and their counts. `accepted` is the number of findings that `raygate.fn/ignore` hid.
fn as_text(report: &Report, accepted: usize) -> String {
    let entry = |(finding, also): (&Finding, Option<String>)| {
        // An example stays on one line, so that the user can paste it.
        let (text, example) =
            finding.message.split_at(finding.message.find(audit::EXAMPLE).unwrap_or(finding.message.len()));
        let example = (!example.is_empty()).then(|| format!("    {example}"));
        let mut lines =
            chain!([finding.heading(), wrapped("    ", text.trim_end())], example, also.map(|it| wrapped("    ", &it)));
        format!("{}\n\n", lines.join("\n"))
    };
    let count = |severity: Severity| {
        let found = causes(report.findings()).filter(|(finding, _)| finding.severity == severity).count();
        format!("{found} {severity}{}", if found == 1 { "" } else { "s" })
    };
    let entries: String = causes(report.findings()).map(entry).collect();
    let accepted =
        if accepted > 0 { format!(", {accepted} accepted by {}", ignore::ANNOTATION) } else { String::new() };
    format!("{entries}{}, {}{accepted}\n", count(Severity::Error), count(Severity::Warning))
}

impl Explain {
    pub fn run(&self, namespace: Option<&str>) -> Result<Output, Usage> {
        let mut report = Report::default();
        let text = self.manifests.with_inventory(namespace, &mut report, |inventory, report| {
            audit::report_if_empty(inventory, report);
            let explanation = Explanation::of(inventory, report);
            match self.output {
                ExplainFormat::Table => explanation.table(inventory.namespace),
                ExplainFormat::Json => format!("{:#}\n", json!(explanation)),
                ExplainFormat::Mermaid => explanation.mermaid(),
            }
        })?;
        let text = if report.has_errors() { None } else { text };
        Ok(Output::new(text.clone().unwrap_or_default(), &report, text.is_some()))
    }
}

impl CanReach {
    pub fn run(self, namespace: Option<&str>) -> Result<Printout, Usage> {
        let Self { manifests, from, group, to, port, path, method, header, from_namespace, label, ip } = self;
        let labels = (!label.is_empty()).then(|| label.into_iter().collect());
        // The examples of `diff` name a user by the header that Kubeflow's gateway sets.
        if !group.is_empty() && !from.contains('@') && (header.is_empty() || comes_by_route(&from)) {
            return Err(Usage(anyhow::anyhow!("only a user has groups. Write --from USER@HOST")));
        }
        let user = from.contains('@').then(|| from.clone());
        let question = Question {
            from: Requester {
                ip,
                namespace: from_namespace,
                labels,
                groups: group.clone(),
                ..Requester::parse(&from).unwrap_or_default()
            },
            login: comes_by_route(&from).then(|| user.into_iter().chain(group).collect()),
            to,
            port,
            path,
            method: method.to_uppercase(),
            headers: header,
        };
        let mut report = Report::default();
        let answer = manifests.with_inventory(namespace, &mut report, |inventory, _| question.answer(inventory))?;
        Ok(Printout::answering(
            answer.transpose().map_err(Usage)?.map(|(verdict, text)| (text, verdict != Verdict::No)),
            &report,
        ))
    }
}
