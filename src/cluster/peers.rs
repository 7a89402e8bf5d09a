//! Reads raygate's EnvoyFilters that give a pod's calls mTLS by their port, and spells a set of ports as they do.

use std::collections::HashSet;

use super::Inventory;
use crate::cache::cached;
use crate::config::Ports;
use crate::json::Text;
use crate::k8s::Objects;
use crate::k8s::envoy_filter::{ListenerSettings, Patch};
use crate::k8s::istio::{DestinationRule, ServiceEntry};
use crate::krm::Labels;

/// The name of the filter chain that forwards a pod's calls with mTLS.
pub const CHAIN: &str = "raygate-peers";
/// Every workload of a namespace uses this host, so istiod makes a single Envoy cluster for all of them.
pub const HOST: &str = "peers.raygate.invalid";

/// Returns the name of the Envoy cluster that istiod makes for [`HOST`].
pub fn cluster_name() -> String {
    format!("outbound|1||{HOST}")
}

/// Returns a regular expression that matches `ports`. Each alternative is one range, such as `32[8-9]\d\d`.
pub fn pattern(ports: &Ports) -> String {
    let mut choices = Vec::new();
    for (first, last) in ports.ranges() {
        // No port is above 65535, and a range that ends at a round number has a shorter pattern.
        let (mut next, end) = (u32::from(first).max(1), if last == u16::MAX { 70_000 } else { u32::from(last) + 1 });
        while next < end {
            let fits = |step: &u32| next % step == 0 && next + step <= end;
            let step = [10_000, 1000, 100, 10].into_iter().find(fits).unwrap_or(1);
            let (lead, low) = (next / step / 10, next / step % 10);
            let high = (low + (end - next) / step - 1).min(9);
            let lead = if lead == 0 { String::new() } else { lead.to_string() };
            let digit = if low == high { low.to_string() } else { format!("[{low}-{high}]") };
            choices.push(format!("{lead}{digit}{}", r"\d".repeat(step.ilog10() as usize)));
            next += (high - low + 1) * step;
        }
    }
    choices.join("|")
}

/// Reverses [`pattern`]. An alternative of any other form is ignored.
fn parse_pattern(pattern: &str) -> Ports {
    let range = |choice: &str| {
        let (lead, class, rest) = match choice.split_once('[') {
            Some((lead, rest)) => {
                rest.split_once(']').and_then(|(class, rest)| Some((lead, class.split_once('-')?, rest)))?
            }
            None => (choice, ("", ""), ""),
        };
        let end = |digit, other| format!("{lead}{digit}{rest}").replace(r"\d", other).parse::<u32>().ok();
        let (first, last) = (end(class.0, "0")?.try_into().ok()?, end(class.1, "9")?.try_into().unwrap_or(u16::MAX));
        (first <= last).then_some((first, last))
    };
    pattern.split('|').filter_map(range).collect()
}

/// Returns the ports whose calls `patch` sends to [`CHAIN`].
pub(super) fn mtls_ports_of(patch: &Patch) -> Ports {
    let matchers =
        patch.patch.value.pick::<ListenerSettings>().unwrap_or_default().filter_chain_matcher.matcher_list.matchers;
    let ours = matchers.iter().filter(|it| it.on_match.action.typed_config.value == CHAIN);
    ours.map(|it| it.predicate.single_predicate.value_match.safe_regex.regex.clone())
        .map(|regex| cached!(Text => Ports, regex, |regex| parse_pattern(regex)))
        .collect::<Vec<_>>()
        .iter()
        .collect()
}

/// The kind and namespace of each ServiceEntry and DestinationRule that defines [`HOST`] as the EnvoyFilter needs it.
pub(super) struct PeerHosts(HashSet<(Text, Option<Text>)>);

impl PeerHosts {
    /// `given` is the namespace of objects that name none.
    pub fn read(objects: &Objects, given: Option<&str>) -> Self {
        let entries = objects.of::<ServiceEntry>().filter(|object| {
            let ServiceEntry { hosts, ports, resolution } = object.read().spec;
            hosts.iter().any(|host| *host == HOST)
                && ports.iter().any(|port| port.number == 1)
                && resolution.is_none_or(|it| it == "NONE")
        });
        let rules = objects.of::<DestinationRule>().filter(|object| {
            let rule = object.read::<DestinationRule>();
            rule.host == HOST && rule.is_mutual() && rule.workload_selector.is_none()
        });
        Self(entries.chain(rules).map(|it| (it.kind().into(), it.namespace().or(given).map(Into::into))).collect())
    }
}

impl Inventory<'_> {
    /// Returns the ports on which the calls of pods with `labels` get mTLS, or what the input lacks for that.
    pub fn mtls_ports(&self, namespace: &str, labels: &Labels) -> Result<Ports, String> {
        let filters = self.envoy_filters().selecting(&[Some(namespace), None], labels);
        if !filters.iter().any(|filter| filter.has_chain && !filter.carried.is_empty()) {
            return Err("no EnvoyFilter of raygate's selects the callers".into());
        }
        let has = |kind: &str| {
            [Some(namespace.into()), None].into_iter().any(|there| self.peer_hosts().0.contains(&(kind.into(), there)))
        };
        match ["ServiceEntry", "DestinationRule"].into_iter().find(|kind| !has(kind)) {
            Some(kind) => {
                Err(format!("the {kind} for {HOST}, which the callers' EnvoyFilter needs, is missing or changed"))
            }
            None => Ok(filters.iter().map(|filter| &filter.carried).collect()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_its_ports_and_no_others_and_reads_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..12 {
            let range = |_| {
                let (first, digits) = (random.u16(1..) >> random.u8(..12), random.u32(..5));
                (first.max(1), first.max(1).saturating_add(random.u16(..3 * 10_u16.pow(digits))))
            };
            let set: Ports = (0..6).map(range).collect();
            let text = pattern(&set);
            let whole = regex::Regex::new(&format!("^(?:{text})$")).unwrap();
            assert_eq!(
                (1..=u16::MAX).filter(|port| whole.is_match(&port.to_string())).collect::<Ports>(),
                set,
                "{text}"
            );
            assert_eq!(parse_pattern(&text), set, "{text}");
        }
    }
}
