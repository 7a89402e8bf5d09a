//! What the manifests of Istio, Kubeflow, KubeRay and Envoy Gateway show of the installation, where they are in the input.

use itertools::{Itertools, chain};

use super::{Assumption, Conflict, Key, OPERATOR_LABEL, Objects, Part, Source, Tenants};
use crate::config::{Account, LOCAL_DOMAIN, Version, names};
use crate::json::Json;
use crate::krm::annotations::GENERATED_BY;
use crate::krm::{Labels, Resource, each, labels, selects};
use crate::ray::name_and_tag;
use crate::report::Report;
use crate::yaml;
use crate::yaml::Typing;

/// The value of [`Key::EnvoyGateway`] under which each Gateway's proxies run in that Gateway's own namespace.
pub const BESIDE_GATEWAY: &str = "GatewayNamespace";

/// The assumptions that `resources` give, where no RayAccess or flag says anything.
pub fn shown_by(resources: &[Resource]) -> Vec<Assumption> {
    learn(resources, &Tenants::new(resources, &[], None), &[]).0
}

/// What `resources` show, and where they disagree about something that `said` leaves open.
pub fn learn(resources: &[Resource], tenants: &Tenants, said: &[Assumption]) -> (Vec<Assumption>, Vec<Conflict>) {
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
    let mut reader = Reader { objects: Objects::new(wanted), tenants, said, found: Vec::new(), conflicts: Vec::new() };

    reader.ingress_classes();
    reader.operator();
    let root = reader.istio();
    reader.login(&root);
    reader.cookies();
    reader.envoy_gateway();
    // A note has commas between its values.
    reader.found.retain(|it| !it.value.contains(','));
    (reader.found, reader.conflicts)
}

/// An object, and what it says.
type Claim<'a> = (Resource<'a>, String);

struct Reader<'a, 's> {
    objects: Objects<'a>,
    tenants: &'s Tenants,
    /// What flags and RayAccess objects say.
    said: &'s [Assumption],
    found: Vec<Assumption>,
    conflicts: Vec<Conflict>,
}

