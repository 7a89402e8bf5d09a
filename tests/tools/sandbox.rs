//! A scratch copy of `examples` and `kustomization`, with the plugin installed beside them.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::support::*;

/// `docker` or `podman`, as for `build-image`.
pub fn engine() -> String {
    std::env::var("CONTAINER_ENGINE").unwrap_or("docker".into())
}

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        run(
            Command::new("cp").arg("-r").args([repository("examples"), repository("kustomization"), sandbox.path("")]),
            "",
        )
        .ok();
        sandbox.run("raygate install").ok();
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        write(self.0.path(), name, text);
    }

    /// Runs a command line, split at spaces, with the binary under test and then the folder `bin` first on the PATH.
    pub fn run(&self, line: &str) -> Out {
        self.run_with(Path::new(BINARY).parent().unwrap(), line)
    }

    pub fn run_with(&self, binaries: &Path, line: &str) -> Out {
        let words: Vec<_> = line.split(' ').collect();
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(self.0.path()).env_remove("RAYGATE_NAMESPACE");
        command.env(
            "PATH",
            format!("{}:{}:{}", binaries.display(), self.path("bin").display(), std::env::var("PATH").unwrap()),
        );
        command
            .env("KUSTOMIZE_PLUGIN_HOME", self.path("plugins"))
            .env("KPT_FN_RUNTIME", engine())
            .env("KRM_FN_RUNTIME", engine());
        for variable in ["HELM_DATA_HOME", "HELM_CACHE_HOME", "HELM_CONFIG_HOME", "PRE_COMMIT_HOME"] {
            command.env(variable, self.path(".state"));
        }
        run(command.env("KUBECONFIG", "/dev/null"), "")
    }

    pub fn build(&self, folder: &str) -> Out {
        self.run(&format!("kustomize build --enable-alpha-plugins {folder}"))
    }

    /// The name and text of each file in a folder.
    pub fn files(&self, folder: &str) -> Vec<(String, String)> {
        let files = files_in(&self.path(folder)).into_iter().filter(|path| path.is_file());
        files.map(|path| (path.file_name().unwrap().to_str().unwrap().into(), read(&path))).collect()
    }
}
