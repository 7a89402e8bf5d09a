//! Validates the sections that make routes, and gives their settings with the defaults filled in.

use anyhow::{Result, ensure};
use itertools::{Itertools, chain};

use super::name_types::PortName;
use super::names::{self, is_url};
use super::ranges::ip_block;
use super::{Account, Allow, Auth, AuthMode, Config, Host, ParentRef, PathType, ServicePort, Source};
use crate::krm::Place;
use crate::report::{Code, Report};

impl Source {
    pub fn account(&self) -> Option<Account> {
        self.service_account.as_ref()?.parse().ok()
    }

    pub fn names_anyone(&self) -> bool {
        self.service_account.is_some() || !self.ip_blocks.is_empty()
    }

    /// Whether the source names this account and nothing else. Returns `None` if the source names nobody.
    pub fn is(&self, account: &Account) -> Option<bool> {
        self.names_anyone().then(|| self.ip_blocks.is_empty() && self.account().as_ref() == Some(account))
    }
}

impl Auth {
    pub fn audiences(&self) -> &[String] {
        if self.audiences.is_empty() { self.client_id.as_slice() } else { &self.audiences }
    }
}

impl Allow {
    pub fn user_claim(&self) -> &str {
        self.user_claim.as_deref().unwrap_or("email")
    }

    pub fn groups_claim(&self) -> &str {
        self.groups_claim.as_deref().unwrap_or("groups")
    }

    /// Whether `allow` admits at least one user. It need not admit everyone.
    pub fn admits_anyone(&self) -> bool {
        self.everyone || !self.users.is_empty() || !self.groups.is_empty()
    }
}

pub(super) fn validate(config: &Config, report: &mut Report) {
    let (ingress, at) = (&config.spec.ingress, config.at("ingress"));
    let sets_single_route = ingress.host.is_some() || ingress.path.is_some() || ingress.path_type.is_some();
    validate_hosts(config, &ingress.hosts, sets_single_route, &at.key("hosts"), report);
    validate_auth(config, &ingress.auth, &at.key("auth"), report);
    validate_source(&ingress.source, &at.key("source"), report);
    validate_kubeflow_gateway(config, report);
    validate_kubeflow_issuer(config, report);

    let (Some(route), at) = (&config.spec.http_route, config.at("httpRoute")) else { return };
    report.check(Code::InvalidConfig, &at.key("parentRefs"), check_parents(&route.parent_refs));
    validate_hosts(config, &route.hosts, route.host.is_some() || route.path.is_some(), &at.key("hosts"), report);
    route.auth.iter().for_each(|own| validate_auth(config, own, &at.key("auth"), report));
    route.source.iter().for_each(|own| validate_source(own, &at.key("source"), report));
}

/// Checks `parentRefs` against the Gateway API's rules for the list as a whole.
fn check_parents(parents: &[ParentRef]) -> Result<()> {
    const MAX_PARENTS: usize = 32;
    let are_named = !parents.is_empty() && parents.iter().all(|it| !it.name.is_empty());
    ensure!(are_named, "list at least one Gateway, each with its `name`");
    ensure!(parents.len() <= MAX_PARENTS, "an HTTPRoute takes at most {MAX_PARENTS} parents. List fewer");
    let by_parent = parents.iter().into_group_map_by(|it| {
        let group = it.group.as_deref().unwrap_or("gateway.networking.k8s.io");
        (group, it.kind.as_deref().unwrap_or("Gateway"), it.namespace.as_deref(), &*it.name)
    });
    for ((.., name), same) in by_parent.into_iter().sorted_by_key(|(parent, _)| *parent) {
        // The standard channel tells references apart by `sectionName` alone, and the experimental one by `port` too.
        ensure!(
            same.iter().map(|it| &it.section_name).all_unique()
                && same.iter().map(|it| (it.section_name.is_some(), it.port.is_some())).all_equal(),
            "{name} is listed more than once. Give each of its entries another `sectionName`, and a `port` to all \
             or none"
        );
    }
    Ok(())
}

fn validate_hosts(config: &Config, hosts: &[Host], sets_host_or_path: bool, at: &Place, report: &mut Report) {
    for (index, host) in hosts.iter().enumerate() {
        host.auth.iter().for_each(|own| validate_auth(config, own, &at.index(index).key("auth"), report));
    }
    let mut invalid = |place: &Place, message: &str| report.add(Code::InvalidConfig, place, message);
    if sets_host_or_path && !hosts.is_empty() {
        invalid(at, "`hosts` replaces `host`, `path` and `pathType`. Move them into the list");
    }
    for (index, host) in hosts.iter().enumerate() {
        for (path, place) in host.paths.iter().zip((0..).map(|path| at.index(index).key("paths").index(path))) {
            if path.strip_prefix == Some(true) && path.path_type != PathType::Prefix {
                invalid(&place.key("stripPrefix"), "only a path of the type `Prefix` has one to strip. Remove this");
            }
            match (path.endpoint, &path.service_name, &path.service_port) {
                (None, Some(_), Some(ServicePort::Name(name))) => {
                    if let Err(error) = name.parse::<PortName>() {
                        invalid(&place.key("servicePort"), &error.to_string());
                    }
                }
                (_, None, None) | (None, Some(_), Some(_)) => {}
                _ => invalid(&place, "give either `endpoint`, or both `serviceName` and `servicePort`"),
            }
        }
    }
}

