//! Requests made from a filter's own matchers: for each, values that hit it and values that just miss.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr};

use serde_json::Value;

use super::envoy::{Filter, Probe, only_entry};

/// A text that the string matcher takes, and its near misses.
fn texts(matcher: &Value) -> Vec<String> {
    let hit = match matcher["safeRegex"]["regex"].as_str() {
        Some(".+") => "spiffe://td/ns/any/sa/one".into(),
        Some(regex) => {
            let regex = regex
                .strip_prefix(".*/ns/")
                .map_or(regex.into(), |rest| format!("spiffe://td/ns/{}/sa/one", rest.trim_end_matches("/.*")));
            let pieces = [("(.+/|)", ""), ("(/.+)?", ""), ("[^/]*", "z"), (".*", "z"), (".+", "td"), ("\\", "")];
            pieces.iter().fold(regex, |text, (piece, example)| text.replace(piece, example))
        }
        None => ["exact", "prefix", "suffix"].iter().find_map(|key| matcher[key].as_str()).unwrap_or("some").into(),
    };
    let middle =
        |mark: &str| [hit.replace("/ns/", &format!("/ns/{mark}")), hit.replace("/sa/", &format!("{mark}/sa/"))];
    let variants = [format!("{hit}z"), format!("z{hit}"), hit.to_uppercase(), hit[..hit.len() - 1].into(), hit.clone()];
    variants.into_iter().chain(middle("z")).chain([hit.clone(), hit.clone()]).collect()
}

fn addresses(range: &Value) -> Vec<String> {
    let base = range["addressPrefix"].as_str().unwrap().parse::<Ipv4Addr>().unwrap().to_bits();
    let size = 1 << (32 - range["prefixLen"].as_u64().unwrap());
    [base - 1, base, base + size - 1, base + size].map(|bits| Ipv4Addr::from_bits(bits).to_string()).into()
}

/// Returns `count` requests that use every value of each dimension, in combinations drawn with a fixed seed.
pub fn probes(filters: &[Filter], http: bool, count: usize) -> Vec<Probe> {
    let mut pools: BTreeMap<String, Vec<String>> = BTreeMap::new();
    let mut add =
        |dimension: &str, values: Vec<String>| pools.entry(dimension.to_lowercase()).or_default().extend(values);
    let words = |words: &[&str]| words.iter().map(|word| word.to_string()).collect::<Vec<_>>();
    add("peer", words(&["", "spiffe://cluster.local/ns/foo/sa/one", "spiffe://other.example/ns/bar/sa/two"]));
    add("path", words(&["/", "/allow?query"]));
    add("sni", words(&[""]));
    add("port", words(&["8265"]));
    add(":method", words(&["GET", "POST"]));
    add(":authority", words(&["ray.example.com"]));
    ["directRemoteIp", "remoteIp", "destinationIp"].iter().for_each(|key| add(key, words(&["198.51.100.1"])));
    for leaf in filters.iter().flat_map(|filter| filter.leaf_matchers(None)) {
        match only_entry(leaf) {
            ("authenticated", peer) => {
                let uris = texts(&peer["principalName"]).into_iter().filter(|uri| uri.starts_with("spiffe://"));
                let uris: Vec<_> = uris.collect();
                // The same caller from another trust domain.
                let moved = |domain: &'static str| {
                    uris.iter()
                        .filter_map(move |uri| Some(format!("spiffe://{domain}/ns/{}", uri.split_once("/ns/")?.1)))
                };
                add("peer", ["cluster.local", "td1", "new-td", "other.example"].into_iter().flat_map(moved).collect());
                add("peer", uris);
            }
            ("urlPath", path) => add("path", texts(&path["path"])),
            ("uriTemplate", template) => {
                let template = template["typedConfig"]["pathTemplate"].as_str().unwrap();
                add("path", ["", "a", "a/b"].map(|part| template.replace("**", part).replace('*', part)).into());
            }
            ("requestedServerName", name) => add("sni", texts(name)),
            ("header", header) => add(header["name"].as_str().unwrap(), texts(&header["stringMatch"])),
            ("destinationPort", port) => add("port", vec![port.to_string()]),
            ("remoteIp", range) if !http => add("directRemoteIp", addresses(range)),
            (key @ ("directRemoteIp" | "remoteIp" | "destinationIp"), range) => add(key, addresses(range)),
            _ => {}
        }
    }
    for values in pools.values_mut() {
        values.sort();
        values.dedup();
        assert!(values.len() <= count);
    }

    let mut rng = fastrand::Rng::with_seed(1);
    let probe = |round: usize| {
        let mut drawn: BTreeMap<_, _> = (pools.iter())
            .map(|(key, values)| (key.clone(), values.get(round).unwrap_or(&values[rng.usize(..values.len())]).clone()))
            .collect();
        let mut take = |key: &str| drawn.remove(key).unwrap();
        let [direct_ip, remote_ip, destination_ip] =
            ["directremoteip", "remoteip", "destinationip"].map(|key| take(key).parse::<IpAddr>().unwrap());
        // Only HTTP has a header in which a proxy names another address than the connection's.
        let remote_ip = if http { remote_ip } else { direct_ip };
        let (peer, port) = (Some(take("peer")).filter(|uri| !uri.is_empty()), take("port").parse().unwrap());
        let (sni, path) = (take("sni"), take("path"));
        drawn.retain(|name, _| name.starts_with(':') || round < count / 2 || rng.u8(..4) > 0);
        Probe { peer, direct_ip, remote_ip, destination_ip, port, sni, path, headers: drawn, metadata: rng.bool() }
    };
    (0..count).map(probe).collect()
}
