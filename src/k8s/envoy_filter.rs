//! Istio's EnvoyFilter. The value of a patch is Envoy's own configuration, of which raygate knows a few fields.

use std::collections::BTreeMap;

use super::istio::{GROUP, WorkloadSelector};
use super::{Kind, Opaque, Reference};
use crate::json::{Json, Text};
use crate::krm::each;

/// A merge can change these settings without changing who gets in. They are limits of time and size, and headers that
/// Envoy changes after every policy has seen the request.
const HARMLESS_SETTINGS: &str = "@type name request_headers_to_remove response_headers_to_add response_headers_to_remove \
     *timeout *Timeout max_* per_connection_buffer_limit_bytes server_header_transformation access_log";

fields!(EnvoyFilter {
    workload_selector: WorkloadSelector,
    target_refs: Vec<Reference>,
    config_patches: Vec<Patch>,
    /// Holds all of `configPatches`, for comparison with what raygate writes.
    #[serde(skip)]
    patches: Opaque,
});

fields!(Patch {
    apply_to: Text,
    r#match: Match,
    patch: Change,
    #[serde(skip)]
    whole: Opaque
});
fields!(Change {
    operation: Text,
    #[serde(skip)]
    value: Opaque
});
fields!(Match { context: Option<Text>, listener: Listener, route_configuration: Routes, proxy: Opaque });
fields!(Listener { name: Option<Text>, port_number: u16 });
fields!(Routes { vhost: VirtualHost });
fields!(VirtualHost { route: NamedRoute });
fields!(NamedRoute { name: Text });

impl Kind for EnvoyFilter {
    const GROUPS: &[&str] = &[GROUP];
    const KINDS: &[&str] = &["EnvoyFilter"];
    const HARMLESS: &[&str] = &[
        // A patch is judged as if it applied to everything in its context, in any order.
        "configPatches.match.* configPatches.patch.filterClass priority",
        // `complete` reads this field.
        "configPatches.patch.value",
    ];

    fn complete(&mut self, raw: &Json) {
        self.patches = Opaque(raw["configPatches"].clone());
        for (patch, raw) in self.config_patches.iter_mut().zip(each(&raw["configPatches"])) {
            (patch.whole, patch.patch.value) = (Opaque(raw.clone()), Opaque(raw["patch"]["value"].clone()));
        }
    }
}

impl Patch {
    /// Whether the patch may apply in `context`, such as `SIDECAR_INBOUND` or `GATEWAY`.
    pub fn reaches(&self, context: &str) -> bool {
        let is_for_whole_proxy = self.apply_to == "BOOTSTRAP" || self.apply_to == "EXTENSION_CONFIG";
        is_for_whole_proxy || self.r#match.context.as_ref().is_none_or(|own| *own == "ANY" || *own == context)
    }

    /// Whether the patch only merges harmless settings, or the settings listed in `further`.
    pub fn only_merges(&self, further: &[&str]) -> bool {
        fn has_only(value: &Json, is_listed: &dyn Fn(&str) -> bool) -> bool {
            value.is_object()
                && value.entries().all(|(key, child)| {
                    is_listed(key) || (child.entries().next().is_some() && has_only(child, is_listed))
                })
        }
        let known = || HARMLESS_SETTINGS.split_whitespace().chain(further.iter().copied());
        self.patch.operation == "MERGE"
            && has_only(&self.patch.value.0, &|key| known().any(|pattern| crate::config::text_matches(pattern, key)))
    }
}

/// Defines a struct for a part of Envoy's own configuration, whose field names are in snake case.
macro_rules! of_envoy {
    ($name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)? }) => {
        #[derive(Default, serde::Deserialize)]
        #[serde(default)]
        pub struct $name {
            $($(#[$attribute])* pub $field: $type,)*
        }
    };
}

of_envoy!(Chain { name: Text, #[serde(alias = "filterChainMatch")] filter_chain_match: Opaque, filters: Vec<Extension> });
of_envoy!(ForPort { filter_chain_match: ChainMatch });
of_envoy!(ChainMatch { server_names: Vec<Text>, destination_port: u16 });
of_envoy!(Extension { typed_config: Settings });
of_envoy!(Settings { cluster: Text, value: Text, rules: Rules, default_source_code: Script });
of_envoy!(Rules { policies: BTreeMap<Text, Opaque> });
of_envoy!(Script { inline_string: Text });

of_envoy!(ListenerSettings { filter_chain_matcher: Matcher });
of_envoy!(Matcher { matcher_list: Matchers });
of_envoy!(Matchers { matchers: Vec<FieldMatcher> });
of_envoy!(FieldMatcher { predicate: Predicate, on_match: OnMatch });
of_envoy!(OnMatch { action: Extension });
of_envoy!(Predicate { single_predicate: SinglePredicate });
of_envoy!(SinglePredicate { value_match: StringMatch });
of_envoy!(StringMatch { safe_regex: Regex });
of_envoy!(Regex { regex: Text });