fn validate_source(source: &Source, at: &Place, report: &mut Report) {
    let account = source.service_account.as_ref().map(|text| text.parse::<Account>());
    account.map(|account| report.check(Code::InvalidConfig, &at.key("serviceAccount"), account));
    report.check_each(Code::InvalidConfig, &at.key("ipBlocks"), &source.ip_blocks, |it| ip_block(it));
}

/// Checks that each field of a login is well formed. Which fields a login needs depends on its gateway.
fn validate_auth(config: &Config, auth: &Auth, at: &Place, report: &mut Report) {
    let mut invalid = |key: &str, message: &str| report.add(Code::InvalidConfig, &at.key(key), message);
    if auth.url.is_some() && auth.mode.is_some_and(|mode| mode != AuthMode::Forward) {
        invalid("url", "only mode `forward` asks a URL. Remove one of them");
    }
    if auth.sign_in.is_some() && auth.url.is_none() {
        invalid("signIn", "a sign-in page guards nothing without `url`. Add `url`");
    }
    for (key, url) in [("url", &auth.url), ("signIn", &auth.sign_in), ("jwksUri", &auth.jwks_uri)] {
        if url.as_deref().is_some_and(|url| !is_url(url)) {
            invalid(key, "write a whole URL that starts with http:// or https://, without spaces or quotes");
        }
    }
    let Allow { users, groups, everyone, user_claim, groups_claim } = auth.allow.clone().unwrap_or_default();
    // If grants name users or groups, `allow` may be there only to say which claims hold them.
    let only_names_claims = !everyone && config.grants_to_logins() && (user_claim.is_some() || groups_claim.is_some());
    if auth.allow.is_some() && everyone != (users.is_empty() && groups.is_empty()) && !only_names_claims {
        invalid("allow", "name `users` or `groups`, or else say `everyone: true`");
    }
    let (issuer, client, secret) =
        (("issuer", &auth.issuer), ("clientID", &auth.client_id), ("clientSecret", &auth.client_secret));
    for (key, text) in [issuer, client, secret, ("provider", &auth.provider), ("keysSecret", &auth.keys_secret)] {
        text.as_ref().map(|text| report.check(Code::InvalidConfig, &at.key(key), check_single_value(text)));
    }
    for (key, words) in [("audiences", &auth.audiences), ("scopes", &auth.scopes)] {
        report.check_each(Code::InvalidConfig, &at.key(key), words, |text| check_single_value(text));
    }
    let at = at.key("allow");
    report.check_each(Code::InvalidConfig, &at.key("users"), &users, |text| check_single_value(text));
    report.check_each(Code::InvalidConfig, &at.key("groups"), &groups, |text| check_literal(text));
    for (key, claim) in chain(Some("userClaim").zip(user_claim), Some("groupsClaim").zip(groups_claim)) {
        report.check(Code::InvalidConfig, &at.key(key), check_claim_name(&claim));
    }
}

fn check_claim_name(text: &str) -> Result<()> {
    names::token(&text.replace(':', "-")).map(drop)
}

fn validate_kubeflow_issuer(config: &Config, report: &mut Report) {
    let (kubeflow, at) = (&config.spec.kubeflow, config.at("kubeflow"));
    let url = |text: &str| {
        ensure!(is_url(text), "write a whole URL that starts with http:// or https://, without spaces or quotes");
        Ok(())
    };
    let fields = [
        ("issuer", &kubeflow.issuer, check_single_value as fn(&str) -> Result<()>),
        ("jwksUri", &kubeflow.jwks_uri, url),
        ("groupsClaim", &kubeflow.groups_claim, check_claim_name),
    ];
    for (key, text, check) in fields {
        text.as_ref().map(|text| report.check(Code::InvalidConfig, &at.key(key), check(text)));
    }
}

/// Checks that every gateway would compare `text` literally.
fn check_literal(text: &str) -> Result<()> {
    ensure!(!text.contains('*'), "{text:?} is a wildcard to some gateways and not to others. List each value");
    ensure!(
        !text.is_empty() && text.trim() == text && !text.contains(char::is_control),
        "{text:?} is empty, or has white space at an end. Write the value alone"
    );
    super::placeholder::near_miss(
        &text.replace(super::placeholder::NAMESPACE, "").replace(super::placeholder::NAME, ""),
    )
    .map_or(Ok(()), |message| Err(anyhow::anyhow!(message)))
}

fn check_single_value(text: &str) -> Result<()> {
    ensure!(!text.trim().contains([' ', ',', ';']), "{text:?} is not one value. Write each as an entry of its own");
    check_literal(text)
}

fn validate_kubeflow_gateway(config: &Config, report: &mut Report) {
    if config.spec.kubeflow_gateway.gateway.as_ref().is_some_and(|it| it.parse::<Account>().is_err()) {
        report.add(Code::InvalidConfig, &config.at("kubeflowGateway.gateway"), "write the Gateway as NAMESPACE/NAME");
    }
    if config.spec.kubeflow_gateway.endpoints.iter().flatten().any(|endpoint| endpoint.is_grpc()) {
        let message = "gRPC cannot live under a path. Give it a host of its own under ingress.hosts";
        report.add(Code::Unsupported, &config.at("kubeflowGateway.endpoints"), message);
    }
}
