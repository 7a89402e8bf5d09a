//! Reads a RayAccess or a ConfigMap, checks it, and fills in its defaults.

use std::str::FromStr;

use serde_json::json;

use super::conform::conform;
use super::settings::{API_VERSION, CLASS_ANNOTATION, Config, KIND};
use super::spec::{self, ControllerName, Ingress, Platform, RayAccess, Spec};
use super::{Account, EDITOR, Principal, Selector, Version, config_map, names};
use crate::json::literal;
use crate::krm::{Item, Place, Subject, annotations};
use crate::report::{Code, Report};

const DEFAULT_NAME: &str = "ray-access";

impl Config {
    /// Reads a RayAccess or a ConfigMap, or takes the defaults if there is no item. Returns `None` after an error.
    pub fn read(item: Option<&Item>, report: &mut Report) -> Option<Self> {
        let item = item.filter(|item| *item.value() != literal!({}));
        let mut own = Report::default();
        let default = Subject::named(API_VERSION, KIND, DEFAULT_NAME);
        let written = item.map_or_else(|| Some((default, Spec::default())), |item| parse(item, &mut own));
        let config = written.map(|(subject, spec)| Self::resolve_and_validate(subject, spec, &mut own));
        let valid = !own.has_errors();
        report.extend(own);
        let location = item.and_then(|item| annotations::location(item.value()));
        if valid { config.map(|config| Self { location, ..config }) } else { None }
    }

    fn resolve_and_validate(subject: Subject, mut spec: Spec, report: &mut Report) -> Self {
        let at = |dotted: &str| subject.at(&format!("spec.{dotted}"));
        let kubeflow = spec.platform == Platform::Kubeflow;
        let access = &spec.access;

        let default = kubeflow.then(|| vec![Account::new("*", EDITOR).principal()]);
        let written = access.principals.clone().or(default).unwrap_or_default();
        let principals = written.iter().enumerate().filter_map(|(index, text)| {
            let place = at("access.principals").index(index);
            Some((read_principal(text, access.allow_any_namespace, &place, report)?, place))
        });
        let principals = principals.collect();

        parse_field::<Account>(
            access.operator.as_deref().filter(|text| !text.is_empty()),
            &at("access.operator"),
            report,
        );
        parse_field::<Account>(spec.kubeflow.gateway_account.as_deref(), &at("kubeflow.gatewayAccount"), report);
        parse_field::<Version>(spec.kuberay_version.as_deref(), &at("kuberayVersion"), report);
        let scrapers =
            report.check_each(Code::InvalidConfig, &at("access.metricsFrom"), &access.metrics_from, |it| it.parse());
        let scrapers = scrapers.into_iter().map(|(account, _)| account).collect();
        let istio = parse_field(access.istio_version.as_deref(), &at("access.istioVersion"), report);
        if istio.is_some_and(|version: Version| version < Version(1, 5, 0)) {
            let message = "this Istio is too old for raygate's policies. YAML reads an unquoted 1.30 as 1.3: quote it";
            report.add(Code::InvalidConfig, &at("access.istioVersion"), message);
        }

        let annotated = spec.ingress.annotations.remove(CLASS_ANNOTATION);
        let (controller, class) =
            controller_and_class(&spec.ingress, annotated.as_deref(), &at("ingress.className"), report);
        let workers = spec.mesh.worker_ports.as_deref().map(super::ranges::port_range);
        // A selector that silently matched nothing would ship workloads with no policy.
        let selector = Selector::read(serde_json::from_value(spec.selector.to_value()).unwrap_or_default());
        let config = Self {
            selector: report.check(Code::InvalidConfig, &at("selector"), selector).unwrap_or_default(),
            name: subject.name.to_string(),
            location: None,

            kubernetes: parse_field(spec.kubernetes_version.as_deref(), &at("kubernetesVersion"), report),
            worker_ports: workers.and_then(|range| report.check(Code::InvalidConfig, &at("mesh.workerPorts"), range)),
            class_annotated: annotated.is_some(),
            grants: super::grants::read(&spec, &at("access.grants"), report),
            subject,
            spec,
            principals,
            scrapers,
            controller,
            class,
        };
        super::validate::validate(&config, report);
        config
    }
}

