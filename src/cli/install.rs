//! Runs `raygate install`, which makes the symbolic links by which kustomize finds raygate.

#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_file as symlink;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

/// kustomize runs a plugin under the name of its configuration's kind.
pub const PLUGINS: [&str; 2] = [crate::config::KIND, crate::config::CHECK_KIND];

/// Links raygate under each plugin name, and returns the message for the user.
pub fn run(root: Option<PathBuf>) -> Result<String> {
    let root = root.map_or_else(plugin_root, Ok)?;
    let program = env::current_exe().context("cannot find raygate's own file")?;
    PLUGINS.iter().map(|kind| link(&root, kind, &program)).collect()
}

fn link(root: &Path, kind: &str, program: &Path) -> Result<String> {
    let folder = root.join("raygate.fn/v1alpha1").join(kind.to_lowercase());
    let link = folder.join(kind);
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    if let Ok(existing) = link.symlink_metadata() {
        ensure!(existing.is_symlink(), "{} is there and is no link. Remove it, then install again", link.display());
        fs::remove_file(&link).with_context(|| format!("cannot replace {}", link.display()))?;
    }
    symlink(program, &link).with_context(|| format!("cannot create {}", link.display()))?;
    Ok(format!("Linked {} to {}\n", link.display(), program.display()))
}

/// Returns the first folder in which kustomize looks for plugins.
fn plugin_root() -> Result<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let config_home = variable("XDG_CONFIG_HOME").or_else(|| Some(env::home_dir()?.join(".config")));
    let root = variable("KUSTOMIZE_PLUGIN_HOME").or_else(|| Some(config_home?.join("kustomize/plugin")));
    root.context("there is no home folder. Pass --dir, and set KUSTOMIZE_PLUGIN_HOME to the same")
}
