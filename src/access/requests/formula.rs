//! Describes a set of requests as a Boolean formula over their properties, such as port, caller and path.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::ops::{BitAnd, BitOr, Not};
use std::rc::Rc;

use by_address::ByAddress;
use ipnet::IpNet;

use super::glob::Glob;
use crate::krm::Labels;

/// A property in which requests differ. The variants are in the order of the decision diagrams' variables.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Dimension {
    Port,
    /// The value is 0 for plaintext, and else the position of the caller's trust domain, counted from 1.
    Peer,
    /// The namespace of the calling pod. A plaintext caller has a namespace too, though no sidecar learns it.
    Namespace,
    Account,
    Method,
    /// The path after normalization, with its query.
    Path,
    Host,
    /// A header, by its name in lower case.
    Header(String),
    /// Whether the verified token of a Kubeflow user lists this group.
    Group(String),
    SourceIp,
    RemoteIp,
    DestinationIp,
    Sni,
    JwtPrincipal,
    /// A fact that manifests do not show. It is true or false independently of every other dimension.
    Fact {
        /// The words that follow "depends on" in a message.
        condition: String,
        key: String,
    },
}

pub(super) const JWT: &str = "the caller's JWT";

impl Dimension {
    /// Returns what a verdict depends on if it differs along this dimension. Returns `None` if the caller chooses the
    /// value, or if manifests show the value.
    pub fn condition(&self) -> Option<&str> {
        Some(match self {
            Self::SourceIp => "the caller's address",
            Self::RemoteIp => "the caller's original address",
            Self::DestinationIp => "the pod's address",
            Self::Sni => "the TLS server name",
            Self::JwtPrincipal => JWT,
            Self::Fact { condition, .. } => condition,
            _ => return None,
        })
    }

    pub(super) fn is_address(&self) -> bool {
        matches!(self, Self::SourceIp | Self::RemoteIp | Self::DestinationIp)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Test {
    /// The number lies in this range, with both ends included.
    Between(u128, u128),
    Is(String),
    Matches(Glob),
    /// The value is a key of this map, and another test names it. The other keys count as unnamed values, so that
    /// thousands of them cost nothing.
    NamedAmong(ByAddress<Rc<HashMap<String, Labels>>>),
    Present,
}

#[derive(Debug)]
pub(super) enum Term {
    Test(Dimension, Test),
    Not(Requests),
    All(Vec<Requests>),
    Any(Vec<Requests>),
}

/// A set of requests. Combine sets with `&`, `|` and `!`, or many with [`Requests::all`] and [`Requests::any`]. A clone
/// is cheap, and is evaluated only once.
#[derive(Clone, Debug)]
pub struct Requests(pub(super) Rc<Term>);

/// IPv4 addresses are the numbers below this constant, in place of the obsolete block `::/96`.
pub(super) const FIRST_IPV6: u128 = 1 << 32;

/// Picks an example address in a range: a familiar one, or else the second, since a block's first names the block.
pub(super) fn address(least: u128, greatest: u128) -> IpAddr {
    let usual = [Ipv4Addr::new(10, 0, 0, 1).to_bits().into(), Ipv6Addr::new(0xfd00, 0, 0, 0, 0, 0, 0, 1).to_bits()];
    let usual = usual.into_iter().find(|number| (least..=greatest).contains(number));
    let number = usual.unwrap_or(least.saturating_add(1).min(greatest));
    u32::try_from(number).map_or_else(|_| Ipv6Addr::from(number).into(), |number| Ipv4Addr::from(number).into())
}

impl Requests {
    pub fn every() -> Self {
        Self(Rc::new(Term::All(Vec::new())))
    }

    pub fn none() -> Self {
        Self(Rc::new(Term::Any(Vec::new())))
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(parts, true)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(parts, false)
    }

    /// Returns the intersection of `parts` if `all` is true, and else their union.
    fn joined(parts: impl IntoIterator<Item = Self>, all: bool) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            match part.constant() {
                Some(value) if value == all => {}
                Some(_) => return part,
                None => kept.push(part),
            }
        }
        match <[Self; 1]>::try_from(kept) {
            Ok([only]) => only,
            Err(kept) => Self(Rc::new(if all { Term::All(kept) } else { Term::Any(kept) })),
        }
    }

