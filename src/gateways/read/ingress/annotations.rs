//! Accounts for the annotations under a controller's prefix, as a reader does for fields.

use itertools::Itertools;

use crate::config::{names, text_matches};
use crate::gateways::read::addresses;
use crate::krm::{Field, Labels};
use crate::model::{Demand, Guard, Login};

/// The domains of tools that annotate objects of every kind and serve no route.
const TOOL_DOMAINS: [&str; 10] = [
    "kubernetes.io",
    "k8s.io",
    "helm.sh",
    "cert-manager.io",
    "argoproj.io",
    "fluxcd.io",
    "kpt.dev",
    "prometheus.io",
    "ray.io",
    "raygate.fn",
];

/// A controller's annotations. Each list holds names without their prefix, separated by spaces. A name may start or end
/// with `*`.
pub struct Annotations {
    pub prefixes: &'static [&'static str],
    /// The annotations from which the controller's login is read.
    pub logins: &'static str,
    /// The annotations that list the addresses that may call.
    pub addresses: &'static str,
    pub harmless: &'static str,
}

/// Whether no controller acts on an annotation with this key.
pub fn is_harmless(key: &str) -> bool {
    let Some((prefix, _)) = key.split_once('/') else { return true };
    let is_below =
        |domain: &&str| prefix.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
    TOOL_DOMAINS.iter().any(is_below) && !prefix.contains("ingress")
}

impl Annotations {
    /// Whether `list` holds the annotation `key`. Returns `None` for a key under another prefix.
    fn lists(&self, list: &str, key: &str) -> Option<bool> {
        let name = self.prefixes.iter().find_map(|prefix| key.strip_prefix(prefix))?;
        Some(list.split_whitespace().any(|pattern| text_matches(pattern, name)))
    }

    pub fn lists_as_harmless(&self, key: &str) -> bool {
        self.lists(self.harmless, key) == Some(true)
    }

    /// Whether `key` is in one of the lists, or is under none of the controller's prefixes.
    pub fn knows(&self, key: &str) -> bool {
        [self.logins, self.addresses, self.harmless].iter().any(|list| self.lists(list, key) != Some(false))
    }

    /// Returns the fields of the annotations under the controller's prefixes that raygate does not know.
    pub fn left_over<'a>(&'a self, all: &'a Labels) -> impl Iterator<Item = Field> + 'a {
        all.keys().filter(|key| !self.knows(key)).map(|key| Field::new("metadata.annotations").key(key))
    }

    pub fn addresses(&self, all: &Labels) -> Guard {
        let lists = all.iter().filter(|(key, _)| self.lists(self.addresses, key) == Some(true));
        addresses(lists.flat_map(|(_, blocks)| blocks.split([',', ' '])))
    }

    /// Returns the guard of the controller's own login. Two such guards are equal only if their settings are equal.
    pub fn login(&self, all: &Labels) -> Guard {
        let mut settings =
            all.iter().filter(|(key, _)| self.lists(self.logins, key) == Some(true)).map(|it| format!("{it:?}"));
        Demand::Login(Login::Controller, names::digest(&settings.join(""))).into()
    }
}
