//! Writes the plan's edits as admission policies, for the clusters of `runtimeClusters`, which are created later.
//!
//! KubeRay makes a RayCluster for each of its other kinds, and a Job for each submitter. So policies on RayClusters and
//! Jobs cover every workload.

mod patch;
mod validation;

use patch::Patch;
use serde_json::{Value, json};
pub use validation::{equals, harmless};

use super::Object;
use crate::config::{Config, Version};
use crate::json::compact;
use crate::krm::annotations::{self, ADMITTED_AS, MANAGED_BY, SKIP};
use crate::krm::{Field, Step};
use crate::model::{Edit, Meta};
use crate::ray::{
    AUTH_MODE, AUTH_PREFIX, BOUNDED_LABEL, GENERATED_COMMAND, KUBERAY_CONTROLLER, OVERWRITE, PEER_LABEL, PORT_RANGE,
    RESERVED_PORTS, RUNTIME_LABEL, TOKEN_FOLDER, WORKER_BOUNDS, Workload, runtime_manifest,
};

const GROUP: &str = "admissionregistration.k8s.io";

/// Returns the admission policies that make and check `edits`, and their bindings. `checks` are the fields of a group
/// that could leave its pods unguarded, each with the CEL that holds for a safe `value`.
pub fn objects(config: &Config, workload: &Workload, edits: &[Edit], checks: Vec<(Field, String)>) -> Vec<Object> {
    let namespace = workload.namespace.as_deref().unwrap_or_default();
    let only_here = json!({"matchLabels": {"kubernetes.io/metadata.name": namespace}});
    let mutating = if config.kubernetes.is_some_and(|version| version < Version(1, 36, 0)) { "v1beta1" } else { "v1" };
    let mut objects = Vec::new();
    let mut add = |kind: &str, role: &str, mut spec: Value| {
        // Admission policies are cluster-scoped, so their names include the namespace.
        let meta = Meta { name: format!("raygate.{namespace}.{role}"), namespace: None, workload: None };
        let validates = kind.starts_with("Validating");
        let version = format!("{GROUP}/{}", if validates { "v1" } else { mutating });
        spec["failurePolicy"] = "Fail".into();
        spec["matchConstraints"]["namespaceSelector"] = only_here.clone();
        let binding = compact(json!({
            "policyName": meta.name,
            "validationActions": validates.then_some(["Deny"]),
            "matchResources": {"namespaceSelector": only_here},
        }));
        objects.push(Object::new(&version, kind, &meta, spec));
        objects.push(Object::new(&version, &format!("{kind}Binding"), &meta, binding));
    };

    let (head, workers) = (below(edits, &Field::new("spec.headGroupSpec"), ""), worker_edits(edits));
    let patch = |edit: &Edit| {
        let patch = match condition(edit, &head) {
            Some(condition) => Patch::new(edit.clone()).only_if(&condition),
            None => Patch::new(edit.clone()),
        };
        if workers.contains(edit) { patch } else { patch.only_if("i == 0") }
    };
    let mut patches: Vec<_> = head.iter().map(patch).collect();
    if head
        .iter()
        .any(|edit| matches!(edit, Edit::Set(field, _) if *field == Field::new("rayStartParams").key(WORKER_BOUNDS[0])))
    {
        let label = Edit::Set(Field::new("template.metadata.labels").key(BOUNDED_LABEL.0), BOUNDED_LABEL.1.into());
        patches.push(Patch::new(label).only_if("variables.bounded"));
    }
    let autoscaler = below(edits, &Field::new("spec.autoscalerOptions"), "autoscalerOptions").into_iter();
    let autoscaler: Vec<_> = autoscaler.map(Patch::new).collect();
    let mut mutating =
        mutation(match_clusters(config), &[(&patches, "parts", "paths"), (&autoscaler, "scaled", "scaledPaths")]);
    mutating["variables"] = named_expressions(parts_of_cluster().into_iter().chain(facts_of_cluster()));
    add("MutatingAdmissionPolicy", "clusters", mutating);

    let mut guard = match_clusters(config);
    // If the API server has refused the mutating policy, the validating one must not refuse every unedited cluster.
    let mutated = json!({"name": "mutated", "expression": format!("\"{RUNTIME_LABEL}\" in {}", head_labels("object"))});
    guard["matchConditions"].as_array_mut().into_iter().for_each(|conditions| conditions.push(mutated.clone()));
    guard["variables"] = named_expressions(parts_of_cluster().into_iter().take(1));
    guard["validations"] = validation::all(workload, &head, checks);
    add("ValidatingAdmissionPolicy", "clusters", guard);

    let submitter = below(edits, &Field::new("spec.submitterPodTemplate"), "template");
    let patches: Vec<_> = submitter.into_iter().map(Patch::new).collect();
    if !patches.is_empty() {
        add("MutatingAdmissionPolicy", "submitters", mutation(match_submitter_jobs(), &[(&patches, "parts", "paths")]));
    }
    annotations::set(&mut objects[0].value, ADMITTED_AS, admitted_manifest(namespace, edits).to_string());
    objects
}

