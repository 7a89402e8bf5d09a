//! Learns the installation's settings from those manifests of Istio, Kubeflow, KubeRay and Envoy Gateway that are in
//! the input.

use itertools::{Itertools, chain};

use super::kubeflow::GROUPS_HEADER;
use super::{Assumption, AssumptionKey, AssumptionSource, Component, Conflict, OPERATOR_LABEL, Tenants};
use crate::config::{Account, LOCAL_DOMAIN, Version, names};
use crate::json::Text;
use crate::k8s::core::ConfigMap;
use crate::k8s::istio::{Gateway, MeshConfig, Sidecar};
use crate::k8s::networking::IngressClass;
use crate::k8s::pod::Pod;
use crate::k8s::security::{AuthorizationPolicy, RequestAuthentication};
use crate::k8s::{self, Kind, Object, Objects, Typed};
use crate::krm::annotations::GENERATED_BY;
use crate::krm::{Labels, Resource, selects};
use crate::ray::name_and_tag;
use crate::report::Report;

/// The value of [`AssumptionKey::EnvoyGateway`] under which each Gateway's proxies run in that Gateway's own namespace.
pub const BESIDE_GATEWAY: &str = "GatewayNamespace";

/// Returns the assumptions that `resources` give without any RayAccess or flag.
pub fn shown_by(resources: &[Resource]) -> Vec<Assumption> {
    learn(resources, &Tenants::new(resources, &[], None), &[]).0
}

/// Returns the assumptions that `resources` give, and their conflicts over settings that `said` does not decide.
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
    k8s::drop_replaced(&mut wanted, None, &mut Report::default());
    let objects = &Objects::new(wanted);
    let mut reader = InstallationReader { objects, tenants, said, found: Vec::new(), conflicts: Vec::new() };

    reader.read_ingress_classes();
    reader.read_operator();
    let root = reader.read_istio();
    reader.read_login(&root);
    reader.read_cookies();
    reader.read_envoy_gateway();
    // The `installation` annotation separates values by commas, so a value cannot contain one.
    reader.found.retain(|it| !it.value.contains(','));
    (reader.found, reader.conflicts)
}

/// An object, and the value that it gives for a setting.
type Claim<'a> = (&'a Object<'a>, String);

struct InstallationReader<'a, 's> {
    objects: &'a Objects<'a>,
    tenants: &'s Tenants,
    /// The assumptions from flags and RayAccess objects.
    said: &'s [Assumption],
    found: Vec<Assumption>,
    conflicts: Vec<Conflict>,
}

