//! raygate's verdicts in the ambient mesh, against the configuration that a real istiod computes.
//!
//! No ztunnel runs, and plain Envoy refuses a waypoint's listeners, so neither carries traffic. The waypoint's pod does
//! connect to istiod, which then shows what it sends there.

mod istiod;
mod output;
mod random;
mod ztunnel;

use std::collections::BTreeMap;
use std::net::Ipv4Addr;

use istiod::{Computed, Way};

use crate::harness::{Namespace, wait_for};
use crate::support::*;

const GATEWAY: &str = "istio-system/istio-ingressgateway-service-account";
const HOST: &str = "ray.example.com";

#[derive(Clone, Debug)]
struct Call {
    /// `NAMESPACE/ACCOUNT` or `plaintext`.
    caller: String,
    ip: Ipv4Addr,
    port: u16,
    method: &'static str,
    path: &'static str,
    header: Option<(String, String)>,
}

impl Call {
    fn new(caller: &str, port: u16, method: &'static str, path: &'static str) -> Self {
        Self { caller: caller.into(), ip: Ipv4Addr::new(10, 1, 0, 1), port, method, path, header: None }
    }

    fn principal(&self) -> Option<String> {
        self.caller.split_once('/').map(|(namespace, name)| format!("cluster.local/ns/{namespace}/sa/{name}"))
    }

    fn verdict(&self, manifests: &str, flags: &str) -> String {
        let Self { caller, ip, port, method, path, header } = self;
        let header = header.iter().map(|(name, value)| format!("--header {name}={value}")).collect::<String>();
        let request = format!("--ip {ip} --port {port} --method {method} --path {path} --header host={HOST} {header}");
        audit::verdict(manifests, &format!("{flags} --from {caller} {request}"))
    }
}

/// A call to a pod, and whether `can-reach` lets it in.
struct Judged {
    pod: String,
    call: Call,
    admitted: bool,
}

/// A profile as Kubeflow's own tests of ambient mode label it.
fn ambient_profile(prefix: &str) -> Namespace {
    let profile = Namespace::sidecar_profile(prefix);
    let labels = "istio-injection- istio.io/dataplane-mode=ambient";
    profile.kubectl(&format!("label namespace {} {labels}", profile.name), "").ok();
    profile
}

/// Waits until istiod agrees on every call. Gives what it computed, and how many calls get in by each way.
#[track_caller]
fn agree(namespace: &Namespace, judged: &[Judged]) -> (Computed, BTreeMap<Option<Way>, usize>) {
    wait_for(|| {
        let (computed, mut counts) = (Computed::read(&namespace.name)?, BTreeMap::new());
        for Judged { pod, call, admitted } in judged {
            let way = computed.way(pod, call)?;
            if way.is_some() != *admitted {
                return Err(format!("istiod gives {way:?} and raygate {admitted} for {call:?} to {pod}"));
            }
            *counts.entry(way).or_default() += 1;
        }
        Ok((computed, counts))
    })
}
