//! Runs `raygate init`, which writes a first RayAccess for a folder, and the kustomization that runs it.

mod kpt;
mod template;

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use serde_json::json;

use super::render::Render;
use super::{Output, files};
use crate::cluster::NamespaceMode;
use crate::config::{Config, ControllerName, MeshMode, Platform, is_ray_access};
use crate::k8s::Objects;
use crate::krm::{Item, Place, Resource, stream};
use crate::ray::Kind;
use crate::report::{Code, Report, printable, shell_word};
use crate::yaml::write;

const FILE: &str = "ray-access.yaml";

#[derive(Args)]
pub struct Init {
    /// The folder of the manifests, or of an overlay
    #[arg(default_value = ".")]
    folder: PathBuf,
    #[command(flatten)]
    choices: template::Choices,
}

impl Init {
    pub fn run(&self, namespace: Option<&str>) -> Result<Output> {
        let (folder, mut report) = (&self.folder, Report::default());
        ensure!(folder.is_dir(), "{} is no folder. Name the one that holds the manifests", folder.display());
        let namespace = super::outside_namespace(namespace, &mut report);
        let kustomization = files::kustomization_in(folder);
        // An overlay may have no manifests of its own, and files that are not manifests.
        let paths = files::manifests(folder)?;
        let mut unread = Report::default();
        let sources = if paths.is_empty() { Vec::new() } else { files::read(&paths, &mut unread) };
        let items: Vec<_> = files::items(sources);
        let resources: Vec<_> = items.iter().flat_map(Item::resources).filter(|r| !r.kind().is_empty()).collect();
        if let Some(found) = resources.iter().find(|resource| is_ray_access(**resource)) {
            bail!("{} holds a RayAccess already. Edit that one", found.item.file().unwrap_or_default());
        }

        let mut misspelt = Report::default();
        let workloads: Vec<_> =
            resources.iter().filter_map(|r| Some((Kind::of(*r, &mut misspelt)?, r.name()))).collect();
        ensure!(
            !self.choices.lacks_operator(&workloads),
            "KubeRay's operator calls the RayJobs and RayServices here, so the NetworkPolicy must admit it. \
             Add --operator NAMESPACE/ACCOUNT"
        );
        let platform = self.choices.platform;
        let shown_controller = if platform == Platform::Kubeflow { None } else { controller_of(&resources) };
        let shown_mode = if platform == Platform::None { None } else { mode_of(&resources) };
        let (controller, mode) = (self.choices.controller.or(shown_controller), self.choices.mode.or(shown_mode));
        let kptfile = Some(folder.join("Kptfile")).filter(|it| it.is_file());
        let text =
            template::ray_access(&self.choices, mode, controller, &workloads, kptfile.as_ref().map(|_| namespace));
        let config = files::parse(text.as_bytes().into(), stream::From::Tool, &mut report);
        let mut new = vec![(folder.join(FILE), text)];
        if let Some(kptfile) = kptfile {
            Config::read(config.first(), &mut report);
            let pipeline = kpt::with_raygate(&kptfile, &mut report)?;
            if report.has_errors() {
                return Ok(Output::new("", &report, false));
            }
            let written = create(&new)?;
            std::fs::write(&kptfile, pipeline).with_context(|| format!("cannot write {}", kptfile.display()))?;
            let folder = shell_word(&folder.to_string_lossy());
            let commands = format!("  kpt fn render --allow-exec {folder}\n  raygate explain {folder}");
            return Ok(Output::new(
                format!("{written}Added raygate to the Kptfile's pipeline\nNow run:\n\n{commands}\n"),
                &report,
                true,
            ));
        }
        let next = if let Some(kustomization) = kustomization {
            Config::read(config.first(), &mut report);
            let lines = write::document(&json!({"transformers": [FILE]}).into());
            format!("Add this to {}, or to its list if it has one:\n\n{lines}\nThen run", kustomization.display())
        } else {
            report.extend(unread);
            if workloads.is_empty() && !report.has_errors() {
                report.extend(misspelt);
                let message = format!("{} holds no Ray workload. Name a folder that does", folder.display());
                report.add(Code::EmptyOutput, &Place::default(), message);
                return Ok(Output::new("", &report, false));
            }
            new.push((folder.join(files::KUSTOMIZATIONS[0]), new_kustomization(folder, &resources, namespace)?));
            let manifests = items.iter().filter(|item| !item.resource().kind().is_empty());
            // An overlay may yet give the namespace.
            Render::with_own_configs(
                manifests.chain(&config).cloned().collect(),
                namespace.or(Some("default")),
                &mut report,
            );
            "Now run".into()
        };
        if report.has_errors() {
            return Ok(Output::new("", &report, false));
        }
        let written = create(&new)?;
        let folder = shell_word(&folder.to_string_lossy());
        let commands =
            format!("  raygate install\n  kustomize build --enable-alpha-plugins {folder} | raygate explain");
        let platform = if self.choices.platform == Platform::Kubeflow {
            String::new()
        } else {
            format!(" --platform {}", self.choices.platform)
        };
        Ok(Output::new(format!("{written}{next}:\n\n{commands}{platform}\n"), &report, true))
    }
}

