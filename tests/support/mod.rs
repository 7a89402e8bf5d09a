//! Runs the real binary, and reads its output with a YAML parser that is not raygate's.
#![allow(dead_code, reason = "each test crate uses a part")]

pub mod audit;
pub mod generator;
pub mod istio;
pub mod kuberay;
pub mod logins;
pub mod manual;
pub mod network;
pub mod styles;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Deserialize;
use serde_json::{Value, json};

pub const BINARY: &str = env!("CARGO_BIN_EXE_raygate");
pub const CLUSTER: &str = include_str!("../../examples/base/raycluster.yaml");
pub const SERVICE: &str = include_str!("../../examples/rayservice/rayservice.yaml");
pub const TOOLS: &str = include_str!("../../examples/many-hosts/tools.yaml");
pub const JOB: &str = include_str!("../../examples/rayjob/rayjob.yaml");

/// For tests of routes without a mesh that name neither the controller nor the operator.
pub const UNGUARDED: &str = "platform: none, networkPolicy: {enabled: false}";

/// The notes on callers in other namespaces, the dashboard's address, the default NetworkPolicy and nginx's settings.
const REMINDERS: [&str; 5] = ["RG100", "RG101", "RG156", "RG159", "RG160"];

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Third-party CRDs and samples, which `docs/contributing/development.md` lists.
pub fn test_data(path: &str) -> PathBuf {
    let root =
        std::env::var_os("RAYGATE_TEST_DATA").expect("set RAYGATE_TEST_DATA: see docs/contributing/development.md");
    Path::new(&root).join(path)
}

pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

pub fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.as_ref().display()))
}

pub fn write(folder: &Path, name: &str, text: &str) -> PathBuf {
    let path = folder.join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, text).unwrap();
    path
}

pub fn yaml(text: &str) -> Value {
    documents(text).remove(0)
}

pub fn documents(text: &str) -> Vec<Value> {
    let values = serde_yaml::Deserializer::from_str(text).map(|document| {
        let value = serde_yaml::Value::deserialize(document).unwrap_or_else(|error| panic!("{error}\n{text}"));
        merged(json!(value))
    });
    values.filter(|value| !value.is_null()).collect()
}

/// serde_yaml does not resolve a merge key that another brings in.
fn merged(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(merged).collect(),
        Value::Object(mut own) => {
            let base = own.shift_remove("<<").map(merged).and_then(|base| base.as_object().cloned());
            base.into_iter().flatten().chain(own.into_iter().map(|(key, value)| (key, merged(value)))).collect()
        }
        scalar => scalar,
    }
}

pub fn stream(values: &[Value]) -> String {
    values.iter().map(|value| serde_yaml::to_string(value).unwrap()).collect::<Vec<_>>().join("---\n")
}

pub fn each(list: &Value) -> impl Iterator<Item = &Value> + Clone {
    list.as_array().into_iter().flatten()
}

/// The manifest with each `(pointer, YAML)` set. Missing mappings on the way are made.
pub fn with(manifest: &str, changes: &[(&str, &str)]) -> String {
    let mut value = yaml(manifest);
    for (pointer, text) in changes {
        let slot = pointer.split('/').skip(1).fold(&mut value, |value, step| match step.parse::<usize>() {
            Ok(index) => &mut value[index],
            Err(_) => &mut value[step.replace("~1", "/")],
        });
        *slot = yaml(text);
    }
    stream(&[value])
}

pub fn named(manifest: &str, name: &str) -> String {
    with(manifest, &[("/metadata/name", name)])
}

pub fn joined(manifests: &[&str]) -> String {
    manifests.join("---\n")
}

/// A RayAccess whose `spec` holds these entries, written in flow style.
pub fn access(name: &str, spec: &str) -> String {
    format!("{{apiVersion: raygate.fn/v1alpha1, kind: RayAccess, metadata: {{name: {name}}}, spec: {{{spec}}}}}\n")
}

pub fn raygate() -> Command {
    let mut command = Command::new(BINARY);
    command.env_remove("RAYGATE_NAMESPACE");
    command
}

pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Out {
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = child.unwrap_or_else(|error| panic!("this test needs {:?}: {error}", command.get_program()));
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    let feeder = std::thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    drop(feeder.join());
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Out { status: output.status.code().unwrap(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

pub fn render_with(input: &str, configs: &str) -> Out {
    let folder = tempfile::tempdir().unwrap();
    run(raygate().args(["render", "--config"]).arg(write(folder.path(), "access.yaml", configs)), input)
}

/// Renders with the namespace unknown, unless `spec` or the input gives one.
pub fn render(input: &str, spec: &str) -> Out {
    render_with(input, &access("ray-access", spec))
}

/// Renders for the namespace `a`.
pub fn render_a(input: &str, spec: &str) -> Out {
    render(input, &format!("namespace: a, {spec}"))
}

/// A ResourceList in block style, with each document of `input` as an item in its own words.
pub fn resource_list(input: &str, config: &str) -> String {
    let item = |text: &str| format!("- {}\n", text.trim_end().replace('\n', "\n  "));
    let items: String = input.split("---\n").filter(|text| !text.is_empty()).map(item).collect();
    let config = if config.is_empty() { String::new() } else { format!("functionConfig: {config}") };
    format!("apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n{items}{config}")
}

pub fn function(list: &str) -> Out {
    run(&mut raygate(), list)
}

#[derive(Debug)]
pub struct Out {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Out {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.status, 0, "{}", self.stderr);
        self
    }

    pub fn codes(&self) -> Vec<&str> {
        let code = regex::Regex::new("RG[0-9]{3}").unwrap();
        let mut codes: Vec<_> = code.find_iter(&self.stderr).map(|found| found.as_str()).collect();
        codes.sort_unstable();
        codes.dedup();
        codes
    }

    /// It succeeded, with exactly these results besides the reminders.
    #[track_caller]
    pub fn says(self, codes: &[&str]) -> Self {
        let said: Vec<_> = self.codes().into_iter().filter(|code| !REMINDERS.contains(code)).collect();
        assert_eq!((self.status, said), (0, codes.to_vec()), "{}", self.stderr);
        self
    }

    /// It succeeded, with exactly these reminders and nothing else.
    #[track_caller]
    pub fn reminds(self, codes: &[&str]) -> Self {
        assert_eq!((self.status, self.codes()), (0, codes.to_vec()), "{}", self.stderr);
        self
    }

    /// A question got no answer, for an error of this code whose line holds `words`.
    #[track_caller]
    pub fn cannot_answer(self, code: &str, words: &str) -> Self {
        assert_eq!((self.status, &*self.stdout), (2, ""), "{}", self.stderr);
        Self { status: 1, ..self }.fails(code, words)
    }

    /// It failed with an error of this code, whose line holds `words`.
    #[track_caller]
    pub fn fails(self, code: &str, words: &str) -> Self {
        let found = self.stderr.lines().any(|line| line.contains(&format!("error {code}")) && line.contains(words));
        assert!(
            self.status == 1 && found,
            "wanted {code} with {words:?}, got status {}:\n{}",
            self.status,
            self.stderr
        );
        self
    }

    /// The objects of a stream or of a ResourceList.
    pub fn objects(&self) -> Vec<Value> {
        let documents = documents(&self.stdout);
        match documents.first() {
            Some(list) if list["kind"] == "ResourceList" => each(&list["items"]).cloned().collect(),
            _ => documents,
        }
    }

    pub fn all(&self, kind: &str) -> Vec<Value> {
        self.objects().into_iter().filter(|object| object["kind"] == kind).collect()
    }

    #[track_caller]
    pub fn one(&self, kind: &str) -> Value {
        let mut all = self.all(kind);
        assert_eq!(all.len(), 1, "objects of kind {kind}");
        all.remove(0)
    }

    #[track_caller]
    pub fn get(&self, kind: &str, name: &str) -> Value {
        let found = self.all(kind).into_iter().find(|object| object["metadata"]["name"] == name);
        found.unwrap_or_else(|| panic!("no {kind} {name} in\n{}", self.stdout))
    }

    /// Every path of every Ingress, as `host path pathType service:port`.
    pub fn paths(&self) -> Vec<String> {
        let mut paths = Vec::new();
        for ingress in self.all("Ingress") {
            for rule in each(&ingress["spec"]["rules"]) {
                for path in each(&rule["http"]["paths"]) {
                    let service = &path["backend"]["service"];
                    let port = service["port"].get("number").unwrap_or(&service["port"]["name"]);
                    let host = rule["host"].as_str().unwrap_or("*");
                    paths.push(
                        format!("{host} {} {} {}:{port}", path["path"], path["pathType"], service["name"])
                            .replace('"', "")
                            .replace("\\\\", "\\"),
                    );
                }
            }
        }
        paths
    }
}

/// The examples that kustomize builds. `base` is only a part of others.
pub fn kustomize_examples() -> Vec<String> {
    let folders =
        files_in(&repository("examples")).into_iter().filter(|folder| folder.join("kustomization.yaml").exists());
    folders
        .map(|folder| folder.file_name().unwrap().to_str().unwrap().to_owned())
        .filter(|name| name != "base")
        .collect()
}

pub fn cron_job() -> String {
    let spec = json!({"schedule": "0 3 * * *", "jobTemplate": yaml(JOB)["spec"]});
    stream(&[json!({"apiVersion": "ray.io/v1", "kind": "RayCronJob", "metadata": {"name": "nightly"}, "spec": spec})])
}

/// KubeRay 1.8 has the job's spec one level down.
pub fn cron_job_of_1_8() -> String {
    with(&cron_job(), &[("/spec/jobTemplate", &json!({"spec": yaml(JOB)["spec"]}).to_string())])
}

pub fn expected_output(example: &str) -> PathBuf {
    repository(&format!("examples/{example}/.expected/output.yaml"))
}
