//! The fixed ports on which the libraries that run under Ray listen, where a manifest shows them to be in use.

use itertools::chain;

use super::{Group, Workload};
use crate::config::Ports;
use crate::json::Json;

/// PyTorch's rendezvous uses 29500. The TPU runtime takes 8471 and one port more for each further container, and JAX's
/// coordinator takes 8476 or 8482, depending on its release.
const TRAINING: [u16; 2] = [29500, 8471];
const TPU: (u16, u16) = (8471, 8482);
const TPU_RESOURCE: &str = "google.com/tpu";
/// GKE's webhook gives this port to a container that has the variable, and the next one to each further TPU container.
const MEGASCALE: (&str, u16) = ("MEGASCALE_NUM_SLICES", 8081);

/// Serve LLM's connectors for the KV cache. Each has a word of its name, the settings that move a base port, and the
/// default base ports. A replica adds its rank times its number of devices to a base port.
const CONNECTORS: [(&str, &[&str], &[u16]); 2] = [
    ("nixl", &["NIXL_SIDE_CHANNEL_PORT_BASE", "VLLM_NIXL_SIDE_CHANNEL_PORT"], &[20000, 22000]),
    ("moriio", &["MORI_HANDSHAKE_PORT_BASE", "MORI_NOTIFY_PORT_BASE"], &[6301, 7301]),
];
/// This many ports suffice for eight replicas on eight devices each. With more, MoRIIO's would reach Redis's 6379.
const FEW_DEVICES: u16 = 64;
const MANY_DEVICES: u16 = 1000;

#[derive(Default)]
pub struct LibraryPorts {
    /// Few other programs use these ports, so any call to one of them can get mTLS.
    pub uncommon: Ports,
    /// Other programs use these ports too, so only a call to one of Ray's pods can get mTLS.
    pub common: Ports,
}

impl Workload {
    pub fn library_ports(&self) -> LibraryPorts {
        let mut ports = LibraryPorts { uncommon: TRAINING.into_iter().collect(), common: Ports::default() };
        for Group { pod, .. } in self.groups() {
            let containers = || chain([&pod.main], &pod.spec.containers);
            let with_tpus = containers().filter(|it| it.resources.limits.contains_key(TPU_RESOURCE)).count();
            if with_tpus > 0 || self.is_runtime() {
                ports.uncommon.add(TPU.0, TPU.1);
            }
            if containers().flat_map(|it| &it.env).any(|variable| variable.name == MEGASCALE.0) {
                ports.common.merge(&(MEGASCALE.1..=u16::MAX).take(with_tpus.max(1)).collect());
            }
        }
        ports.uncommon.merge(&self.connector_ports());
        ports
    }

    fn connector_ports(&self) -> Ports {
        let config = self.serve.config().unwrap_or_default();
        let variables = || self.groups().flat_map(|group| &group.pod.main.env);
        let words = chain([&*self.serve.serve_config_v2], variables().flat_map(|it| [&*it.name, it.value.as_str()]));
        let text = words.collect::<String>().to_lowercase();
        // A job or a file in the image can start NIXL, the default connector, although the manifest never names it.
        let may_use_nixl = text.contains("build_pd_openai_app")
            || text.contains("prefill_config")
            || self.groups().any(|group| super::name_and_tag(&group.pod.main.image).0 == "ray-llm");
        let mut ports = Ports::default();
        for (name, settings, defaults) in CONNECTORS {
            if text.contains(name) || (name == "nixl" && may_use_nixl) {
                let set =
                    variables().filter(|it| settings.contains(&&*it.name)).map(|it| Json::String(it.value.clone()));
                let set: Vec<Json> = chain(set, values_of(&config, settings)).collect();
                let moved = set.iter().filter_map(|it| it.as_text()?.trim().parse::<u16>().ok());
                for first in chain(defaults.iter().copied(), moved) {
                    // Many other servers listen below Ray's worker ports, so a range that starts there is kept short.
                    let devices = if first < super::WORKER_RANGE.0 { FEW_DEVICES } else { MANY_DEVICES };
                    ports.add(first, first.saturating_add(devices - 1));
                }
            }
        }
        ports
    }
}

/// Returns the values of `keys` at any depth of `config`.
fn values_of(config: &Json, keys: &[&str]) -> Vec<Json> {
    let own = keys.iter().filter_map(|key| config.get(key)).cloned();
    chain(own, config.children().flat_map(|child| values_of(child, keys))).collect()
}