impl<'a> InstallationReader<'a, '_> {
    /// Returns the objects of a kind that may belong to `part`, in an order that does not depend on the input's.
    fn of_kind<T: Kind>(&self, part: Component) -> Vec<Typed<'a, T>> {
        self.trusted_in_order(part, self.objects.of::<T>()).filter_map(Object::typed).collect()
    }

    fn trusted_in_order(
        &self,
        part: Component,
        all: impl Iterator<Item = &'a Object<'a>>,
    ) -> std::vec::IntoIter<&'a Object<'a>> {
        all.filter(|it| self.tenants.may_be(part, it)).sorted_by_key(|it| (it.namespace(), it.name()))
    }

    fn trusted_deployments(&self, part: Component, selector: &Labels) -> Vec<&'a Object<'a>> {
        let all = self.trusted_in_order(part, self.objects.of_kind("apps", "Deployment"));
        all.filter(|it| !selector.is_empty() && selects(selector, &template(it).metadata.labels)).collect()
    }

    /// Returns all `claims` if they agree. Otherwise returns the claims that match a RayAccess or a flag, and records a
    /// conflict if neither sets `key`.
    fn agreed(&mut self, key: AssumptionKey, claims: impl IntoIterator<Item = Claim<'a>>) -> Vec<Claim<'a>> {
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

    /// Records the value on which `claims` agree as an assumption, and returns the believed claims.
    fn assume(&mut self, key: AssumptionKey, claims: impl IntoIterator<Item = Claim<'a>>) -> Vec<Claim<'a>> {
        let believed = self.agreed(key, claims);
        self.found.extend(believed.first().map(|(object, value)| source(object).says(key, value)));
        believed
    }

    /// Records each IngressClass's controller. The kind is cluster-scoped, so no tenant can have written one.
    fn read_ingress_classes(&mut self) {
        // Istio's class does not say which gateway serves it.
        self.found.extend(self.objects.all::<IngressClass>().filter_map(|class| {
            let controller = class.controller.as_ref().filter(|it| !it.starts_with("istio.io/"))?;
            Some(
                source(class.object).says(AssumptionKey::IngressClass, format!("{}:{controller}", class.object.name())),
            )
        }));
    }

    fn read_operator(&mut self) {
        let mut operators = self.trusted_deployments(Component::Operator, &Labels::of([OPERATOR_LABEL]));
        let believed = self.assume(AssumptionKey::Operator, operators.iter().copied().filter_map(account_claim));
        operators.retain(|&it| account_claim(it).is_none() || believed.iter().any(|(own, _)| own.id() == it.id()));
        self.assume(
            AssumptionKey::Kuberay,
            operators.into_iter().filter_map(|it| Some((it, image_version(it)?.to_string()))),
        );
    }

    /// Reads Istio's settings and returns the root namespace. istiod takes them from a ConfigMap in its own namespace.
    fn read_istio(&mut self) -> String {
        let revisions = self.trusted_deployments(Component::Mesh, &Labels::of([("app", "istiod")]));
        let revisions = self.agreed(AssumptionKey::RootNamespace, revisions.into_iter().filter_map(namespace_claim));
        let oldest = revisions.iter().filter_map(|&(it, _)| Some((image_version(it)?, it))).min_by_key(|it| it.0);
        self.found.extend(oldest.map(|(version, it)| source(it).says(AssumptionKey::Istio, version)));
        let home = revisions.first().map_or(Assumption::fallback(AssumptionKey::RootNamespace), |(_, home)| home);

        let maps = self.of_kind::<ConfigMap>(Component::Mesh).into_iter();
        let settings = maps
            .filter(|it| it.object.namespace() == Some(home) && it.object.name().starts_with("istio"))
            .filter_map(|it| Some((it.object, MeshConfig::of(&it)?)))
            .collect_vec();
        let roots = settings.iter().map(|(map, mesh)| {
            (*map, mesh.root_namespace.as_deref().filter(|it| names::namespace(it).is_ok()).unwrap_or(home).into())
        });
        let root =
            self.assume(AssumptionKey::RootNamespace, roots).pop().map_or_else(|| home.to_owned(), |(_, root)| root);
        let domains = settings.iter().map(|(map, mesh)| {
            let aliases = mesh.trust_domain_aliases.iter().map(Text::as_str).sorted();
            (*map, chain([mesh.trust_domain.as_deref().unwrap_or(LOCAL_DOMAIN)], aliases).join(" "))
        });
        self.assume(AssumptionKey::TrustDomain, domains);

        let sidecars = self.of_kind::<Sidecar>(Component::Mesh).into_iter();
        let defaults = sidecars.filter(|it| it.object.namespace() == Some(&root) && it.workload_selector.is_none());
        self.assume(
            AssumptionKey::Sidecar,
            defaults.map(|it| (it.object, it.egress.iter().flat_map(|egress| &egress.hosts).join(" "))),
        );
        root
    }

    /// Reads the settings of Kubeflow's gateway and of its login.
    fn read_login(&mut self, root: &str) {
        let is_kubeflows = |it: &Object| it.namespace() == Some("kubeflow");
        let mut gateways = self.of_kind::<Gateway>(Component::Login).into_iter();
        let gateway = gateways.find(|it| is_kubeflows(it.object) && it.object.name() == "kubeflow-gateway");
        let selector = gateway.map_or_else(default_gateway_pods, |it| it.selector.clone());
        let accounts = self.trusted_deployments(Component::Login, &selector).into_iter().filter_map(account_claim);
        let pods = self.assume(AssumptionKey::GatewayAccount, accounts).first().map(|(it, _)| *it);

        let own = pods.map_or_else(default_gateway_pods, |it| template(it).metadata.labels);
        let is_on_gateway = |policy: &Object, selector: &Labels| {
            let is_near = policy
                .namespace()
                .is_some_and(|there| there == root || Some(there) == pods.and_then(Object::namespace));
            is_near && !selector.is_empty() && selects(selector, &own)
        };
        let mut maps = self.of_kind::<ConfigMap>(Component::Login);
        maps.retain(|it| is_kubeflows(it.object) && it.object.name().starts_with("profiles-config"));
        let of_profiles =
            |key: &'static str| maps.iter().filter_map(move |it| Some((it.object, it.spec().data.get(key)?)));
        self.assume(AssumptionKey::UserPrefix, of_profiles("USERID_PREFIX").map(|(it, prefix)| (it, prefix.into())));

        // Any user can forge a header that the gateway does not write, so the gateway's header overrides
        // `profiles-config`.
        let is_read = |name: &str| of_profiles("USERID_HEADER").any(|(_, read)| read.eq_ignore_ascii_case(name));
        let mut tokens = self.of_kind::<RequestAuthentication>(Component::Login);
        tokens.retain(|it| is_on_gateway(it.object, &it.selector.match_labels));
        self.read_issuer(&tokens);
        let written = tokens.iter().filter_map(|it| {
            let outputs = it.spec().jwt_rules.iter().flat_map(|rule| &rule.output_claim_to_headers);
            let users = outputs.filter(|output| ["email", "sub", "preferred_username"].contains(&&*output.claim));
            Some((it.object, users.map(|output| &*output.header).min_by_key(|name| (!is_read(name), *name))?))
        });
        let mut headers = written.min_set_by_key(|(_, name)| !is_read(name));
        if headers.is_empty() {
            headers.extend(of_profiles("USERID_HEADER"));
        }
        headers.retain(|(_, name)| names::token(name).is_ok());
        self.assume(AssumptionKey::UserHeader, headers.into_iter().map(|(it, name)| (it, name.to_ascii_lowercase())));

        let policies = self.of_kind::<AuthorizationPolicy>(Component::Login).into_iter();
        let logins = policies
            .filter(|it| is_on_gateway(it.object, &it.selector.match_labels) && it.action.as_deref() == Some("CUSTOM"));
        let open = logins.flat_map(|it| {
            let operations = it.spec().rules.iter().flat_map(|rule| &rule.to);
            operations.flat_map(|to| &to.operation.not_paths).map(move |path| (it.object, path))
        });
        let (policies, paths): (Vec<_>, Vec<_>) = open.unzip();
        let paths = paths.iter().map(|path| path.replace("**", "*")).unique().join(" ");
        self.found.extend(policies.first().map(|it| source(it).says(AssumptionKey::LoginOpenPaths, paths)));
    }

    /// Reads the issuer of the users' tokens. The gateway may accept other tokens too, such as those of service
    /// accounts, which have no e-mail address. If several issuers remain, the RayAccess has to choose.
    fn read_issuer(&mut self, on_gateway: &[Typed<'a, RequestAuthentication>]) {
        let said = self.said.iter().find(|it| it.key == AssumptionKey::Issuer);
        let all = on_gateway.iter().flat_map(|it| it.spec().jwt_rules.iter().map(|rule| (it.object, rule)));
        let named = all.filter(|(_, rule)| said.is_none_or(|it| rule.issuer == *it.value));
        let for_people =
            named.max_set_by_key(|(_, rule)| rule.output_claim_to_headers.iter().any(|it| it.claim == "email"));
        let Ok((object, rule)) = for_people.into_iter().unique_by(|(_, rule)| &rule.issuer).exactly_one() else {
            return;
        };
        let groups = rule.output_claim_to_headers.iter().find(|it| it.header.eq_ignore_ascii_case(GROUPS_HEADER));
        let claim = groups.and_then(|it| names::token(&it.claim).ok());
        let values = [
            (AssumptionKey::Issuer, Some(&*rule.issuer)),
            (AssumptionKey::JwksUri, Some(&*rule.jwks_uri)),
            (AssumptionKey::GroupsClaim, claim),
        ];
        self.found.extend(source(object).says_all(values).into_iter().filter(|it| !it.value.is_empty()));
    }

    /// Reads the names of session cookies. An oauth2-proxy in the input may serve another application, so Kubeflow's
    /// stock name stays in the list of cookies to remove.
    fn read_cookies(&mut self) {
        let maps = self.of_kind::<ConfigMap>(Component::Login).into_iter();
        let cookies = maps.filter(|it| it.object.name().contains("oauth2-proxy")).flat_map(|it| {
            let lines = it.spec().data.values().flat_map(|text| text.lines());
            let values = lines.filter_map(|line| line.split_once('=').filter(|(key, _)| key.trim() == "cookie_name"));
            values.filter_map(move |(_, value)| Some((it.object, names::token(value.split(['"', '\'']).nth(1)?).ok()?)))
        });
        let (maps, cookies): (Vec<_>, Vec<_>) = cookies.unzip();
        let cookies = chain([Assumption::fallback(AssumptionKey::SessionCookie)], cookies).unique().join(" ");
        self.found.extend(maps.first().map(|it| source(it).says(AssumptionKey::SessionCookie, cookies)));
    }

    /// Records where Envoy Gateway runs its proxies, unless that is [`ENVOY_GATEWAY_HOME`]. They run in its own
    /// namespace, unless its ConfigMap there says otherwise.
    fn read_envoy_gateway(&mut self) {
        let [controllers, maps] = [("apps", "Deployment", "envoy-gateway"), ("", "ConfigMap", "envoy-gateway-config")]
            .map(|(group, kind, name)| {
                self.trusted_in_order(Component::Controller, self.objects.of_kind(group, kind))
                    .filter(|it| it.name() == name)
                    .collect_vec()
            });
        let homes = if controllers.is_empty() { &maps } else { &controllers };
        let claims = homes.iter().copied().filter_map(namespace_claim).filter_map(|(object, home)| {
            let map = maps.iter().find(|it| it.namespace() == Some(&home));
            match map.filter(|it| it.read::<ConfigMap>().data.values().any(|text| text.contains(BESIDE_GATEWAY))) {
                Some(&map) => Some((map, BESIDE_GATEWAY.into())),
                None => (object.kind() == "Deployment").then_some((object, home)),
            }
        });
        self.assume(AssumptionKey::EnvoyGateway, claims);
        self.found.retain(|it| it.key != AssumptionKey::EnvoyGateway || it.value != ENVOY_GATEWAY_HOME);
    }
}

/// The namespace in which Envoy Gateway's chart is usually installed.
pub const ENVOY_GATEWAY_HOME: &str = "envoy-gateway-system";

fn source(object: &Object) -> AssumptionSource {
    AssumptionSource::Object(object.subject().to_string())
}

fn template(deployment: &Object) -> Pod {
    deployment.templates().next().unwrap_or_default()
}

fn namespace_claim<'a>(object: &'a Object<'a>) -> Option<Claim<'a>> {
    Some((object, names::namespace(object.namespace()?).ok()?.into()))
}

fn account_claim<'a>(deployment: &'a Object<'a>) -> Option<Claim<'a>> {
    let account: Account = format!("{}/{}", deployment.namespace()?, template(deployment).account()).parse().ok()?;
    Some((deployment, account.to_string()))
}

fn image_version(deployment: &Object) -> Option<Version> {
    name_and_tag(&template(deployment).main()?.image).1.parse().ok()
}

/// The labels of the gateway that Istio installs by default, which Kubeflow keeps.
pub fn default_gateway_pods() -> Labels {
    Labels::of([("istio", "ingressgateway"), ("app", "istio-ingressgateway")])
}
