//! Translates a set of requests back across a proxy, which changes the port or the caller of what it forwards.

use super::formula::{FIRST_IPV6, Term, Test};
use super::{Dimension, Requests};
use crate::config::Account;

impl Requests {
    /// Returns the requests that would be in this set if they were sent to `port`.
    pub fn if_sent_to(&self, port: u16) -> Self {
        self.replacing_tests(&|dimension, test| {
            (*dimension == Dimension::Port).then(|| Self::every_if(test.matches_number(port.into())))
        })
    }

    /// Returns the requests that would be in this set if `proxy` sent them, from an address of its own.
    pub fn if_sent_by(&self, proxy: &Account) -> Self {
        self.replacing_tests(&|dimension, test| match dimension {
            Dimension::Peer => Some(Self::every_if(test.matches_number(1))),
            Dimension::Namespace => Some(Self::every_if(test.matches_name(&proxy.namespace))),
            Dimension::Account => Some(Self::every_if(test.matches_name(&proxy.name))),
            Dimension::SourceIp if *test == Test::Between(0, FIRST_IPV6 - 1) => Some(Self::every()),
            Dimension::SourceIp => Some(Self::fact("the waypoint's address", format!("{test:?}"))),
            _ => None,
        })
    }

    fn every_if(holds: bool) -> Self {
        if holds { Self::every() } else { Self::none() }
    }

    fn replacing_tests(&self, replacement: &impl Fn(&Dimension, &Test) -> Option<Self>) -> Self {
        match &*self.0 {
            Term::Test(dimension, test) => replacement(dimension, test).unwrap_or_else(|| self.clone()),
            Term::Not(inner) => !inner.replacing_tests(replacement),
            Term::All(parts) => Self::all(parts.iter().map(|part| part.replacing_tests(replacement))),
            Term::Any(parts) => Self::any(parts.iter().map(|part| part.replacing_tests(replacement))),
        }
    }
}

impl Test {
    fn matches_number(&self, number: u128) -> bool {
        matches!(self, Self::Between(first, last) if (*first..=*last).contains(&number))
    }

    fn matches_name(&self, name: &str) -> bool {
        match self {
            Self::Is(text) => text == name,
            Self::Matches(glob) => glob.after(name).iter().any(|rest| rest.0.is_empty() || rest.is_star()),
            Self::NamedAmong(all) => all.contains_key(name),
            Self::Present => true,
            Self::Between(..) => false,
        }
    }
}
