//! What istiod would send to ztunnel and to the waypoints of one namespace, and who would get in under it.

use std::collections::HashMap;
use std::net::Ipv4Addr;

use serde_json::Value;

use super::ztunnel::{self, text};
use super::{Call, GATEWAY};
use crate::envoy::{Filter, Probe};
use crate::harness::kubectl::kubectl;
use crate::support::each;

pub struct Computed {
    namespace: String,
    /// ztunnel's workloads, Services and policies.
    state: Value,
    /// By the host name of each waypoint: its account, and its filter chains.
    waypoints: HashMap<String, (String, Value)>,
}

fn debug(page: &str) -> Result<Value, String> {
    let out = kubectl(&format!("exec -n istio-system deployment/istiod -- curl -s localhost:15014/debug/{page}"), "");
    serde_json::from_str(&out.stdout).map_err(|_| format!("{page}: {}{}", out.stdout, out.stderr))
}

impl Computed {
    /// It fails until each waypoint has connected.
    pub fn read(namespace: &str) -> Result<Self, String> {
        let (state, mut waypoints) = (debug("ambientz")?, HashMap::new());
        let here = |list| each(&state[list]).filter(|it| it["namespace"] == namespace);
        for host in here("services").chain(here("workloads")).filter_map(waypoint_of) {
            if waypoints.contains_key(host) {
                continue;
            }
            let mut pods = here("workloads").filter(|it| !it["services"][format!("{namespace}/{host}")].is_null());
            let pod = pods.next().ok_or(format!("{host} has no pod"))?;
            let dump = debug(&format!("config_dump?proxyID={}.{namespace}", text(&pod["name"])))?;
            let listeners = each(&dump["configs"]).flat_map(|config| each(&config["dynamicListeners"]));
            let main = listeners.map(|it| &it["activeState"]["listener"]).find(|it| it["name"] == "main_internal");
            let account = format!("{namespace}/{}", text(&pod["serviceAccount"]));
            waypoints.insert(host.to_owned(), (account, main.ok_or("no listener")?["filterChains"].clone()));
        }
        Ok(Self { namespace: namespace.into(), state, waypoints })
    }

    fn find(&self, list: &str, name: &str) -> Option<&Value> {
        each(&self.state[list]).find(|it| it["namespace"] == *self.namespace && it["name"] == name)
    }

    /// The routes by which its waypoint passes on the requests to a port of `service`.
    pub fn routes(&self, service: &str, port: u16) -> Option<&Value> {
        let service = self.find("services", service)?;
        let chain = self.chain(waypoint_of(service)?, &vip_chains(service, port))?;
        let manager = each(&chain["filters"]).last()?;
        Some(&manager["typedConfig"]["routeConfig"]["virtualHosts"][0]["routes"])
    }

    fn chain(&self, waypoint: &str, names: &[String]) -> Option<&Value> {
        names.iter().find_map(|name| each(&self.waypoints[waypoint].1).find(|chain| chain["name"] == **name))
    }

    /// How the call gets to `pod`, if it does.
    pub fn way(&self, pod: &str, call: &Call) -> Result<Option<Way>, String> {
        let pod = self.find("workloads", pod).ok_or(format!("istiod does not know {pod}"))?;
        if ztunnel::admits(&self.state, pod, call) {
            return Ok(Some(Way::Direct));
        }
        let is_gateway = call.caller == GATEWAY;
        let mut ways = Vec::from_iter(
            waypoint_of(pod).filter(|_| !is_gateway).map(|it| (it, call.port, vec!["direct-http".into()])),
        );
        for (key, listed) in pod["services"].as_object().into_iter().flatten() {
            let name = key.split(['/', '.']).nth(1).unwrap();
            let service = self.find("services", name).ok_or(format!("istiod does not know {key}"))?;
            let is_called =
                !service["addresses"][0].is_null() && (!is_gateway || service["ingressUseWaypoint"] == true);
            for port in each(&listed["ports"]).filter(|port| is_called && port["targetPort"] == call.port) {
                let number = port["servicePort"].as_u64().unwrap() as u16;
                ways.extend(waypoint_of(service).map(|waypoint| (waypoint, number, vip_chains(service, number))));
            }
        }
        for (waypoint, port, chains) in ways.into_iter().filter(|_| call.principal().is_some()) {
            let chain = self.chain(waypoint, &chains).ok_or(format!("{waypoint} lacks {chains:?}"))?;
            let onward = Call { caller: self.waypoints[waypoint].0.clone(), ip: WAYPOINT_IP, ..call.clone() };
            if passes(chain, call, port) && ztunnel::admits(&self.state, pod, &onward) {
                return Ok(Some(Way::Waypoint));
            }
        }
        Ok(None)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    Direct,
    Waypoint,
}

/// No policy of the tests names it.
const WAYPOINT_IP: Ipv4Addr = Ipv4Addr::new(203, 0, 113, 1);

fn waypoint_of(object: &Value) -> Option<&str> {
    object["waypoint"]["hostname"]["hostname"].as_str()
}

/// Where a port has both, Ray's HTTP takes the first.
fn vip_chains(service: &Value, port: u16) -> Vec<String> {
    ["http", "tcp"].map(|protocol| format!("inbound-vip|{port}|{protocol}|{}", text(&service["hostname"]))).into()
}

fn passes(chain: &Value, call: &Call, port: u16) -> bool {
    let line = [(":method", call.method), (":authority", super::HOST)].map(|(name, value)| (name.into(), value.into()));
    let probe = Probe {
        peer: call.principal().map(|principal| format!("spiffe://{principal}")),
        direct_ip: call.ip.into(),
        remote_ip: call.ip.into(),
        destination_ip: WAYPOINT_IP.into(),
        port,
        sni: String::new(),
        path: call.path.into(),
        headers: line.into_iter().chain(call.header.clone()).collect(),
        metadata: false,
    };
    let filters = each(&chain["filters"]).flat_map(|it| each(&it["typedConfig"]["httpFilters"]).chain([it]));
    filters.filter(|filter| text(&filter["name"]).ends_with(".rbac")).all(|it| Filter::new(it.clone()).admits(&probe))
}
