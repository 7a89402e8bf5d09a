//! A set of requests, as a formula.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::ops::{BitAnd, BitOr, Not};
use std::rc::Rc;

use by_address::ByAddress;
use ipnet::IpNet;

use super::glob::Glob;
use crate::krm::Labels;

/// Something in which requests differ. The order is that of the diagrams' variables.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Dimension {
    Port,
    /// 0 for plaintext. Else the caller's trust domain, counted from 1.
    Peer,
    /// Where the calling pod runs. A plaintext caller has one too, though no sidecar learns it.
    Namespace,
    Account,
    Method,
    /// After normalization, with its query.
    Path,
    Host,
    /// By lower-case name.
    Header(String),
    /// Whether the verified token of a Kubeflow user lists this group.
    Group(String),
    SourceIp,
    RemoteIp,
    DestinationIp,
    Sni,
    JwtPrincipal,
    /// Holds or does not, whatever else does.
    Fact {
        /// As it reads after "depends on".
        condition: String,
        key: String,
    },
}

pub(super) const JWT: &str = "the caller's JWT";

impl Dimension {
    /// What a verdict depends on if it differs along this dimension. Nothing if the caller chooses its value, or if
    /// manifests show it.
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
    /// Both ends included.
    Between(u128, u128),
    Is(String),
    Matches(Glob),
    /// One of these that another test spells out. The others count as any unnamed value, so that thousands cost nothing.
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

/// Combine with `&`, `|` and `!`; for many, with [`Requests::all`] and [`Requests::any`]. A clone is cheap, and is
/// evaluated only once.
#[derive(Clone, Debug)]
pub struct Requests(pub(super) Rc<Term>);

/// IPv4 addresses take the numbers below this one, in place of the obsolete `::/96`.
pub(super) const FIRST_IPV6: u128 = 1 << 32;

/// A usual address between two numbers, or else the second of them, since a block's first names the block.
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

    /// Whether it is every request or none, if its wording shows that.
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

    /// Both ends included.
    pub fn ports(first: u16, last: u16) -> Self {
        Self::test(Dimension::Port, Test::Between(first.into(), last.into()))
    }

    pub fn port(port: u16) -> Self {
        Self::ports(port, port)
    }

    /// Those without mTLS, and so without an identity.
    pub fn plaintext() -> Self {
        Self::test(Dimension::Peer, Test::Between(0, 0))
    }

    pub fn is(dimension: Dimension, value: &str) -> Self {
        Self::test(dimension, Test::Is(value.into()))
    }

    /// Those from one of `namespaces` that some other formula of the question names.
    pub fn from_named(namespaces: &Rc<HashMap<String, Labels>>) -> Self {
        Self::test(Dimension::Namespace, Test::NamedAmong(ByAddress(Rc::clone(namespaces))))
    }

    /// For a header: it is sent, even if empty.
    pub fn present(dimension: Dimension) -> Self {
        Self::test(dimension, Test::Present)
    }

    /// By one of Istio's patterns: `*`, `*suffix`, `prefix*` or a value.
    pub fn matching(dimension: Dimension, pattern: &str) -> Self {
        match Glob::of_pattern(pattern) {
            _ if pattern == "*" => Self::present(dimension.clone()) & !Self::is(dimension, ""),
            glob => Self::glob(dimension, glob),
        }
    }

    pub(super) fn glob(dimension: Dimension, glob: Glob) -> Self {
        Self::test(dimension, glob.literal().map_or(Test::Matches(glob), Test::Is))
    }

    /// By a value of Istio's `paths`, whatever the query.
    pub fn path(pattern: &str) -> Self {
        Glob::of_path(pattern).map_or_else(Self::none, |glob| Self::glob(Dimension::Path, glob))
    }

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

    /// Something that manifests do not show. Facts with the same `condition` and `key` are one.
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
    /// Every request to one of them.
    pub(in crate::access) fn requests(&self) -> Requests {
        Requests::any(self.ranges().map(|(first, last)| Requests::ports(first, last)))
    }
}