/// Returns CEL for the condition that `render` checks in a group before it makes `edit`, which is one of `edits`.
fn condition(edit: &Edit, edits: &[Edit]) -> Option<String> {
    let of_pod = |field: &str| patch::select(&Field::new("template.spec").join(field).0);
    match edit {
        // Pods under another account are admitted by a policy, which must be able to shut them out again.
        Edit::Set(field, _) if *field == Field::new("template.metadata.labels").key(PEER_LABEL.0) => {
            let own = edits.iter().find_map(|edit| match edit {
                Edit::Set(field, name) if *field == Field::new("template.spec.serviceAccountName") => Some(name),
                _ => None,
            })?;
            let [new, old] = ["serviceAccountName", "serviceAccount"].map(of_pod);
            Some(format!("[{new}.orValue(\"\"), {old}.orValue(\"\")].all(name, name in [\"\", {own}])"))
        }
        Edit::Append(_, sysctl) if sysctl["name"] == PORT_RANGE => Some(format!(
            "!{}.orValue([]).exists(it, it.name == \"{RESERVED_PORTS}\")",
            of_pod("securityContext.sysctls")
        )),
        _ => None,
    }
}

/// Returns a minimal RayCluster with `edits` applied. The audit reads this manifest instead of the CEL.
fn admitted_manifest(namespace: &str, edits: &[Edit]) -> Value {
    let mut manifest = Value::from(&runtime_manifest(namespace));
    for edit in edits {
        let (Edit::Set(field, value) | Edit::Append(field, value)) = edit;
        let slot = field.0.iter().fold(&mut manifest, |parent, step| match step {
            Step::Key(key) => &mut parent[key.as_str()],
            Step::Index(index) => &mut parent[index],
        });
        *slot = match edit {
            Edit::Set(..) => value.into(),
            Edit::Append(..) => slot.as_array().into_iter().flatten().cloned().chain([value.into()]).collect(),
        };
    }
    manifest
}

fn worker_edits(edits: &[Edit]) -> Vec<Edit> {
    below(edits, &Field::new("spec.workerGroupSpecs").index(0), "")
}

/// Returns the edits below `parent`, with `parent` replaced by `replacement` in their fields.
fn below(edits: &[Edit], parent: &Field, replacement: &str) -> Vec<Edit> {
    let moved = |field: &Field| -> Option<Field> {
        let rest: &[Step] = field.0.strip_prefix(&parent.0[..])?;
        Some(Field([&Field::new(replacement).0[..], rest].concat()))
    };
    let edit = |edit: &Edit| match edit {
        Edit::Set(field, value) => Some(Edit::Set(moved(field)?, value.clone())),
        Edit::Append(field, value) => Some(Edit::Append(moved(field)?, value.clone())),
    };
    edits.iter().filter_map(edit).collect()
}

/// Adds the mutation to `spec`. Each list of patches comes with the CEL variables that hold its parts and their paths.
fn mutation(mut spec: Value, lists: &[(&[Patch], &str, &str)]) -> Value {
    let lines: Vec<_> = lists.iter().flat_map(|(patches, parts, paths)| patch::lines(patches, parts, paths)).collect();
    spec["reinvocationPolicy"] = "IfNeeded".into();
    spec["mutations"] = json!([{"patchType": "JSONPatch", "jsonPatch": {"expression": lines.join(" +\n") + "\n"}}]);
    spec
}

fn head_labels(object: &str) -> String {
    format!("{object}.spec.headGroupSpec.template.?metadata.?labels.orValue({{}})")
}

/// Returns the part of a policy's spec that matches the RayClusters which no RayAccess has rendered.
fn match_clusters(config: &Config) -> Value {
    let annotations = "object.metadata.?annotations.orValue({})";
    let rendered = format!(
        "\"{MANAGED_BY}\" in {annotations} || {}.exists(key, key.startsWith(\"raygate.fn/ray\"))",
        head_labels("object")
    );
    let mut conditions = vec![
        ("not-rendered", format!("!({rendered})")),
        // An update that drops the edits gets them again. An older cluster would end up with pods of both kinds.
        (
            "new-or-ours",
            format!("request.operation == \"CREATE\" || \"{RUNTIME_LABEL}\" in {}", head_labels("oldObject")),
        ),
    ];
    if config.obeys_workloads() {
        conditions.push(("not-skipped", format!("{annotations}[?\"{SKIP}\"].orValue(\"\") != \"true\"")));
    }
    let rule = json!({
        "apiGroups": ["ray.io"],
        "apiVersions": ["*"],
        "operations": ["CREATE", "UPDATE"],
        "resources": ["rayclusters"],
    });
    json!({
        "matchConstraints": {"objectSelector": config.spec.selector.to_value(), "resourceRules": [rule]},
        "matchConditions": named_expressions(conditions),
    })
}