    /// Returns `Some(true)` if the formula is literally every request, and `Some(false)` if it is literally none.
    pub fn constant(&self) -> Option<bool> {
        match &*self.0 {
            Term::All(parts) if parts.is_empty() => Some(true),
            Term::Any(parts) if parts.is_empty() => Some(false),
            _ => None,
        }
    }

    pub(super) fn test(dimension: Dimension, test: Test) -> Self {
        Self(Rc::new(Term::Test(dimension, test)))
    }

    /// Returns the requests to the ports from `first` to `last`, both included.
    pub fn ports(first: u16, last: u16) -> Self {
        Self::test(Dimension::Port, Test::Between(first.into(), last.into()))
    }

    pub fn port(port: u16) -> Self {
        Self::ports(port, port)
    }

    /// Returns the requests without mTLS, and so without an identity.
    pub fn plaintext() -> Self {
        Self::test(Dimension::Peer, Test::Between(0, 0))
    }

    pub fn is(dimension: Dimension, value: &str) -> Self {
        Self::test(dimension, Test::Is(value.into()))
    }

    /// Returns the requests from those of `namespaces` that another formula of the question names.
    pub fn from_named(namespaces: &Rc<HashMap<String, Labels>>) -> Self {
        Self::test(Dimension::Namespace, Test::NamedAmong(ByAddress(Rc::clone(namespaces))))
    }

    /// Returns the requests that send the header `dimension`, even with an empty value.
    pub fn present(dimension: Dimension) -> Self {
        Self::test(dimension, Test::Present)
    }

    /// Returns the requests whose value matches one of Istio's patterns: `*`, `*suffix`, `prefix*` or an exact value.
    pub fn matching(dimension: Dimension, pattern: &str) -> Self {
        match Glob::of_pattern(pattern) {
            _ if pattern == "*" => Self::present(dimension.clone()) & !Self::is(dimension, ""),
            glob => Self::glob(dimension, glob),
        }
    }

    pub(super) fn glob(dimension: Dimension, glob: Glob) -> Self {
        Self::test(dimension, glob.literal().map_or(Test::Matches(glob), Test::Is))
    }

    /// Returns the requests that a value of Istio's `paths` matches, whatever their query.
    pub fn path(pattern: &str) -> Self {
        Glob::of_path(pattern).map_or_else(Self::none, |glob| Self::glob(Dimension::Path, glob))
    }

    /// Returns the requests whose IP address along `dimension` lies in `block`.
    pub fn within(dimension: Dimension, block: IpNet) -> Self {
        let (first, last) = match block {
            IpNet::V4(block) => (block.network().to_bits().into(), block.broadcast().to_bits().into()),
            IpNet::V6(block) => (block.network().to_bits().max(FIRST_IPV6), block.broadcast().to_bits()),
        };
        if first <= last { Self::test(dimension, Test::Between(first, last)) } else { Self::none() }
    }

    pub fn in_group(name: &str) -> Self {
        Self::test(Dimension::Group(name.into()), Test::Between(1, 1))
    }

    /// Stands for a fact that manifests do not show. Facts with the same `condition` and `key` are the same fact.
    pub fn fact(condition: impl Into<String>, key: impl Into<String>) -> Self {
        Self::test(Dimension::Fact { condition: condition.into(), key: key.into() }, Test::Between(1, 1))
    }
}

impl BitAnd for Requests {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self::all([self, other])
    }
}

impl BitOr for Requests {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::any([self, other])
    }
}

impl Not for Requests {
    type Output = Self;

    fn not(self) -> Self {
        match self.constant() {
            Some(true) => Self::none(),
            Some(false) => Self::every(),
            None => Self(Rc::new(Term::Not(self))),
        }
    }
}

impl crate::config::Ports {
    /// Returns every request to one of these ports.
    pub(in crate::access) fn requests(&self) -> Requests {
        Requests::any(self.ranges().map(|(first, last)| Requests::ports(first, last)))
    }
}
