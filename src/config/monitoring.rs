//! Declares and validates the section `monitoring`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::macros::section;
use super::names::{is_domain, is_url, url_host};
use crate::krm::Place;
use crate::report::{Code, Report};

section! {
    /// Where the dashboard finds its metrics.
    Monitoring {
        /// How the head reaches Prometheus, such as `http://prometheus.monitoring:9090`.
        prometheus_url: Option<String>,
        /// How the head reaches Grafana, such as `http://grafana.monitoring:3000`.
        grafana_url: Option<String>,
        /// How browsers reach Grafana: a whole URL, or a path such as `/grafana` to route on Kubeflow's gateway.
        grafana_public_url: Option<String>,
    }
}

impl Monitoring {
    /// Returns the path at which to route Grafana, without its trailing slash, if `grafanaPublicUrl` is a path.
    pub fn grafana_path(&self) -> Option<&str> {
        self.grafana_public_url.as_deref().filter(|url| url.starts_with('/')).map(|path| path.trim_end_matches('/'))
    }

    pub(super) fn validate(&self, place: &Place, report: &mut Report) {
        let mut invalid = |key, message: &str| report.add(Code::InvalidConfig, &place.key(key), message);
        let public = if self.grafana_path().is_none() { self.grafana_public_url.as_ref() } else { None };
        let urls = [
            ("prometheusUrl", self.prometheus_url.as_ref()),
            ("grafanaUrl", self.grafana_url.as_ref()),
            ("grafanaPublicUrl", public),
        ];
        for (key, _) in urls.into_iter().filter(|(_, url)| url.is_some_and(|url| !is_url(url))) {
            invalid(key, "write a whole URL that starts with http:// or https://, without spaces or quotes");
        }
        let host = self.grafana_url.as_deref().and_then(url_host);
        if self.grafana_path().is_some() && host.is_some_and(|host| !is_domain(host)) {
            invalid("grafanaUrl", "to route Grafana, raygate needs its Service. Write http://SERVICE.NAMESPACE:PORT");
        }
        let is_plain = |segment: &str| {
            !segment.is_empty() && segment.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        if self.grafana_path().is_some_and(|path| !path.split('/').skip(1).all(is_plain)) {
            invalid("grafanaPublicUrl", "write a path of letters, digits and `/-_`, such as /grafana");
        }
        if self.grafana_public_url.is_some() && (self.grafana_url.is_none() || self.prometheus_url.is_none()) {
            invalid(
                "grafanaPublicUrl",
                "Ray shows the panels only if the head reaches both programs. Add `grafanaUrl` and `prometheusUrl`",
            );
        }
    }
}
