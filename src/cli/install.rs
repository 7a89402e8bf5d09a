//! `raygate install`: the link by which kustomize finds raygate.

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_file as symlink;

/// Returns what to tell the user.
pub fn run(root: Option<PathBuf>) -> Result<String> {
    let folder = root.map_or_else(plugin_root, Ok)?.join("raygate.fn/v1alpha1/rayaccess");
    let link = folder.join(crate::config::KIND);
    let program = env::current_exe().context("cannot find raygate's own file")?;
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    if let Ok(existing) = link.symlink_metadata() {
        ensure!(existing.is_symlink(), "{} is there and is no link. Remove it, then install again", link.display());
        fs::remove_file(&link).with_context(|| format!("cannot replace {}", link.display()))?;
    }
    symlink(&program, &link).with_context(|| format!("cannot create {}", link.display()))?;
    Ok(format!("Linked {} to {}\n", link.display(), program.display()))
}

/// The first place in which kustomize looks.
fn plugin_root() -> Result<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let config_home = variable("XDG_CONFIG_HOME").or_else(|| Some(env::home_dir()?.join(".config")));
    let root = variable("KUSTOMIZE_PLUGIN_HOME").or_else(|| Some(config_home?.join("kustomize/plugin")));
    root.context("there is no home folder. Pass --dir, and set KUSTOMIZE_PLUGIN_HOME to the same")
}
