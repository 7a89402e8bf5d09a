//! What the manifests of Istio, Kubeflow and KubeRay show of the installation, where they are in the input.

use itertools::{Itertools, chain};

use super::{Assumption, Key, OPERATOR_LABEL, Objects, Source};
use crate::config::{Account, LOCAL_DOMAIN, Version, names};
use crate::json::Json;
use crate::krm::annotations::GENERATED_BY;
use crate::krm::{Labels, Resource, each, labels, selects};
use crate::ray::name_and_tag;
use crate::report::Report;
use crate::yaml;
use crate::yaml::Typing;

/// The assumptions that `resources` give.
pub fn shown_by(resources: &[Resource]) -> Vec<Assumption> {
    const KINDS: [&str; 7] = [
        "Deployment",
        "ConfigMap",
        "IngressClass",
        "Gateway",
        "Sidecar",
        "RequestAuthentication",
        "AuthorizationPolicy",
    ];
    let wanted = resources
        .iter()
        .filter(|it| KINDS.contains(&it.kind()) && !it.is_local() && it.annotation(GENERATED_BY).is_none());
    let mut wanted = wanted.copied().collect();
    super::objects::drop_replaced(&mut wanted, None, &mut Report::default());
    let objects = &Objects::new(wanted);

    // Istio's class does not say which gateway serves it.
    let classes = objects.of_kind("networking.k8s.io", "IngressClass").filter_map(|class| {
        let controller = class.value["spec"]["controller"].as_str().filter(|it| !it.starts_with("istio.io/"))?;
        Some(source(class).says(Key::IngressClass, format!("{}:{controller}", class.name())))
    });
    let mut found: Vec<_> = classes.collect();
    // Of several operators, nothing tells which one serves these workloads.
    if let Ok(operator) = deployments(objects, Labels::of([OPERATOR_LABEL])).exactly_one() {
        found.extend(account(operator).map(|it| source(operator).says(Key::Operator, it)));
        found.extend(version(operator).map(|it| source(operator).says(Key::Kuberay, it)));
    }
    let (of_istio, root) = istio(objects);
    found.extend(chain(of_istio, login(objects, &root)));
    // A note has commas between its values.
    found.retain(|it| !it.value.contains(','));
    found
}

fn source(object: Resource) -> Source {
    Source::Object(object.subject().to_string())
}

fn template(deployment: Resource<'_>) -> &Json {
    &deployment.value["spec"]["template"]
}

fn deployments<'a>(objects: &Objects<'a>, selector: Labels) -> impl Iterator<Item = Resource<'a>> {
    let all = objects.of_kind("apps", "Deployment");
    all.filter(move |&it| selects(&selector, &labels(&template(it)["metadata"]["labels"])))
}

fn account(deployment: Resource) -> Option<Account> {
    let name = template(deployment)["spec"]["serviceAccountName"].as_str().unwrap_or("default");
    format!("{}/{name}", deployment.namespace()?).parse().ok()
}

fn version(deployment: Resource) -> Option<Version> {
    name_and_tag(template(deployment)["spec"]["containers"][0]["image"].as_str()?).1.parse().ok()
}

/// With the root namespace. istiod reads the mesh's settings from a ConfigMap beside it.
fn istio(objects: &Objects) -> (Vec<Assumption>, String) {
    let revisions = deployments(objects, Labels::of([("app", "istiod")]));
    let oldest = revisions.filter_map(|it| Some((version(it)?, it))).min_by_key(|(version, it)| (*version, it.id()));
    let mut found = Vec::from_iter(oldest.map(|(version, it)| source(it).says(Key::Istio, version)));
    let home = oldest.and_then(|(_, it)| it.namespace()).unwrap_or(Assumption::fallback(Key::RootNamespace));
    let mut root = home.to_owned();

    let maps =
        objects.of_kind("", "ConfigMap").filter(|it| it.namespace() == Some(home) && it.name().starts_with("istio"));
    let settings = maps.filter_map(|it| Some((it, yaml::read(it.value["data"]["mesh"].as_str()?, Typing::Text).ok()?)));
    if let Some((map, mesh)) = settings.min_by_key(|(map, _)| map.name()) {
        root = mesh["rootNamespace"].as_str().filter(|it| names::namespace(it).is_ok()).unwrap_or(home).into();
        let aliases = each(&mesh["trustDomainAliases"]).filter_map(Json::as_str);
        let domains = chain([mesh["trustDomain"].as_str().unwrap_or(LOCAL_DOMAIN)], aliases).join(" ");
        found.extend([source(map).says(Key::RootNamespace, &root), source(map).says(Key::TrustDomain, domains)]);
    }
    let sidecars = objects.of_kind("networking.istio.io", "Sidecar").filter(|it| it.namespace() == Some(&root));
    found.extend(sidecars.filter(|it| it.value["spec"]["workloadSelector"].is_null()).map(|it| {
        let hosts = each(&it.value["spec"]["egress"]).flat_map(|egress| each(&egress["hosts"]));
        source(it).says(Key::Sidecar, hosts.filter_map(Json::as_str).join(" "))
    }));
    (found, root)
}

