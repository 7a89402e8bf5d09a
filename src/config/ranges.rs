//! Parses port ranges, address blocks and versions.

use std::net::IpAddr;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use ipnet::IpNet;

/// Parses a range such as `10002-10101` into its two ends.
pub(super) fn port_range(text: &str) -> Result<(u16, u16)> {
    let ends = text.split_once('-').and_then(|(a, b)| Some((a.trim().parse().ok()?, b.trim().parse().ok()?)));
    let (first, last) = ends.with_context(|| format!("{text:?} is not a port range. Write it as \"10002-10101\""))?;
    ensure!(1024 <= first && first <= last, "{first}-{last} is not a range of ports from 1024 up. Put the lower first");
    Ok((first, last))
}

/// Parses a CIDR block or a single address.
pub fn address_block(text: &str) -> Option<IpNet> {
    text.parse().ok().or_else(|| text.parse::<IpAddr>().ok().map(Into::into))
}

/// Checks an address block that admits callers. It refuses one wider than /7, and an IPv4-mapped one.
pub(super) fn ip_block(text: &str) -> Result<()> {
    let block =
        address_block(text).with_context(|| format!("{text:?} is not an address block. Write it as 10.0.0.0/24"))?;
    let is_mapped = matches!(block.addr(), IpAddr::V6(address) if address.to_ipv4_mapped().is_some());
    ensure!(
        !is_mapped,
        "Kubernetes refuses an IPv4 address in the form of IPv6, as in {text}. Write it as 10.0.0.0/24"
    );
    // The widest private block is fc00::/7. Refusing only /0 would allow two /1 blocks, which cover the same.
    ensure!(block.prefix_len() >= 7, "{text} admits nearly anyone. List only the caller's own addresses");
    Ok(())
}

/// Major, minor and patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, derive_more::Display)]
#[display("{_0}.{_1}.{_2}")]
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
