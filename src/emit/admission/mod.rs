//! `runtimeClusters`: the plan's edits as admission policies, for clusters that are created later.
//!
//! KubeRay makes a RayCluster for each of its other kinds, and a Job for each submitter. So these two cover them all.

mod patch;

use serde_json::{Value, json};

use super::{Object, compact};
use crate::config::{Config, Version};
use crate::krm::annotations::{self, ADMITTED_AS, MANAGED_BY, SKIP};
use crate::krm::{Field, Step};
use crate::plan::{AMBIENT_LABELS, Edit, Input, Meta, Plan};
use crate::ray::{INJECT, RUNTIME_LABEL, Workload, runtime_manifest};
use patch::{Patch, select};

const GROUP: &str = "admissionregistration.k8s.io";
const INCLUDED_PORTS: &str = "traffic.sidecar.istio.io/includeInboundPorts";

pub fn objects(input: &Input, plan: &Plan) -> Vec<Object> {
    let runtime = input.workloads.iter().zip(&plan.edits).filter(|(workload, _)| workload.is_runtime());
    runtime.flat_map(|(workload, edits)| for_namespace(input.config, workload, edits)).collect()
}

fn for_namespace(config: &Config, workload: &Workload, edits: &[Edit]) -> Vec<Object> {
    let namespace = workload.namespace.as_deref().unwrap_or_default();
    let only_here = json!({"matchLabels": {"kubernetes.io/metadata.name": namespace}});
    let mutating = if config.kubernetes.is_some_and(|version| version >= Version(1, 36, 0)) { "v1" } else { "v1beta1" };
    let mut objects = Vec::new();
    let mut add = |kind: &str, role: &str, mut spec: Value| {
        // They belong to no namespace, so their names hold it.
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

    let (head, workers) = (below(edits, &Field::new("spec.headGroupSpec"), ""), workers(edits));
    let patch = |edit: &Edit| Patch { first_part_only: !workers.contains(edit), edit: edit.clone() };
    add("MutatingAdmissionPolicy", "clusters", mutation(clusters(config), &head.iter().map(patch).collect::<Vec<_>>()));

    let mut guard = clusters(config);
    guard["validations"] = validations(config, workload, &head);
    add("ValidatingAdmissionPolicy", "clusters", guard);

    let submitter = below(edits, &Field::new("spec.submitterPodTemplate"), "template");
    let patches: Vec<_> = submitter.into_iter().map(|edit| Patch { edit, first_part_only: false }).collect();
    if !patches.is_empty() {
        add("MutatingAdmissionPolicy", "submitters", mutation(submitters(), &patches));
    }
    annotations::set(&mut objects[0].value, ADMITTED_AS, admitted(namespace, edits).to_string());
    objects
}

/// The plain cluster with its edits. The audit reads this in place of the CEL.
fn admitted(namespace: &str, edits: &[Edit]) -> Value {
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

fn workers(edits: &[Edit]) -> Vec<Edit> {
    below(edits, &Field::new("spec.workerGroupSpecs").index(0), "")
}

/// The edits below `parent`, with `replacement` in its place.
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

fn mutation(mut spec: Value, patches: &[Patch]) -> Value {
    spec["reinvocationPolicy"] = "IfNeeded".into();
    spec["mutations"] = json!([{"patchType": "JSONPatch", "jsonPatch": {"expression": patch::expression(patches)}}]);
    spec
}

/// Matches the RayClusters that no RayAccess has rendered. Its parts are their groups, the head first.
fn clusters(config: &Config) -> Value {
    let labels = |object: &str| format!("{object}.spec.headGroupSpec.template.?metadata.?labels.orValue({{}})");
    let annotations = "object.metadata.?annotations.orValue({})";
    let rendered = format!(
        "\"{MANAGED_BY}\" in {annotations} || {}.exists(key, key.startsWith(\"raygate.fn/ray\"))",
        labels("object")
    );
    let mut conditions = vec![
        ("not-rendered", format!("!({rendered})")),
        // An update that drops the edits gets them again. An older cluster would end up with pods of both kinds.
        ("new-or-ours", format!("request.operation == \"CREATE\" || \"{RUNTIME_LABEL}\" in {}", labels("oldObject"))),
    ];
    if config.obeys_workloads() {
        conditions.push(("not-skipped", format!("{annotations}[?\"{SKIP}\"].orValue(\"\") != \"true\"")));
    }
    let selector = &config.spec.selector;
    let expressions = selector.match_expressions.iter().map(|it| {
        compact(json!({"key": it.key, "operator": it.operator.unwrap_or_default().to_string(), "values": it.values}))
    });
    let selector = compact(json!({
        "matchLabels": (!selector.match_labels.is_empty()).then_some(&selector.match_labels),
        "matchExpressions": expressions.collect::<Value>(),
    }));
    let rule = json!({
        "apiGroups": ["ray.io"],
        "apiVersions": ["*"],
        "operations": ["CREATE", "UPDATE"],
        "resources": ["rayclusters"],
    });
    let path = "i == 0 ? \"/spec/headGroupSpec\" : \"/spec/workerGroupSpecs/\" + string(i - 1)";
    json!({
        "matchConstraints": {"objectSelector": selector, "resourceRules": [rule]},
        "matchConditions": named(conditions),
        "variables": named([
            ("parts", "[dyn(object.spec.headGroupSpec)] + dyn(object.spec.?workerGroupSpecs.orValue([]))".into()),
            ("paths", format!("variables.parts.transformList(i, part, {path})")),
        ]),
    })
}

fn submitters() -> Value {
    let rule = json!({"apiGroups": ["batch"], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["jobs"]});
    let selector = json!({"matchLabels": {"ray.io/originated-from-crd": "RayJob"}});
    json!({
        "matchConstraints": {"objectSelector": selector, "resourceRules": [rule]},
        "variables": named([("parts", "[dyn(object.spec)]".into()), ("paths", "[\"/spec\"]".into())]),
    })
}

fn named(expressions: impl IntoIterator<Item = (&'static str, String)>) -> Value {
    expressions.into_iter().map(|(name, expression)| json!({"name": name, "expression": expression})).collect()
}

/// A user's value is never overwritten, so one that would leave the pods unguarded is refused.
fn validations(config: &Config, workload: &Workload, edits: &[Edit]) -> Value {
    let (labels, annotations) = (Field::new("template.metadata.labels"), Field::new("template.metadata.annotations"));
    let mut wanted = vec![(labels.key(RUNTIME_LABEL), json!(workload.name), json!(""))];
    let mut default = |field: Field, value: Value| {
        let planned = edits.iter().find_map(|edit| match edit {
            Edit::Set(its, value) if *its == field => Some(Value::from(value)),
            _ => None,
        });
        wanted.push((field, planned.unwrap_or_else(|| value.clone()), value));
    };
    default(Field::new("template.spec.hostNetwork"), json!(false));
    if config.is_ambient() {
        for (key, value) in AMBIENT_LABELS {
            default(labels.key(key), json!(value));
        }
        default(annotations.key("ambient.istio.io/bypass-inbound-capture"), json!("false"));
        default(annotations.key("istio.io/reroute-virtual-interfaces"), json!(""));
    } else if config.spec.platform != crate::config::Platform::None {
        default(labels.key(INJECT), json!("true"));
        default(annotations.key(INJECT), json!("true"));
        default(annotations.key(INCLUDED_PORTS), json!("*"));
        default(annotations.key("traffic.sidecar.istio.io/excludeInboundPorts"), json!(""));
        default(annotations.key("sidecar.istio.io/interceptionMode"), json!("REDIRECT"));
    }
    let validation = |(field, value, default): (Field, Value, Value)| {
        json!({
            "expression": format!("variables.parts.all(part, {}.orValue({default}) == {value})", select(&field.0)),
            "message": format!("raygate: {field} would leave Ray's ports unguarded. Remove it from each group"),
        })
    };
    wanted.into_iter().map(validation).collect()
}
