//! The EnvoyFilters that give a pod's calls mTLS by their port, and the way in which they spell a set of ports.

use std::collections::HashSet;

use super::Objects;
use super::index::Index;
use crate::config::Ports;
use crate::json::Json;
use crate::krm::{Labels, Resource, Subject, each, labels};

const GROUP: &str = "networking.istio.io";
/// The filter chain that sends such calls on.
pub const CHAIN: &str = "raygate-peers";
/// Every workload of a namespace names the same, and istiod makes one Envoy cluster of them.
pub const HOST: &str = "peers.raygate.invalid";

pub fn cluster_name() -> String {
    format!("outbound|1||{HOST}")
}

/// A regular expression for the numbers of `ports`, each of whose choices is one range, such as `32[8-9]\d\d`.
pub fn pattern(ports: &Ports) -> String {
    let mut choices = Vec::new();
    for (first, last) in ports.ranges() {
        // No port is higher, and a round end is shorter to spell.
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

/// The reverse of [`pattern`]. A choice of any other form counts for no port.
fn ports(pattern: &str) -> Ports {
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

pub struct PeerFilter {
    pub subject: Subject,
    namespace: Option<String>,
    selector: Labels,
    pub ports: Ports,
    /// Whether it adds the chain as well. One that does not needs another that does.
    pub has_chain: bool,
}

pub struct PeerFilters {
    pub filters: Index<PeerFilter>,
    /// The kinds that name [`HOST`] as the filter needs it, each with its namespace.
    complete: HashSet<(String, Option<String>)>,
}

impl PeerFilters {
    /// `given` is the namespace of objects that name none.
    pub(super) fn read<'a>(objects: &Objects<'a>, given: Option<&str>) -> Self {
        let filter = |resource: Resource<'a>| {
            let spec = &resource.value["spec"];
            let values = || each(&spec["configPatches"]).map(|patch| &patch["patch"]["value"]);
            let matchers = values().flat_map(|it| each(&it["filter_chain_matcher"]["matcher_list"]["matchers"]));
            let ours = matchers.filter(|it| it["on_match"]["action"]["typed_config"]["value"] == CHAIN);
            let regex =
                |it: &'a Json| it["predicate"]["single_predicate"]["value_match"]["safe_regex"]["regex"].as_str();
            let ports: Ports = ours.filter_map(regex).map(ports).collect::<Vec<_>>().iter().collect();
            (!ports.is_empty()).then(|| PeerFilter {
                subject: resource.subject(),
                namespace: resource.namespace().or(given).map(Into::into),
                selector: labels(&spec["workloadSelector"]["labels"]),
                has_chain: values().any(|it| {
                    it["name"] == CHAIN && it["filters"][0]["typed_config"]["cluster"] == cluster_name().as_str()
                }),
                ports,
            })
        };
        let entries = objects.of_kind(GROUP, "ServiceEntry").filter(|entry| {
            let spec = &entry.value["spec"];
            each(&spec["hosts"]).any(|host| *host == HOST)
                && each(&spec["ports"]).any(|port| port["number"].as_u64() == Some(1))
                && (spec["resolution"].is_null() || spec["resolution"] == "NONE")
        });
        let rules = objects.of_kind(GROUP, "DestinationRule").filter(|rule| {
            let spec = &rule.value["spec"];
            spec["host"] == HOST
                && spec["trafficPolicy"]["tls"]["mode"] == "ISTIO_MUTUAL"
                && spec["workloadSelector"].is_null()
        });
        let filters = objects.of_kind(GROUP, "EnvoyFilter").filter_map(filter).collect();
        Self {
            filters: Index::new(filters, |it| (it.namespace.as_deref(), &it.selector)),
            complete: entries
                .chain(rules)
                .map(|it| (it.kind().into(), it.namespace().or(given).map(Into::into)))
                .collect(),
        }
    }

    /// The ports on which the calls of pods with `labels` get mTLS, or what the input lacks for that.
    pub fn carried(&self, namespace: &str, labels: &Labels) -> Result<Ports, String> {
        let filters = self.filters.selecting(&[Some(namespace), None], labels);
        if !filters.iter().any(|filter| filter.has_chain) {
            return Err("no EnvoyFilter of raygate's selects the callers".into());
        }
        let has = |kind: &str| {
            [Some(namespace.into()), None].into_iter().any(|there| self.complete.contains(&(kind.into(), there)))
        };
        match ["ServiceEntry", "DestinationRule"].into_iter().find(|kind| !has(kind)) {
            Some(kind) => {
                Err(format!("the {kind} for {HOST}, which the callers' EnvoyFilter needs, is missing or changed"))
            }
            None => Ok(filters.iter().map(|filter| &filter.ports).collect()),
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
            assert_eq!(ports(&text), set, "{text}");
        }
    }
}
