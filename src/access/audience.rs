//! Divides the callers of a set of requests into audiences that a message can name, such as "the namespace a".

use std::fmt;

use itertools::chain;

use super::requests::{Class, Dimension, Requests, Set, Space};
use crate::cluster::Installation;
use crate::cluster::kubeflow::GROUPS_HEADER;

/// The limit on wildcard classes, since prefix and suffix wildcards combine to very many. The rest count as one class.
const MOST_WILDCARD_CLASSES: usize = 64;

/// Which namespaces, accounts, users or groups are meant.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Choice {
    /// The values that no policy singles out, and any other values that are treated the same way.
    Other,
    /// The values that match the same wildcards as this example.
    Like(String),
    Is(String),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Audience {
    /// The user who logged in, for callers that come through Kubeflow's gateway.
    pub user: Option<Choice>,
    pub group: Choice,
    pub namespace: Choice,
    /// `None` for plaintext callers.
    pub account: Option<Choice>,
}

pub(super) fn groups_header() -> Dimension {
    Dimension::Header(GROUPS_HEADER.into())
}

/// The formulas that a `Space` needs in order to tell audiences apart.
pub(super) struct Formulas {
    pub plaintext: Requests,
    pub gateway: Requests,
    /// The requests from Kubeflow's gateway that name a user. The gateway demands a login, and then sets that header.
    pub logged_in: Requests,
    pub user: Dimension,
}

impl Formulas {
    pub fn of(installation: &Installation) -> Self {
        let gateway = installation.login_gateway().map_or_else(Requests::none, Requests::from_account);
        let user = Dimension::Header(installation.user_header().into());
        let logged_in = gateway.clone() & Requests::matching(user.clone(), "*");
        Self { plaintext: Requests::plaintext(), gateway, logged_in, user }
    }

    pub fn all(&self) -> impl Iterator<Item = &Requests> {
        [&self.plaintext, &self.gateway, &self.logged_in].into_iter()
    }

    /// Returns the dimensions that distinguish `audience` from other audiences.
    pub fn dimensions(&self, space: &Space, audience: &Audience) -> Vec<Dimension> {
        let headers = audience.user.iter().flat_map(|_| [self.user.clone(), groups_header()]);
        [Dimension::Peer, Dimension::Namespace, Dimension::Account]
            .into_iter()
            .chain(headers)
            .chain(space.groups().into_iter().map(Dimension::Group))
            .collect()
    }

    /// Returns each audience with its part of `set`. A narrow audience is left out as far as a wider one covers it.
    pub fn split(&self, space: &mut Space, set: Set) -> Vec<(Audience, Set)> {
        let mut found = Vec::new();
        let users = space.within(set, &self.logged_in);
        for (by_token, set) in split_by_group(space, users) {
            for (user, set) in split_by_value(space, set, &self.user) {
                for (by_header, set) in split_by_value(space, set, &groups_header()) {
                    let (group, namespace) = (by_header.max(by_token.clone()), Choice::Other);
                    found.push((
                        Audience { user: Some(user.clone()), group, namespace, account: Some(Choice::Other) },
                        set,
                    ));
                }
            }
        }
        let (plaintext, gateway) = (space.within(set, &self.plaintext), space.set(&self.gateway));
        for (namespace, set) in split_by_value(space, plaintext, &Dimension::Namespace) {
            found.push((Audience { user: None, group: Choice::Other, namespace, account: None }, set));
        }
        let identified = space.minus(set, plaintext);
        let identified = space.minus(identified, gateway);
        for (namespace, set) in split_by_value(space, identified, &Dimension::Namespace) {
            for (account, set) in split_by_value(space, set, &Dimension::Account) {
                let (namespace, account) = (namespace.clone(), Some(account));
                found.push((Audience { user: None, group: Choice::Other, namespace, account }, set));
            }
        }
        found
    }
}

/// Splits `set` into parts for users in no group, for users in each single group, and for users who need several.
fn split_by_group(space: &mut Space, set: Set) -> Vec<(Choice, Set)> {
    let (mut found, mut rest) = (Vec::new(), set);
    for name in chain([None], space.groups().into_iter().map(Some)) {
        let members = space.in_groups(name.as_slice());
        let part = space.and(rest, members);
        let covered = space.forget_groups(part);
        let covered = name.iter().fold(covered, |set, name| space.joining(set, name));
        rest = space.minus(rest, covered);
        found.extend((!part.is_empty()).then(|| (name.map_or(Choice::Other, Choice::Is), part)));
    }
    found.extend(space.witness(rest).map(|it| (Choice::Like(it.groups.join(" and ")), rest)));
    found
}

/// Splits `set` along `dimension`. A value is listed only for the requests that `Choice::Other` does not cover.
fn split_by_value(space: &mut Space, set: Set, dimension: &Dimension) -> Vec<(Choice, Set)> {
    let others = space.others(dimension);
    let general = space.and(set, others);
    let covered = space.forget(general, dimension);
    let rest = space.minus(set, covered);
    let mut found = Vec::from_iter((!general.is_empty()).then_some((Choice::Other, general)));
    let (mut unlisted, mut first_unlisted, mut alike) = (Set::NONE, None, 0);
    for Class { example, is_named, set } in space.classes(rest, dimension) {
        alike += usize::from(!is_named);
        if is_named || alike < MOST_WILDCARD_CLASSES {
            found.push((if is_named { Choice::Is(example) } else { Choice::Like(example) }, space.and(rest, set)));
        } else {
            unlisted = space.or(unlisted, set);
            first_unlisted.get_or_insert(example);
        }
    }
    found.extend(first_unlisted.map(|example| (Choice::Like(example), space.and(rest, unlisted))));
    found
}

impl fmt::Display for Audience {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Choice::{Is, Like, Other};
        let place = match &self.namespace {
            Other => "other namespaces".into(),
            Like(name) => format!("namespaces such as {name}"),
            Is(name) => format!("the namespace {name}"),
        };
        match (&self.user, &self.account, &self.namespace) {
            (Some(Other), ..) if self.group != Other => f.write_str("every user"),
            (Some(Other), ..) => f.write_str("every logged-in user"),
            (Some(Like(user)), ..) => write!(f, "users such as {user}"),
            (Some(Is(user)), ..) => write!(f, "the user {user}"),
            (None, None, Other) => f.write_str("plaintext callers"),
            (None, None, _) => write!(f, "plaintext callers of {place}"),
            (None, Some(Other), _) => write!(f, "callers of {place}"),
            (None, Some(Like(account)), _) => write!(f, "accounts such as {account} of {place}"),
            (None, Some(Is(account)), Is(namespace)) => write!(f, "{namespace}/{account}"),
            (None, Some(Is(account)), _) => write!(f, "the account {account} of {place}"),
        }?;
        match &self.group {
            Other => Ok(()),
            Like(group) => write!(f, " in groups such as {group}"),
            Is(group) => write!(f, " in the group {group}"),
        }
    }
}
