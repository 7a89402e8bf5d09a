//! Reads what a cluster's manifest shows of Ray's token authentication.

use itertools::Itertools;

use super::Cluster;
use crate::config::Version;
use crate::json::Text;
use crate::krm::Field;

pub const AUTH_MODE: &str = "RAY_AUTH_MODE";
/// Each variable that sets the mode, the token or the token's file has this prefix.
pub const AUTH_PREFIX: &str = "RAY_AUTH_";
/// Ray looks for a token in this subfolder of the home folder when no variable gives one.
pub const TOKEN_FOLDER: &str = "/.ray";

/// KubeRay before this release drops `authOptions`.
pub const HAS_AUTH_OPTIONS: Version = Version(1, 5, 1);
const FIRST_RAY_WITH_TOKEN: Version = Version(2, 52, 0);
const FIRST_RAY_NEEDING_TOKEN: Version = Version(2, 61, 0);

/// Whether Ray's own token authentication is on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenAuth {
    Off,
    /// `RAY_AUTH_MODE` on the head turns the authentication on. KubeRay gives that token to nobody else.
    ByEnvironment,
    /// `authOptions` turns the authentication on. KubeRay has that field from 1.5.1.
    ByOptions,
}

/// The last part of an image's name, and its tag.
pub fn name_and_tag(image: &str) -> (&str, &str) {
    let last = image.split('@').next().and_then(|image| image.rsplit('/').next()).unwrap_or_default();
    last.split_once(':').unwrap_or((last, "latest"))
}

impl Cluster {
    pub fn auth_options_say(&self, mode: &str) -> bool {
        self.spec.auth_options.as_ref().is_some_and(|options| options.mode == mode)
    }

    pub fn autoscaler_has(&self, variable: &str) -> bool {
        self.spec.autoscaler_options.env.iter().any(|own| own.name == variable)
    }

    /// Parses the tag of the head's image, if that is one of Ray's images. An image without a tag counts as `latest`.
    fn image_version(&self) -> Option<anyhow::Result<Version>> {
        let (name, tag) = name_and_tag(&self.head.pod.main.image);
        // A tag looks like `2.46.0.a1b2c3-py311-gpu`.
        let release = tag.split(['-', '.']).take(2).join(".");
        ["ray", "ray-ml", "ray-llm"].contains(&name).then(|| release.parse())
    }

    fn ray_versions(&self) -> impl Iterator<Item = Version> {
        [Some(self.spec.ray_version.parse()), self.image_version()].into_iter().flatten().flatten()
    }

    /// Whether this Ray starts only with a token or an explicit opt-out. Returns `None` if its version is unknown.
    pub fn demands_token(&self) -> Option<bool> {
        let demands = self.ray_versions().max()? >= FIRST_RAY_NEEDING_TOKEN;
        // A tag such as `nightly` moves to newer releases, while `rayVersion` stays as it was written.
        (demands || self.image_version().is_none_or(|version| version.is_ok())).then_some(demands)
    }

    pub fn token(&self) -> TokenAuth {
        // Older releases ignore the setting and let everyone in.
        if self.ray_versions().any(|version| version < FIRST_RAY_WITH_TOKEN) {
            return TokenAuth::Off;
        }
        match self.head.pod.env(AUTH_MODE) {
            Some(variable) if variable.value.eq_ignore_ascii_case("token") => TokenAuth::ByEnvironment,
            None if self.auth_options_say("token") => TokenAuth::ByOptions,
            _ => TokenAuth::Off,
        }
    }

    /// Whether Ray's gRPC ports ask each caller for a certificate.
    pub fn has_tls(&self) -> bool {
        self.spec.tls_options.enabled
            || self
                .head
                .pod
                .env("RAY_USE_TLS")
                .is_some_and(|it| ["1", "true"].contains(&&*it.value.to_ascii_lowercase()))
    }

    /// The first field that gives a node or the autoscaler a token, or may do so.
    pub fn sign_of_token(&self) -> Option<Field> {
        let is_sign = |variable: &super::spec::EnvVar| {
            variable.name.starts_with(AUTH_PREFIX) && !variable.value.eq_ignore_ascii_case("disabled")
        };
        let of_nodes = [&self.head].into_iter().chain(&self.workers).flat_map(|group| {
            let main = &group.pod.main;
            let names = |words: &[Text]| words.iter().any(|it| it.contains(AUTH_PREFIX) || it.contains("auth_token"));
            [
                ("env", main.env.iter().any(is_sign)),
                ("envFrom", !main.env_from.is_empty()),
                ("volumeMounts", main.volume_mounts.iter().any(|mount| mount.mount_path.contains(TOKEN_FOLDER))),
                ("command", names(&main.command)),
                ("args", names(&main.args)),
            ]
            .map(|(key, found)| found.then(|| group.pod.main_field().key(key)))
        });
        let options = &self.spec.autoscaler_options;
        let of_autoscaler = [("env", options.env.iter().any(is_sign)), ("envFrom", !options.env_from.is_empty())]
            .map(|(key, found)| found.then(|| self.field.key("autoscalerOptions").key(key)));
        of_nodes.chain(of_autoscaler).flatten().next()
    }
}
