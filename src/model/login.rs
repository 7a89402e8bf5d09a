//! Describes the login in front of a route, and decides which callers pass that login.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::Serialize;

use super::Operation;
use crate::config::{names, text_matches};
use crate::istio::Verdict;

/// The kind of login in front of a route that raygate writes or reads. The weakest kind comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display, Serialize)]
#[strum(serialize_all = "camelCase")]
#[serde(rename_all = "camelCase")]
pub enum Login {
    #[default]
    None,
    /// Something that raygate cannot read may be a login.
    Unverified,
    RayToken,
    /// The ingress controller or gateway checks callers, itself or through a login service.
    Controller,
    Kubeflow,
}

/// A guard that would have more alternatives than this is collapsed into one demand with a digest.
const MAX_ALTERNATIVES: usize = 20_000;
/// These claims name a user or their groups, so a user who is not among the listed values does not pass.
const IDENTITY_CLAIMS: [&str; 4] = ["email", "sub", "preferred_username", "groups"];

/// A demand is one condition that a gateway puts on a request. Where a variant has a text that is not displayed, that
/// text holds settings, so that demands with different settings are unequal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
pub enum Demand {
    /// A token of this issuer. The second text holds what else decides which tokens count, such as the keys' URL.
    #[display("a token of {_0}")]
    Token(String, String),
    /// The consent of a login service that decides by itself. The second text holds all of its settings.
    #[display("{_0}")]
    Service(String, String),
    /// The token's claim of this name has this value.
    #[display("{_0}={_1}")]
    Claim(String, String),
    /// The claim has none of these values.
    #[display("not {_0}={}", _1.join(" or "))]
    Lacks(String, Vec<String>),
    /// The request matches this operation.
    #[display("{_0}")]
    Only(Operation),
    /// A login of which only the kind is known, with its settings.
    #[display("the login `{_0}`")]
    Login(Login, String),
    /// A check that raygate cannot judge, which may or may not refuse an anonymous caller.
    #[display("{_0}")]
    Unread(String, String),
    /// A limit on requests, which an anonymous caller can meet by choosing the request.
    #[display("{_0}")]
    Limit(String, String),
}

impl Demand {
    fn login(&self) -> Login {
        match self {
            Self::Token(..) | Self::Service(..) | Self::Claim(..) => Login::Controller,
            Self::Login(login, _) => *login,
            Self::Unread(..) => Login::Unverified,
            Self::Limit(..) | Self::Lacks(..) | Self::Only(_) => Login::None,
        }
    }

    fn is_met(&self, names: &[String], request: Option<(&str, &str)>) -> Verdict {
        match self {
            Self::Only(operation) => match request {
                Some((method, path)) if operation.matches(method, path) => Verdict::Yes,
                Some(_) => Verdict::No,
                None => Verdict::Conditional,
            },
            // The issuer and the audience of a user's token are not known.
            Self::Lacks(claim, _) if claim == "aud" => Verdict::Conditional,
            Self::Lacks(claim, values) => {
                match values.iter().map(|value| Self::Claim(claim.clone(), value.clone()).is_met(names, None)).max() {
                    Some(Verdict::Yes) => Verdict::No,
                    Some(Verdict::Conditional) => Verdict::Conditional,
                    _ => Verdict::Yes,
                }
            }
            _ if names.is_empty() && self.login() > Login::Unverified => Verdict::No,
            Self::Token(..) | Self::Login(Login::Kubeflow, _) => Verdict::Yes,
            Self::Claim(claim, _) if claim == "aud" => Verdict::Yes,
            Self::Claim(claim, value) => {
                let (user, groups) = names.split_at(1);
                let own = if claim == "groups" {
                    groups
                } else if IDENTITY_CLAIMS.contains(&&**claim) {
                    user
                } else {
                    names
                };
                match own.iter().any(|name| text_matches(value, name)) {
                    true => Verdict::Yes,
                    false if IDENTITY_CLAIMS.contains(&&**claim) => Verdict::No,
                    false => Verdict::Conditional,
                }
            }
            Self::Service(..) | Self::Login(..) | Self::Unread(..) | Self::Limit(..) => Verdict::Conditional,
        }
    }
}

