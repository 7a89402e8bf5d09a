//! Runs the command `setup`, which prints the objects that an administrator applies once.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::Args;
use itertools::{Itertools, chain};

use super::audit::Live;
use super::installation::AuditContext;
use super::render::Render;
use super::{Output, Usage, files};
use crate::audit;
use crate::config::{CheckSpec, is_ray_access};
use crate::json::literal;
use crate::krm::Item;
use crate::krm::annotations::MANAGED_BY;
use crate::report::Report;

#[derive(Args)]
pub struct Setup {
    /// Workloads, rendered or not, and the installation's manifests; `-` for standard input [default: a stock Kubeflow]
    #[arg(conflicts_with = "live")]
    paths: Vec<PathBuf>,
    /// A file with the RayAccess [default: those among the manifests, else the defaults]
    #[arg(short, long, value_name = "FILE", conflicts_with = "live")]
    config: Vec<PathBuf>,
    #[command(flatten)]
    live: Live,
}

impl Setup {
    pub fn run(&self, namespace: Option<&str>) -> Result<Output, Usage> {
        let mut report = Report::default();
        let (running, live_cluster) = self.live.fetch(None)?.unzip();
        let has_input = !self.paths.is_empty() || !io::stdin().is_terminal();
        let mut items = running.unwrap_or_else(|| {
            if has_input { files::items(files::read(&self.paths, &mut report)) } else { Vec::new() }
        });
        let given = self.config.iter().flat_map(|path| files::config_items(path, &mut report)).collect_vec();
        items.retain(|item| given.is_empty() || !is_ray_access(item.resource()));
        items.extend(given);

        let workloads = items.iter().flat_map(Item::resources).filter(|it| it.group() == "ray.io").collect_vec();
        let (is_rendered, is_empty) =
            (workloads.iter().any(|it| it.annotation(MANAGED_BY).is_some()), workloads.is_empty());
        if !is_rendered && live_cluster.is_none() {
            let configs = items.iter().filter(|it| is_ray_access(it.resource())).cloned().collect_vec();
            // The callers depend on the RayAccess and hardly on the workload, so any RayCluster can stand in.
            let head = literal!({"template": {"spec": {"containers": [{"name": "ray", "image": "ray:2.52.0"}]}}});
            let spec = literal!({"headGroupSpec": head});
            let any =
                literal!({"apiVersion": "ray.io/v1", "kind": "RayCluster", "metadata": {"name": "any"}, "spec": spec});
            items.extend(is_empty.then(|| Item::new(any)));
            let mut rendering = Report::default();
            match Render::with_own_configs(items, namespace, &mut rendering) {
                Some(rendered) if !report.has_errors() => items = chain(rendered, configs).collect(),
                _ => {
                    report.extend(rendering);
                    return Ok(Output::new("", &report, false));
                }
            }
        }
        let resources = items.iter().flat_map(Item::resources).collect_vec();
        let settings = CheckSpec { namespace: namespace.map(Into::into), ..CheckSpec::default() };
        let described = AuditContext::read(&resources, &settings, live_cluster.as_ref(), &mut report);
        let text = audit::setup(&described.inventory(&resources, &mut report), &mut report);
        super::validator::report_unread(live_cluster.as_ref(), crate::report::Severity::Warning, &mut report);
        Ok(Output::new(if report.has_errors() { String::new() } else { text }, &report, !report.has_errors()))
    }
}