/// Returns the ambient mode if a Namespace rules out the default mode, and otherwise `None`.
fn mode_of(resources: &[Resource]) -> Option<MeshMode> {
    let objects = Objects::new(resources.to_vec());
    let mut modes = objects.of_kind("", "Namespace").map(|it| NamespaceMode::of(&objects, Some(it.name())));
    modes.any(|mode| mode.ambient_alone().is_some()).then_some(MeshMode::Ambient)
}

/// Returns the controller of the first Ingress whose class raygate knows.
fn controller_of(resources: &[Resource]) -> Option<ControllerName> {
    resources.iter().filter(|resource| resource.is("networking.k8s.io", "Ingress")).find_map(|ingress| {
        let class = ingress.value["spec"]["ingressClassName"].as_str();
        ControllerName::of_class(class.or(ingress.annotation(crate::config::CLASS_ANNOTATION))?)
    })
}

fn new_kustomization(folder: &Path, resources: &[Resource], namespace: Option<&str>) -> Result<String> {
    let mut listed = Vec::new();
    for file in resources.iter().filter_map(|resource| resource.item.file()) {
        let path = Path::new(file).strip_prefix(folder)?;
        if let Some(inner) = path.ancestors().skip(1).find_map(|parent| files::kustomization_in(&folder.join(parent))) {
            bail!("{} is a kustomization of its own. Run init in the overlay that you build", inner.display());
        }
        listed.push(path.to_string_lossy());
    }
    listed.dedup();
    let mut value = json!({"apiVersion": "kustomize.config.k8s.io/v1beta1", "kind": "Kustomization"});
    if let Some(namespace) = namespace {
        value["namespace"] = namespace.into();
    }
    value["resources"] = json!(listed);
    value["transformers"] = json!([FILE]);
    Ok(write::document(&value.into()))
}

/// Creates all of `files` or none of them, and returns the message for the user.
fn create(files: &[(PathBuf, String)]) -> Result<String> {
    if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        bail!("{} is there already, and init overwrites nothing. Move it away", taken.display());
    }
    let mut written = Vec::new();
    for (path, text) in files {
        let created = File::create_new(path).inspect(|_| written.push(path));
        if let Err(error) = created.and_then(|mut file| file.write_all(text.as_bytes())) {
            // Half of a RayAccess could admit more than the whole.
            for path in written {
                let _ = std::fs::remove_file(path);
            }
            return Err(error).with_context(|| format!("cannot write {}", path.display()));
        }
    }
    Ok(written
        .iter()
        .map(|path| format!("Wrote {}\n", printable(&path.to_string_lossy())))
        .collect::<Vec<_>>()
        .concat())
}