/// Kubeflow's gateway, and the login before it.
fn login(objects: &Objects, root: &str) -> Vec<Assumption> {
    let gateway = objects.find("networking.istio.io", "Gateway", Some("kubeflow"), "kubeflow-gateway");
    let selector = gateway.map_or_else(default_gateway_pods, |it| labels(&it.value["spec"]["selector"]));
    let pods = deployments(objects, selector).exactly_one().ok();
    let mut found = Vec::from_iter(pods.and_then(|it| Some(source(it).says(Key::GatewayAccount, account(it)?))));

    let own = pods.map_or_else(default_gateway_pods, |it| labels(&template(it)["metadata"]["labels"]));
    let on_gateway = |kind| {
        let near = objects.of_kind("security.istio.io", kind).filter(|it| {
            it.namespace().is_some_and(|there| there == root || Some(there) == pods.and_then(Resource::namespace))
        });
        let selector = |it: &Resource| labels(&it.value["spec"]["selector"]["matchLabels"]);
        near.filter(|it| !selector(it).is_empty() && selects(&selector(it), &own)).collect_vec()
    };
    let maps = || objects.of_kind("", "ConfigMap");
    let of_profiles = maps().find(|it| it.namespace() == Some("kubeflow") && it.name().starts_with("profiles-config"));
    let said = |key: &str| of_profiles.and_then(|it| Some((it, it.value["data"][key].as_str()?)));
    found.extend(said("USERID_PREFIX").map(|(it, prefix)| source(it).says(Key::UserPrefix, prefix)));

    // Any user can send a header that the gateway does not write, so the gateway's word wins over the profiles'.
    let written = on_gateway("RequestAuthentication").into_iter().flat_map(|it| {
        let outputs = each(&it.value["spec"]["jwtRules"]).flat_map(|rule| each(&rule["outputClaimToHeaders"]));
        let users = outputs
            .filter(|output| ["email", "sub", "preferred_username"].iter().any(|claim| output["claim"] == *claim));
        users.filter_map(move |output| Some((it, output["header"].as_str()?)))
    });
    let read = said("USERID_HEADER");
    let header = written
        .min_by_key(|(it, name)| (read.is_none_or(|(_, read)| !read.eq_ignore_ascii_case(name)), *name, it.id()))
        .or(read);
    let header = header.filter(|(_, name)| names::token(name).is_ok());
    found.extend(header.map(|(it, name)| source(it).says(Key::UserHeader, name.to_ascii_lowercase())));

    let logins = on_gateway("AuthorizationPolicy").into_iter().filter(|it| it.value["spec"]["action"] == "CUSTOM");
    let open = logins.sorted_by_key(|it| it.id()).flat_map(|it| {
        let operations = each(&it.value["spec"]["rules"]).flat_map(|rule| each(&rule["to"]));
        operations.flat_map(|to| each(&to["operation"]["notPaths"])).filter_map(move |path| Some((it, path.as_str()?)))
    });
    let (policies, paths): (Vec<_>, Vec<_>) = open.unzip();
    let paths = paths.iter().map(|path| path.replace("**", "*")).unique().join(" ");
    found.extend(policies.first().map(|&it| source(it).says(Key::LoginOpenPaths, paths)));

    // Another oauth2-proxy may serve another application, so each name is removed beside Kubeflow's stock one.
    let cookies = maps().filter(|it| it.name().contains("oauth2-proxy")).sorted_by_key(|it| it.id()).flat_map(|it| {
        let lines = it.value["data"].children().filter_map(Json::as_str).flat_map(str::lines);
        let values = lines.filter_map(|line| line.split_once('=').filter(|(key, _)| key.trim() == "cookie_name"));
        values.filter_map(move |(_, value)| Some((it, names::token(value.split(['"', '\'']).nth(1)?).ok()?)))
    });
    let (maps, cookies): (Vec<_>, Vec<_>) = cookies.unzip();
    let cookies = chain([Assumption::fallback(Key::SessionCookie)], cookies).unique().join(" ");
    found.extend(maps.first().map(|&it| source(it).says(Key::SessionCookie, cookies)));
    found
}

/// The labels of the gateway that Istio installs by default, which Kubeflow keeps.
pub fn default_gateway_pods() -> Labels {
    Labels::of([("istio", "ingressgateway"), ("app", "istio-ingressgateway")])
}