fn parse(item: &Item, report: &mut Report) -> Option<(Subject, Spec)> {
    let value = report.check(Code::InvalidInput, &Subject::file(item.file()).at(""), item.value_as_typed())?;
    let resource = item.resource().with(&value);
    let mut subject = resource.subject();
    // kpt gives this name to the ConfigMap that it makes of command-line arguments.
    if ["", "function-input"].contains(&resource.name()) {
        subject.name = DEFAULT_NAME.into();
    }
    report.check(Code::InvalidConfig, &subject.at("metadata.name"), names::object(&subject.name));
    report.add_doubts(item, Code::InvalidConfig, &subject);

    let schema = spec::schema();
    let value = match (resource.api_version(), resource.kind()) {
        (API_VERSION, KIND) => (&value).into(),
        ("v1", "ConfigMap") => {
            json!({"spec": config_map::to_spec(&(&value["data"]).into(), &schema["properties"]["spec"], &subject, report)})
        }
        _ => {
            let message = format!("the configuration must be a {KIND} of {API_VERSION}, or a v1 ConfigMap");
            report.add(Code::InvalidConfig, &subject.at("kind"), message);
            return None;
        }
    };
    let value = conform(&value, &schema, &subject.at(""), report)?;
    let read: RayAccess = report.check(Code::InvalidConfig, &subject.at("spec"), serde_json::from_value(value))?;
    Some((subject, read.spec))
}

fn parse_field<T: FromStr<Err = anyhow::Error>>(text: Option<&str>, place: &Place, report: &mut Report) -> Option<T> {
    report.check(Code::InvalidConfig, place, text?.parse())
}

fn read_principal(text: &str, allow_any_namespace: bool, place: &Place, report: &mut Report) -> Option<Principal> {
    let principal = report.check(Code::InvalidPrincipal, place, text.parse())?;
    if matches!(principal, Principal::Spanning(_)) {
        let danger =
            format!("{text:?} matches callers in other namespaces, and each of them can run code on the cluster");
        if allow_any_namespace {
            report.add(Code::AnyNamespaceAllowed, place, format!("{danger}. Name the namespaces if you can"));
        } else {
            let fix = "Write cluster.local/ns/*/sa/ACCOUNT for the workload's own namespace, name the other \
                       namespace, or set access.allowAnyNamespace: true";
            report.add(Code::SpansNamespaces, place, format!("{danger}. {fix}"));
        }
    }
    Some(principal)
}

/// Returns the ingress controller and its class, each inferred from the other where that is safe.
fn controller_and_class(
    ingress: &Ingress,
    annotated: Option<&str>,
    place: &Place,
    report: &mut Report,
) -> (ControllerName, Option<String>) {
    if ingress.class_name.as_deref().zip(annotated).is_some_and(|(field, annotation)| field != annotation) {
        let message = format!("the annotation {CLASS_ANNOTATION} names another class. Keep one");
        report.add(Code::InvalidConfig, place, message);
    }
    let class = ingress.class_name.as_deref().or(annotated).filter(|class| !class.is_empty());
    let Some(class) = class else {
        let controller = ingress.controller.unwrap_or_default();
        return (controller, (controller != ControllerName::Generic).then(|| controller.to_string()));
    };
    report.check(Code::InvalidConfig, place, names::object(class));
    let known = ControllerName::of_class(class);
    if let Some((known, chosen)) = known.zip(ingress.controller)
        && known != chosen
        && chosen != ControllerName::Generic
    {
        let message =
            format!("class {class} belongs to {known}, which would ignore the annotations of {chosen}. Change one");
        report.add(Code::InvalidConfig, place, message);
    }
    (ingress.controller.or(known).unwrap_or(ControllerName::Generic), Some(class.into()))
}
