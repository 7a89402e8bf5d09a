//! Reads `access.grants` into a list in which each entry gives one role to one grantee.

use std::collections::HashSet;
use std::rc::Rc;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::placeholder::NAMESPACE;
use super::ranges::ip_block;
use super::{AccessRole, Platform, Principal, RoleGrant, Spec, names};
use crate::krm::Place;
use crate::report::{Code, Report};

#[derive(Clone, Debug, PartialEq)]
pub enum Grantee {
    User(String),
    Group(String),
    /// A single account, in a named namespace or in the workload's own.
    Account(Principal),
    Addresses(Vec<String>),
}

#[derive(Clone, Debug)]
pub struct ResolvedGrant {
    pub role: AccessRole,
    pub to: Grantee,
    pub place: Place,
    /// The prefixes of Serve's paths to which the grant is limited, without a final slash. `None` means all paths.
    pub paths: Option<Rc<[String]>>,
    /// The profiles in which the grant holds. Here and in `workloads`, `None` means all.
    profiles: Option<Rc<HashSet<String>>>,
    workloads: Option<Rc<HashSet<String>>>,
}

impl Grantee {
    /// Whether the grantee is a user or a group, which only a gateway's login can identify.
    pub fn logs_in(&self) -> bool {
        matches!(self, Self::User(_) | Self::Group(_))
    }
}

impl ResolvedGrant {
    pub fn holds_for(&self, namespace: Option<&str>, workload: &str) -> bool {
        self.profiles.as_ref().is_none_or(|names| namespace.is_some_and(|it| names.contains(it)))
            && self.workloads.as_ref().is_none_or(|names| names.contains(workload))
    }

    /// Whether the grant depends on the workload's namespace, by `profiles` or by `{namespace}` in a user or group.
    pub fn needs_namespace(&self) -> bool {
        self.profiles.is_some()
            || matches!(&self.to, Grantee::User(name) | Grantee::Group(name) if name.contains(NAMESPACE))
    }
}

/// Reads the grants of `spec`. `place` is the place of `access.grants`.
pub(super) fn read(spec: &Spec, place: &Place, report: &mut Report) -> Vec<ResolvedGrant> {
    let mut granted = Vec::new();
    for (index, grant) in spec.access.grants.iter().enumerate() {
        let place = place.index(index);
        let grantees = grantees(grant, spec, &place, report);
        let role = grant.role.ok_or("give the grant a role: view, serve, metrics or run");
        let Some(role) = report.check(Code::InvalidGrant, &place.key("role"), role) else { continue };
        if role != AccessRole::Metrics && !grant.ip_blocks.is_empty() {
            let message = "an address does not say who calls, so only the role `metrics` takes one. Name `accounts`, \
                           or put a controller's addresses in ingress.source.ipBlocks";
            report.add(Code::InvalidGrant, &place.key("ipBlocks"), message);
        }
        if grant.profiles.as_ref().is_some_and(Vec::is_empty) {
            let message = "this names no profile. Name one, or leave the field out for each";
            report.add(Code::InvalidGrant, &place.key("profiles"), message);
        }
        if role != AccessRole::Serve && grant.paths.is_some() {
            let message =
                format!("only the role `serve` can be limited to paths, so `{role}` would hold for all. Remove them");
            report.add(Code::InvalidGrant, &place.key("paths"), message);
        }
        let paths = grant.paths.as_ref().map(|texts| {
            let paths = report.check_each(Code::InvalidGrant, &place.key("paths"), texts, |text| parse_path(text));
            paths.into_iter().map(|(path, _)| path).unique().collect::<Rc<_>>()
        });
        let profiles = grant.profiles.as_ref().map(|names| Rc::new(names.iter().map(ToString::to_string).collect()));
        let workloads = grant.workloads.as_ref().map(|names| Rc::new(names.iter().map(ToString::to_string).collect()));
        granted.extend(grantees.into_iter().map(|(to, place)| {
            let (paths, profiles, workloads) = (paths.clone(), profiles.clone(), workloads.clone());
            ResolvedGrant { role, to, place, paths, profiles, workloads }
        }));
    }
    if spec.platform == Platform::None && granted.iter().any(|it| !it.to.logs_in()) {
        let message = "platform `none` has no mesh to tell accounts and their roles apart, so everyone would run code. \
                       Choose `istio` or `kubeflow`, or name those pods in networkPolicy.from";
        report.add(Code::InvalidGrant, place, message);
    }
    granted
}

