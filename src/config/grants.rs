//! `access.grants`, read into one role for one grantee.

use std::collections::HashSet;
use std::rc::Rc;

use anyhow::{Result, bail, ensure};

use super::placeholder::NAMESPACE;
use super::ranges::ip_block;
use super::{AccessRole, Platform, Principal, RoleGrant, Spec, names};
use crate::krm::Place;
use crate::report::{Code, Report};

#[derive(Clone, Debug, PartialEq)]
pub enum Grantee {
    /// A Kubeflow login.
    User(String),
    /// A single account, in a named namespace or in the workload's own.
    Account(Principal),
    Addresses(Vec<String>),
}

#[derive(Clone, Debug)]
pub struct Granted {
    pub role: AccessRole,
    pub to: Grantee,
    pub place: Place,
    /// Nothing for each.
    profiles: Option<Rc<HashSet<String>>>,
}

impl Granted {
    pub fn holds_in(&self, namespace: Option<&str>) -> bool {
        self.profiles.as_ref().is_none_or(|names| namespace.is_some_and(|it| names.contains(it)))
    }

    pub fn needs_namespace(&self) -> bool {
        self.profiles.is_some() || matches!(&self.to, Grantee::User(name) if name.contains(NAMESPACE))
    }
}

/// `place` is that of the list.
pub(super) fn read(spec: &Spec, place: &Place, report: &mut Report) -> Vec<Granted> {
    let mut granted = Vec::new();
    for (index, grant) in spec.access.grants.iter().enumerate() {
        let place = place.index(index);
        let grantees = grantees(grant, spec.platform, &place, report);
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
        let profiles = grant.profiles.as_ref().map(|names| Rc::new(names.iter().map(ToString::to_string).collect()));
        granted.extend(grantees.into_iter().map(|(to, place)| Granted { role, to, place, profiles: profiles.clone() }));
    }
    if spec.platform == Platform::None && !granted.is_empty() {
        let message = "platform `none` has no mesh to tell callers and roles apart, so everyone would run code. Choose \
                       `istio` or `kubeflow`, or remove the grants";
        report.add(Code::InvalidGrant, place, message);
    }
    granted
}

fn grantees(grant: &RoleGrant, platform: Platform, place: &Place, report: &mut Report) -> Vec<(Grantee, Place)> {
    if grant.users.is_empty() && grant.accounts.is_empty() && grant.ip_blocks.is_empty() {
        let message = "this grant names nobody. Add `users: [LOGIN]` or `accounts: [NAMESPACE/ACCOUNT]`, or remove it";
        report.add(Code::InvalidGrant, place, message);
    }
    if platform != Platform::Kubeflow && !grant.users.is_empty() {
        let message = "only Kubeflow's gateway says which user calls. Use platform `kubeflow`, or name `accounts`";
        report.add(Code::UsersWithoutGateway, &place.key("users"), message);
    }
    let mut found =
        report.check_each(Code::InvalidGrant, &place.key("users"), &grant.users, |text| user(text).map(Grantee::User));
    found.extend(report.check_each(Code::InvalidGrant, &place.key("accounts"), &grant.accounts, |text| {
        account(text).map(Grantee::Account)
    }));
    report.check_each(Code::InvalidGrant, &place.key("ipBlocks"), &grant.ip_blocks, |block| ip_block(block));
    if !grant.ip_blocks.is_empty() {
        found.push((Grantee::Addresses(grant.ip_blocks.clone()), place.key("ipBlocks")));
    }
    found
}

fn user(text: &str) -> Result<String> {
    let name = text.trim();
    ensure!(!name.contains('*'), "{name:?} is a wildcard, and would admit users whom nobody named. List each login");
    ensure!(
        !name.is_empty() && !name.contains(|c: char| c.is_whitespace() || c.is_control() || ",;".contains(c)),
        "{name:?} is not one login. Write each as an entry of its own, such as [ana@example.com, bo@example.com]"
    );
    ensure!(
        !name.replace(NAMESPACE, "").contains(['{', '}']),
        "{name:?} has braces, and the only placeholder here is `{NAMESPACE}`"
    );
    Ok(name.into())
}

fn account(text: &str) -> Result<Principal> {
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
