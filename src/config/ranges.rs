//! Ranges of ports and of addresses, and versions.

use std::collections::BTreeSet;
use std::net::IpAddr;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use ipnet::IpNet;

/// Each port becomes a listener and a cluster in every sidecar of the namespace.
pub(super) const MAX_PORTS: usize = 1000;

/// A range of worker ports, both ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PortRange {
    first: u16,
    last: u16,
}

impl PortRange {
    pub fn new(first: u16, last: u16) -> Result<Self> {
        ensure!(
            1024 <= first && first <= last,
            "{first}-{last} is not a range of ports from 1024 up. Put the lower first"
        );
        ensure!(
            usize::from(last - first) < MAX_PORTS,
            "{first}-{last} has more than {MAX_PORTS} ports, and each takes memory in every sidecar of the namespace. \
             Narrow the range"
        );
        Ok(Self { first, last })
    }

    /// Ray's first worker port onwards: two ports for each CPU and twenty to spare, at least 50.
    pub fn for_cpus(cpus: u16) -> Self {
        let count = cpus.saturating_mul(2).saturating_add(20).clamp(50, 1000);
        Self { first: 10002, last: 10001 + count }
    }

    /// The first range of this size, from here up, that holds none of `taken`. Itself if there is none.
    #[must_use]
    pub fn clear_of(self, taken: &BTreeSet<u16>) -> Self {
        let starts =
            std::iter::once(self.first).chain(taken.range(self.first..).filter_map(|port| port.checked_add(1)));
        let mut ranges =
            starts.filter_map(|first| Some(Self { first, last: first.checked_add(self.last - self.first)? }));
        ranges.find(|range| taken.range(range.first..=range.last).next().is_none()).unwrap_or(self)
    }

    pub fn first(self) -> u16 {
        self.first
    }

    pub fn last(self) -> u16 {
        self.last
    }
}

impl FromStr for PortRange {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let ends = text.split_once('-').and_then(|(a, b)| Some((a.trim().parse().ok()?, b.trim().parse().ok()?)));
        let (first, last) =
            ends.with_context(|| format!("{text:?} is not a port range. Write it as \"10002-10101\""))?;
        Self::new(first, last)
    }
}

/// A CIDR block or a single address.
pub fn address_block(text: &str) -> Option<IpNet> {
    text.parse().ok().or_else(|| text.parse::<IpAddr>().ok().map(Into::into))
}

pub(super) fn ip_block(text: &str) -> Result<()> {
    let block =
        address_block(text).with_context(|| format!("{text:?} is not an address block. Write it as 10.0.0.0/24"))?;
    // The widest private block is fc00::/7. Refusing only /0 would let two halves through.
    ensure!(block.prefix_len() >= 7, "{text} admits nearly anyone. List only the caller's own addresses");
    Ok(())
}

/// Major, minor and patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u32, pub u32, pub u32);

impl FromStr for Version {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let release = text.trim().trim_start_matches('v').split(['-', '+']).next().unwrap_or_default();
        let numbers: Option<Vec<u32>> = release.split('.').map(|part| part.parse().ok()).collect();
        match numbers.as_deref() {
            Some(&[major, minor]) => Ok(Self(major, minor, 0)),
            Some(&[major, minor, patch]) => Ok(Self(major, minor, patch)),
            _ => anyhow::bail!("{text:?} is not a version. Write it as \"1.25\" or \"1.25.3\""),
        }
    }
}