fn grantees(grant: &RoleGrant, spec: &Spec, place: &Place, report: &mut Report) -> Vec<(Grantee, Place)> {
    let RoleGrant { users, groups, accounts, ip_blocks, .. } = grant;
    if [users, groups, accounts, ip_blocks].iter().all(|it| it.is_empty()) {
        let message = "this grant names nobody. Add `users: [LOGIN]`, `groups: [NAME]` or \
                       `accounts: [NAMESPACE/ACCOUNT]`, or remove it";
        report.add(Code::InvalidGrant, place, message);
    }
    let has_login = spec.platform == Platform::Kubeflow || spec.http_route.is_some();
    for (key, _) in [("users", users), ("groups", groups)].iter().filter(|(_, it)| !has_login && !it.is_empty()) {
        let message = "only Kubeflow's gateway, Envoy Gateway and Istio's Gateway know which user calls. Use platform \
                       `kubeflow` or `httpRoute`, or name `accounts`";
        report.add(Code::UsersWithoutGateway, &place.key(key), message);
    }
    let mut read = |key, texts: &Vec<String>, one: fn(&str) -> Result<Grantee>| {
        report.check_each(Code::InvalidGrant, &place.key(key), texts, |text| one(text))
    };
    let mut found = read("users", users, |text| parse_user(text).map(Grantee::User));
    found.extend(read("groups", groups, |text| parse_group(text).map(Grantee::Group)));
    found.extend(read("accounts", accounts, |text| parse_account(text).map(Grantee::Account)));
    report.check_each(Code::InvalidGrant, &place.key("ipBlocks"), ip_blocks, |block| ip_block(block));
    if !ip_blocks.is_empty() {
        found.push((Grantee::Addresses(ip_blocks.clone()), place.key("ipBlocks")));
    }
    found
}

fn parse_user(text: &str) -> Result<String> {
    let name = text.trim();
    ensure!(!name.contains('*'), "{name:?} is a wildcard, and would admit users whom nobody named. List each login");
    ensure!(
        !name.is_empty() && !name.contains(|c: char| c.is_whitespace() || c.is_control() || ",;".contains(c)),
        "{name:?} is not one login. Write each as an entry of its own, such as [ana@example.com, bo@example.com]"
    );
    refuse_unknown_placeholders(name)
}

/// Checks a group's name. Unlike a login, it may have spaces and commas, as names from LDAP do.
fn parse_group(text: &str) -> Result<String> {
    let name = text.trim();
    ensure!(!name.contains('*'), "{name:?} is a wildcard, and would admit groups that nobody named. List each group");
    ensure!(!name.is_empty() && !name.contains(char::is_control), "{name:?} is not the name of a group. Write one");
    refuse_unknown_placeholders(name)
}

fn refuse_unknown_placeholders(name: &str) -> Result<String> {
    ensure!(
        !name.replace(NAMESPACE, "").contains(['{', '}']),
        "{name:?} has braces, and the only placeholder here is `{NAMESPACE}`"
    );
    Ok(name.into())
}

fn parse_path(text: &str) -> Result<String> {
    const LONGEST: usize = 256;
    let path = text.trim();
    ensure!(path.starts_with('/'), "{path:?} is not a path. Start it with `/`");
    ensure!(!path.contains('*'), "{path:?} has a wildcard. Leave it out, since a path covers all that lies below it");
    ensure!(
        path.len() <= LONGEST && path.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/-_.:~".contains(&byte)),
        "{path:?} is not a plain prefix. Use at most {LONGEST} letters, digits and `/-_.:~`"
    );
    ensure!(
        !path.contains("//") && path.split('/').all(|segment| segment != "." && segment != ".."),
        "no request arrives with `//`, `.` or `..` as in {path:?}. Remove them"
    );
    Ok(path.trim_end_matches('/').into())
}

fn parse_account(text: &str) -> Result<Principal> {
    const FORM: &str = "Write NAMESPACE/ACCOUNT, or ACCOUNT alone for the workload's own namespace";
    let text = text.trim();
    ensure!(!text.contains('@'), "{text:?} looks like a login. Move it to `users`");
    if !text.contains(['/', '*']) {
        return Ok(Principal::OwnAccount(names::object(text)?.into()));
    }
    match text.parse() {
        Ok(single @ (Principal::Account(_) | Principal::OwnAccount(_))) => Ok(single),
        _ => bail!("{text:?} is not a single account. {FORM}"),
    }
}