impl<'a> Reader<'a, '_> {
    /// The objects of a kind that may belong to `part`, in an order that does not depend on the input's.
    fn of_kind(&self, part: Part, group: &str, kind: &str) -> Vec<Resource<'a>> {
        let believed = self.objects.of_kind(group, kind).filter(|&it| self.tenants.may_be(part, it));
        believed.sorted_by_key(|it| (it.namespace(), it.name())).collect()
    }

    fn deployments(&self, part: Part, selector: &Labels) -> Vec<Resource<'a>> {
        let mut all = self.of_kind(part, "apps", "Deployment");
        all.retain(|&it| !selector.is_empty() && selects(selector, &pod_labels(it)));
        all
    }

    /// The `claims` if they agree, or those that agree with what a RayAccess or a flag says. Otherwise there are none.
    fn agreed(&mut self, key: Key, claims: impl IntoIterator<Item = Claim<'a>>) -> Vec<Claim<'a>> {
        let mut claims = claims.into_iter().collect_vec();
        let Some((one, other)) = claims.iter().tuple_windows().find(|(one, other)| one.1 != other.1) else {
            return claims;
        };
        let said = self.said.iter().filter(|it| it.key == key).min();
        if said.is_none() {
            self.conflicts.push(Conflict::new(key, (one.0, &one.1), (other.0, &other.1)));
        }
        claims.retain(|(_, value)| said.is_some_and(|it| it.value == *value));
        claims
    }

    /// Assumes what the `claims` agree on, and gives those that are believed.
    fn assume(&mut self, key: Key, claims: impl IntoIterator<Item = Claim<'a>>) -> Vec<Claim<'a>> {
        let believed = self.agreed(key, claims);
        self.found.extend(believed.first().map(|(object, value)| source(*object).says(key, value)));
        believed
    }

    /// An IngressClass belongs to no namespace, so no tenant writes one.
    fn ingress_classes(&mut self) {
        // Istio's class does not say which gateway serves it.
        self.found.extend(self.objects.of_kind("networking.k8s.io", "IngressClass").filter_map(|class| {
            let controller = class.value["spec"]["controller"].as_str().filter(|it| !it.starts_with("istio.io/"))?;
            Some(source(class).says(Key::IngressClass, format!("{}:{controller}", class.name())))
        }));
    }

    fn operator(&mut self) {
        let mut operators = self.deployments(Part::Operator, &Labels::of([OPERATOR_LABEL]));
        let believed = self.assume(Key::Operator, operators.iter().copied().filter_map(account));
        operators.retain(|&it| account(it).is_none() || believed.iter().any(|(own, _)| own.id() == it.id()));
        self.assume(Key::Kuberay, operators.into_iter().filter_map(|it| Some((it, version(it)?.to_string()))));
    }

    /// Gives the root namespace. istiod reads the mesh's settings from a ConfigMap beside it.
    fn istio(&mut self) -> String {
        let revisions = self.deployments(Part::Mesh, &Labels::of([("app", "istiod")]));
        let revisions = self.agreed(Key::RootNamespace, revisions.into_iter().filter_map(namespace));
        let oldest = revisions.iter().filter_map(|&(it, _)| Some((version(it)?, it))).min_by_key(|it| it.0);
        self.found.extend(oldest.map(|(version, it)| source(it).says(Key::Istio, version)));
        let home = revisions.first().map_or(Assumption::fallback(Key::RootNamespace), |(_, home)| home);

        let maps = self.of_kind(Part::Mesh, "", "ConfigMap").into_iter();
        let settings = maps
            .filter(|it| it.namespace() == Some(home) && it.name().starts_with("istio"))
            .filter_map(|it| Some((it, yaml::read(it.value["data"]["mesh"].as_str()?, Typing::Text).ok()?)))
            .collect_vec();
        let roots = settings.iter().map(|(map, mesh)| {
            (*map, mesh["rootNamespace"].as_str().filter(|it| names::namespace(it).is_ok()).unwrap_or(home).into())
        });
        let root = self.assume(Key::RootNamespace, roots).pop().map_or_else(|| home.to_owned(), |(_, root)| root);
        let domains = settings.iter().map(|(map, mesh)| {
            let aliases = each(&mesh["trustDomainAliases"]).filter_map(Json::as_str).sorted();
            (*map, chain([mesh["trustDomain"].as_str().unwrap_or(LOCAL_DOMAIN)], aliases).join(" "))
        });
        self.assume(Key::TrustDomain, domains);

        let sidecars = self.of_kind(Part::Mesh, "networking.istio.io", "Sidecar").into_iter();
        let defaults =
            sidecars.filter(|it| it.namespace() == Some(&root) && it.value["spec"]["workloadSelector"].is_null());
        let hosts = defaults.map(|it| {
            let hosts = each(&it.value["spec"]["egress"]).flat_map(|egress| each(&egress["hosts"]));
            (it, hosts.filter_map(Json::as_str).join(" "))
        });
        self.assume(Key::Sidecar, hosts);
        root
    }

    /// Kubeflow's gateway, and the login before it.
    fn login(&mut self, root: &str) {
        let is_kubeflows = |it: &Resource| it.namespace() == Some("kubeflow");
        let gateways = self.of_kind(Part::Login, "networking.istio.io", "Gateway");
        let gateway = gateways.into_iter().find(|it| is_kubeflows(it) && it.name() == "kubeflow-gateway");
        let selector = gateway.map_or_else(default_gateway_pods, |it| labels(&it.value["spec"]["selector"]));
        let accounts = self.deployments(Part::Login, &selector).into_iter().filter_map(account);
        let pods = self.assume(Key::GatewayAccount, accounts).first().map(|(it, _)| *it);

        let own = pods.map_or_else(default_gateway_pods, pod_labels);
        let [tokens, policies] = ["RequestAuthentication", "AuthorizationPolicy"].map(|kind| {
            let near = self.of_kind(Part::Login, "security.istio.io", kind).into_iter().filter(|it| {
                it.namespace().is_some_and(|there| there == root || Some(there) == pods.and_then(Resource::namespace))
            });
            let selector = |it: &Resource| labels(&it.value["spec"]["selector"]["matchLabels"]);
            near.filter(|it| !selector(it).is_empty() && selects(&selector(it), &own)).collect_vec()
        });
        let mut maps = self.of_kind(Part::Login, "", "ConfigMap");
        maps.retain(|it| is_kubeflows(it) && it.name().starts_with("profiles-config"));
        let of_profiles =
            |key: &'static str| maps.iter().filter_map(move |&it| Some((it, it.value["data"][key].as_str()?)));
        self.assume(Key::UserPrefix, of_profiles("USERID_PREFIX").map(|(it, prefix)| (it, prefix.into())));

        // Any user can send a header that the gateway does not write, so the gateway's word wins over the profiles'.
        let is_read = |name: &str| of_profiles("USERID_HEADER").any(|(_, read)| read.eq_ignore_ascii_case(name));
        let written = tokens.into_iter().filter_map(|it| {
            let outputs = each(&it.value["spec"]["jwtRules"]).flat_map(|rule| each(&rule["outputClaimToHeaders"]));
            let users = outputs
                .filter(|output| ["email", "sub", "preferred_username"].iter().any(|claim| output["claim"] == *claim));
            Some((it, users.filter_map(|output| output["header"].as_str()).min_by_key(|name| (!is_read(name), *name))?))
        });
        let mut headers = written.min_set_by_key(|(_, name)| !is_read(name));
        if headers.is_empty() {
            headers.extend(of_profiles("USERID_HEADER"));
        }
        headers.retain(|(_, name)| names::token(name).is_ok());
        self.assume(Key::UserHeader, headers.into_iter().map(|(it, name)| (it, name.to_ascii_lowercase())));

        let open = policies.into_iter().filter(|it| it.value["spec"]["action"] == "CUSTOM").flat_map(|it| {
            let operations = each(&it.value["spec"]["rules"]).flat_map(|rule| each(&rule["to"]));
            let paths = operations.flat_map(|to| each(&to["operation"]["notPaths"]));
            paths.filter_map(move |path| Some((it, path.as_str()?)))
        });
        let (policies, paths): (Vec<_>, Vec<_>) = open.unzip();
        let paths = paths.iter().map(|path| path.replace("**", "*")).unique().join(" ");
        self.found.extend(policies.first().map(|&it| source(it).says(Key::LoginOpenPaths, paths)));
    }

    /// Another oauth2-proxy may serve another application, so each name is removed beside Kubeflow's stock one.
    fn cookies(&mut self) {
        let maps = self.of_kind(Part::Login, "", "ConfigMap").into_iter();
        let cookies = maps.filter(|it| it.name().contains("oauth2-proxy")).flat_map(|it| {
            let lines = it.value["data"].children().filter_map(Json::as_str).flat_map(str::lines);
            let values = lines.filter_map(|line| line.split_once('=').filter(|(key, _)| key.trim() == "cookie_name"));
            values.filter_map(move |(_, value)| Some((it, names::token(value.split(['"', '\'']).nth(1)?).ok()?)))
        });
        let (maps, cookies): (Vec<_>, Vec<_>) = cookies.unzip();
        let cookies = chain([Assumption::fallback(Key::SessionCookie)], cookies).unique().join(" ");
        self.found.extend(maps.first().map(|&it| source(it).says(Key::SessionCookie, cookies)));
    }

    /// Envoy Gateway runs its proxies in its own namespace, unless the ConfigMap beside it says otherwise.
    fn envoy_gateway(&mut self) {
        let [controllers, maps] = [("apps", "Deployment", "envoy-gateway"), ("", "ConfigMap", "envoy-gateway-config")]
            .map(|(group, kind, name)| {
                self.of_kind(Part::Controller, group, kind).into_iter().filter(|it| it.name() == name).collect_vec()
            });
        let homes = if controllers.is_empty() { &maps } else { &controllers };
        let claims = homes.iter().copied().filter_map(namespace).filter_map(|(object, home)| {
            let map = maps.iter().find(|it| it.namespace() == Some(&home));
            match map.filter(|it| it.value["data"].to_string().contains(BESIDE_GATEWAY)) {
                Some(&map) => Some((map, BESIDE_GATEWAY.into())),
                None => (object.kind() == "Deployment").then_some((object, home)),
            }
        });
        self.assume(Key::EnvoyGateway, claims);
        self.found.retain(|it| it.key != Key::EnvoyGateway || it.value != ENVOY_GATEWAY_HOME);
    }
}

/// The namespace in which Envoy Gateway's chart is usually installed.
pub const ENVOY_GATEWAY_HOME: &str = "envoy-gateway-system";

fn source(object: Resource) -> Source {
    Source::Object(object.subject().to_string())
}

fn template(deployment: Resource<'_>) -> &Json {
    &deployment.value["spec"]["template"]
}

fn pod_labels(deployment: Resource) -> Labels {
    labels(&template(deployment)["metadata"]["labels"])
}

fn namespace(object: Resource<'_>) -> Option<Claim<'_>> {
    Some((object, names::namespace(object.namespace()?).ok()?.into()))
}

fn account(deployment: Resource<'_>) -> Option<Claim<'_>> {
    let name = template(deployment)["spec"]["serviceAccountName"].as_str().unwrap_or("default");
    let account: Account = format!("{}/{name}", deployment.namespace()?).parse().ok()?;
    Some((deployment, account.to_string()))
}

fn version(deployment: Resource) -> Option<Version> {
    name_and_tag(template(deployment)["spec"]["containers"][0]["image"].as_str()?).1.parse().ok()
}

/// The labels of the gateway that Istio installs by default, which Kubeflow keeps.
pub fn default_gateway_pods() -> Labels {
    Labels::of([("istio", "ingressgateway"), ("app", "istio-ingressgateway")])
}
