//! The installation that some RayAccess objects and the input describe together.

use itertools::Itertools;

use crate::cluster::{Assumption, Installation, Key, Notes, Source};
use crate::config::{Config, Spec, Version};
use crate::gateways;

/// `found` is what flags and the input's objects say.
pub fn installation(configs: &[Config], mut found: Vec<Assumption>, notes: &Notes) -> Installation {
    found.retain(|it| it.source == Source::Flag || configs.iter().all(Config::obeys_workloads));
    let platform = configs.iter().map(|config| config.spec.platform).all_equal_value().ok();
    for config @ Config { spec, .. } in configs {
        let (Spec { access, kubeflow, .. }, source) = (spec, Source::RayAccess(config.name.clone()));
        let version = |text: &Option<String>| Some(text.as_ref()?.parse::<Version>().ok()?.to_string());
        let header = kubeflow.user_header.as_deref().map(str::to_ascii_lowercase);
        found.extend(platform.map(|it| source.says(Key::Platform, it)));
        found.extend(source.says_all([
            (Key::Operator, access.operator.as_deref()),
            (Key::Kuberay, version(&spec.kuberay_version).as_deref()),
            (Key::Istio, version(&access.istio_version).as_deref()),
            (Key::Waypoint, spec.mesh.waypoint.as_deref().filter(|_| config.is_ambient())),
            (Key::GatewayAccount, kubeflow.gateway_account.as_deref()),
            (Key::UserHeader, header.as_deref()),
            (Key::UserPrefix, kubeflow.user_prefix.as_deref()),
            (Key::SessionCookie, kubeflow.session_cookie.as_deref()),
        ]));
    }
    // Which routes pass Kubeflow's login depends on the rest.
    let so_far = Installation::new(&found, notes);
    found.extend(configs.iter().flat_map(|config| gateways::assumptions(config, &so_far)));
    Installation::new(&found, notes)
}
