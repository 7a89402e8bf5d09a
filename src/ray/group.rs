//! The head, or one group of workers, and how Ray is started in it.

use super::spec::GroupSpec;
use super::{Pod, Port};
use crate::krm::{Field, Labels, Subject};
use crate::report::{Code, Report};

/// This flag of `ray start` sets the address by which other nodes call a node.
pub const ADDRESS: &str = "node-ip-address";
/// With this annotation set to `true`, KubeRay runs the container's own command in place of its `ray start`.
pub const OVERWRITE: &str = "ray.io/overwrite-container-cmd";
/// KubeRay puts the `ray start` command that it generates in this environment variable.
pub const GENERATED_COMMAND: &str = "KUBERAY_GEN_RAY_START_CMD";

/// Who writes the `ray start` command.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start {
    /// KubeRay writes the command and runs it under `bash -c`, so shell expressions in `rayStartParams` expand.
    Generated,
    /// The user's command runs KubeRay's command from a variable, so `rayStartParams` arrive unexpanded.
    Wrapped,
    /// The user writes the command, and `rayStartParams` do not reach it.
    Own,
}

#[derive(Clone, Debug)]
pub struct Group {
    pub field: Field,
    pub name: String,
    pub is_head: bool,
    pub pod: Pod,
    pub params: Labels,
    pub start: Start,
    /// The ports whose numbers come from the manifest or a default. The ports of worker processes are not included.
    pub ports: Vec<Port>,
    /// The number of whole CPUs that each pod has for Ray, or 0 if the manifest does not say.
    pub cpus: u16,

    /// The words that follow `ray start` in the user's own command.
    flags: Vec<String>,
}

impl Group {
    /// Takes the template and the parameters out of `spec`.
    pub(super) fn new(
        spec: &mut GroupSpec,
        field: Field,
        is_head: bool,
        workload_annotations: &Labels,
        subject: &Subject,
        report: &mut Report,
    ) -> Option<Self> {
        let pod = Pod::new(std::mem::take(&mut spec.template), field.key("template"), subject, report)?;
        Some(Self::of_pod(pod, spec, field, is_head, workload_annotations).with_ports(subject, report))
    }

    /// Makes a group whose `ports` are still empty. `with_ports` fills them in.
    pub(super) fn of_pod(
        mut pod: Pod,
        spec: &mut GroupSpec,
        field: Field,
        is_head: bool,
        workload_annotations: &Labels,
    ) -> Self {
        pod.labels.extend(spec.labels.clone());

        let command = [&pod.main.command[..], &pod.main.args[..]].concat().join(" ").replace("\\\n", " ");
        let overwritten = [workload_annotations, &pod.annotations]
            .iter()
            .any(|annotations| annotations.get(OVERWRITE).is_some_and(|value| value.eq_ignore_ascii_case("true")));
        // One script may start either a head or a worker.
        let own = command.split("ray start").skip(1).max_by_key(|rest| rest.contains("--head") == is_head);
        let (start, flags) = match (command.split_once(GENERATED_COMMAND), own) {
            (_, None) if !overwritten => (Start::Generated, ""),
            (Some((_, rest)), _) => (Start::Wrapped, rest),
            (None, own) => (Start::Own, own.unwrap_or_default()),
        };
        // A separator inside `$(…)` does not end the command.
        let mut depth = 0;
        let ends = |letter| {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            depth <= 0 && [';', '&', '|', '\n'].contains(&letter)
        };
        let flags = flags.split(ends).next().unwrap_or_default();
        let flags = flags.split([' ', '\t', '=', '"', '\'']).filter(|word| !word.is_empty()).map(Into::into).collect();

        let resources = &pod.main.resources;
        let cpus = [spec.resources.get("CPU"), spec.ray_start_params.get("num-cpus")]
            .into_iter()
            .chain([resources.limits.get("cpu"), resources.requests.get("cpu")])
            .find_map(|quantity| whole_cpus(quantity?));

        let params = std::mem::take(&mut spec.ray_start_params);
        let name = if is_head { "headgroup".into() } else { spec.group_name.to_string() };
        let cpus = cpus.unwrap_or(0);
        Self { field, name, is_head, pod, params, start, ports: Vec::new(), cpus, flags }
    }

    pub fn param_field(&self, flag: &str) -> Field {
        self.field.key("rayStartParams").key(flag)
    }

    /// Returns the value that the user gives to `ray start --flag`, and the field that holds it.
    pub fn setting(&self, flag: &str) -> Option<(&str, Field)> {
        match self.command_value(flag).and_then(|value| self.expanded(value)) {
            Some(value) => Some((value, self.pod.main_field())),
            None => self
                .params
                .get(flag)
                .map(|value| (self.expanded(value).unwrap_or(value).trim(), self.param_field(flag))),
        }
    }

    /// The word after `--flag` in the user's own command.
    fn command_value(&self, flag: &str) -> Option<&str> {
        self.flags.windows(2).rfind(|pair| pair[0].strip_prefix("--") == Some(flag)).map(|pair| pair[1].as_str())
    }

    /// The word after `--flag` in the user's own command, if the manifest does not show what it expands to.
    pub(super) fn unknown_setting(&self, flag: &str) -> Option<&str> {
        self.command_value(flag).filter(|value| self.expanded(value).is_none())
    }

    /// Returns `word` or, for `$NAME`, `${NAME}` or `$(NAME)`, the variable's value in `env`, if the manifest shows it.
    fn expanded<'w>(&'w self, word: &'w str) -> Option<&'w str> {
        let value = match word.strip_prefix('$') {
            Some(name) => {
                let variable = self.pod.env(name.trim_matches(['{', '}', '(', ')']))?;
                variable.value_from.is_none().then_some(&*variable.value)?
            }
            None => word,
        };
        (!value.contains(['$', '`'])).then_some(value)
    }

    /// Whether the user's own command passes `--flag`.
    pub fn command_has(&self, flag: &str) -> bool {
        self.flags.iter().any(|word| word.strip_prefix("--") == Some(flag))
    }

    /// Whether the user's own command spells out `ray start` without `--flag`, so that no parameter sets it.
    pub(super) fn command_lacks(&self, flag: &str) -> bool {
        self.start == Start::Own && !self.flags.is_empty() && !self.command_has(flag)
    }

    /// Returns the namespace that the group's `node-ip-address` spells out.
    pub fn address_namespace(&self) -> Option<&str> {
        let labels: Vec<_> = self.params.get(ADDRESS)?.split('.').collect();
        let namespace = labels.windows(2).rfind(|pair| ["svc", "pod"].contains(&pair[1]))?[0];
        // The namespace is usually a variable. Testing for `$` first saves building an error.
        crate::config::names::namespace(Some(namespace).filter(|name| !name.contains('$'))?).ok()
    }

    pub fn report_literal_namespace(&self, subject: &Subject, report: &mut Report) {
        if let Some(namespace) = self.address_namespace() {
            let message = format!(
                "this address names the namespace {namespace}, so the cluster cannot start in any other. Remove the \
                 parameter, and the node goes by its pod's address"
            );
            report.add(Code::LiteralNamespace, &subject.field(&self.param_field(ADDRESS)), message);
        }
    }
}

/// Parses a CPU quantity such as `4`, `1.5` or `500m`, and rounds it down.
fn whole_cpus(quantity: &str) -> Option<u16> {
    let cpus: u64 = match quantity.strip_suffix('m') {
        Some(millis) => millis.parse::<u64>().ok()? / 1000,
        None => quantity.split('.').next()?.parse().ok()?,
    };
    Some(u16::try_from(cpus).unwrap_or(u16::MAX))
}