/// A guard says who passes a gateway, as a set of alternatives called ways. A request passes if it meets all the
/// demands of one way, so a guard with no way admits nobody.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Guard(BTreeSet<BTreeSet<Demand>>);

impl From<Demand> for Guard {
    fn from(demand: Demand) -> Self {
        Self([[demand].into()].into())
    }
}

impl Guard {
    pub fn open() -> Self {
        Self([BTreeSet::new()].into())
    }

    /// Returns the guard of a login of which only the kind is known.
    pub fn of_kind(login: Login) -> Self {
        match login {
            Login::None => Self::open(),
            Login::Unverified => Demand::Unread("something that raygate cannot read".into(), String::new()).into(),
            _ => Demand::Login(login, String::new()).into(),
        }
    }

    pub fn any<T: Into<Self>>(guards: impl IntoIterator<Item = T>) -> Self {
        let ways: BTreeSet<_> = guards.into_iter().flat_map(|guard| guard.into().0).collect();
        if ways.contains(&BTreeSet::new()) { Self::open() } else { Self(ways) }
    }

    pub fn all<T: Into<Self>>(guards: impl IntoIterator<Item = T>) -> Self {
        guards.into_iter().fold(Self::open(), |all, guard| all.and(&guard.into()))
    }

    #[must_use]
    pub fn and(&self, other: &Self) -> Self {
        if self.0.len().saturating_mul(other.0.len()) > MAX_ALTERNATIVES {
            let (text, digest) = ("one of very many rules".to_owned(), names::digest(&format!("{self:?}{other:?}")));
            return match self.login().max(other.login()) {
                Login::None => Demand::Limit(text, digest),
                Login::Unverified => Demand::Unread(text, digest),
                _ => Demand::Service(text, digest),
            }
            .into();
        }
        let ways: BTreeSet<_> = self.0.iter().cartesian_product(&other.0).map(|(a, b)| a | b).collect();
        // A way that demands one thing more than another adds nothing.
        let is_needed = |way: &&BTreeSet<Demand>| !way.iter().any(|it| ways.contains(&(*way - &[it.clone()].into())));
        Self(ways.iter().filter(is_needed).cloned().collect())
    }

    /// Returns the login of the guard's weakest way.
    pub fn login(&self) -> Login {
        let of_way = |way: &BTreeSet<Demand>| way.iter().map(Demand::login).max().unwrap_or_default();
        self.0.iter().map(of_way).min().unwrap_or(Login::Controller)
    }

    /// Whether a caller passes. `names` holds a user and then their groups, and is empty for a caller with no login.
    /// `request` is the method and the path that the gateway gets, if they are known.
    pub fn admits(&self, names: &[String], request: Option<(&str, &str)>) -> Verdict {
        let of_way =
            |way: &BTreeSet<Demand>| way.iter().map(|it| it.is_met(names, request)).min().unwrap_or(Verdict::Yes);
        self.0.iter().map(of_way).max().unwrap_or(Verdict::No)
    }

    /// Returns the path prefixes to which some of the guard's ways are limited.
    pub fn prefixes(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .flatten()
            .filter_map(|it| if let Demand::Only(operation) = it { operation.prefix() } else { None })
    }

    /// Returns the ways of this guard that admit somebody whom `other` does not admit.
    #[must_use]
    pub fn beyond(&self, other: &Self) -> Self {
        let new = self.0.difference(&other.0).filter(|way| !other.0.iter().any(|known| known.is_subset(way)));
        Self(new.cloned().collect())
    }

    /// Whether [`Self::describe_alternatives`] says more than [`Self::login`].
    pub fn tells_who_passes(&self) -> bool {
        self.login() != Login::None && !self.0.iter().flatten().any(|it| matches!(it, Demand::Login(..)))
    }

    /// Names up to three demands that raygate cannot read, worded to follow "depends on".
    pub fn unread(&self) -> String {
        self.0
            .iter()
            .flatten()
            .filter(|it| matches!(it, Demand::Unread(..)))
            .map(ToString::to_string)
            .unique()
            .take(3)
            .join("; and on ")
    }

    /// Describes each way in words.
    pub fn describe_alternatives(&self) -> Vec<String> {
        let words = |way: &BTreeSet<Demand>| if way.is_empty() { "anyone".into() } else { way.iter().join(", ") };
        self.0.iter().map(words).dedup().collect()
    }
}