/// Returns the CEL variables for what is patched: a cluster's groups, the head first, and its spec if it autoscales.
fn parts_of_cluster() -> [(&'static str, String); 4] {
    let path = "i == 0 ? \"/spec/headGroupSpec\" : \"/spec/workerGroupSpecs/\" + string(i - 1)";
    [
        ("parts", "[dyn(object.spec.headGroupSpec)] + dyn(object.spec.?workerGroupSpecs.orValue([]))".into()),
        ("paths", format!("variables.parts.transformList(i, part, {path})")),
        ("scaled", "[dyn(object.spec)].filter(spec, spec.?enableInTreeAutoscaling.orValue(false))".into()),
        ("scaledPaths", "[\"/spec\"]".into()),
    ]
}

/// Returns CEL variables for what `render` reads from a manifest: whether its workers take ports from Ray's own range,
/// and whether its token is to be off.
fn facts_of_cluster() -> [(&'static str, String); 3] {
    let overwrites = |holder: &str| {
        format!("{holder}.?metadata.?annotations[?\"{OVERWRITE}\"].orValue(\"\").lowerAscii() == \"true\"")
    };
    let command = "(dyn(it.?command.orValue([])) + dyn(it.?args.orValue([]))).map(word, string(word)).join(\" \")";
    let own_start = format!(
        "!variables.commands[i].contains(\"{GENERATED_COMMAND}\") && (variables.commands[i].contains(\"ray start\") || {} || {})",
        overwrites("object"),
        overwrites("part.template"),
    );
    let lower = format!("part.?rayStartParams[?\"{}\"].orValue(\"\")", WORKER_BOUNDS[0]);
    let said_off = format!(
        "variables.parts[0].template.spec.containers[0].?env.orValue([]).exists(entry, entry.name == \"{AUTH_MODE}\" && \
         entry.?value.orValue(\"\").lowerAscii() == \"disabled\") || dyn(object.spec).?authOptions.?mode.orValue(\"\") == \"disabled\""
    );
    let no_sign = format!(
        "dyn(object.spec).?authOptions.?mode.orValue(\"\") != \"token\" && \
         dyn(object.spec).?managedBy.orValue(\"{KUBERAY_CONTROLLER}\") == \"{KUBERAY_CONTROLLER}\" && \
         !variables.commands.exists(it, it.contains(\"{AUTH_PREFIX}\") || it.contains(\"auth_token\")) && \
         (variables.parts.map(part, part.template.spec.containers[0]) + [dyn(object.spec).?autoscalerOptions.orValue({{}})])\
         .all(it, {})",
        shows_no_token()
    );
    [
        ("commands", format!("variables.parts.map(part, part.template.spec.containers[0]).map(it, {command})")),
        (
            "bounded",
            format!(
                "variables.parts.exists(i, part, {} && {lower} != \"0\" || {own_start})",
                patch::has_worker_bounds()
            ),
        ),
        ("tokenOff", format!("{said_off} || {no_sign}")),
    ]
}

/// Returns CEL that holds if the container in the variable `it` shows no sign of a token.
fn shows_no_token() -> String {
    format!(
        "it.?envFrom.orValue([]).size() == 0 && \
         !it.?env.orValue([]).exists(entry, entry.name.startsWith(\"{AUTH_PREFIX}\") && entry.?value.orValue(\"\").lowerAscii() != \"disabled\") && \
         !it.?volumeMounts.orValue([]).exists(mount, mount.mountPath.contains(\"{TOKEN_FOLDER}\"))"
    )
}

fn match_submitter_jobs() -> Value {
    let rule = json!({"apiGroups": ["batch"], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["jobs"]});
    let selector = json!({"matchLabels": {"ray.io/originated-from-crd": "RayJob"}});
    json!({
        "matchConstraints": {"objectSelector": selector, "resourceRules": [rule]},
        "variables": named_expressions([
            ("parts", "[dyn(object.spec)]".into()),
            ("paths", "[\"/spec\"]".into()),
            ("tokenOff", format!("[dyn(object.spec.template.spec.containers[0])].all(it, {})", shows_no_token())),
        ]),
    })
}

fn named_expressions(expressions: impl IntoIterator<Item = (&'static str, String)>) -> Value {
    expressions.into_iter().map(|(name, expression)| json!({"name": name, "expression": expression})).collect()
}
