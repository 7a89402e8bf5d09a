//! An OIDC provider, which stands in for Dex. It believes whoever says who they are.

use serde_json::json;

use super::certificates::Authority;
use super::{Namespace, Pod, http, wait_for};
use crate::support::*;

pub struct Issuer {
    pub namespace: Namespace,
    /// It has signed the issuer's certificate, and can sign a gateway's.
    pub authority: Authority,
    /// The `iss` of its tokens. Its one client is `ray`, with the secret `secret`.
    pub url: String,
    /// Without TLS, since istiod does not know the authority.
    pub keys: String,
    site: String,
}

impl Issuer {
    pub fn start() -> Self {
        let (namespace, authority) = (Namespace::plain("id"), Authority::new());
        let host = format!("{}.example.com", namespace.name);
        let mut pod = Pod::idle("issuer", "default", false);
        pod["spec"]["volumes"] = json!([{"name": "tls", "secret": {"secretName": "tls"}}]);
        let container = &mut pod["spec"]["containers"][0];
        container["command"] = json!(["oidc-provider", host, "/tls/tls.crt", "/tls/tls.key"]);
        container["volumeMounts"] = json!([{"name": "tls", "mountPath": "/tls"}]);
        let ports = "[{name: https, port: 443, targetPort: 8443}, {name: http, port: 80, targetPort: 8080}]";
        let service = yaml(&format!(
            "{{apiVersion: v1, kind: Service, metadata: {{name: edge}}, spec: {{selector: {{app: issuer}}, ports: {ports}}}}}"
        ));
        namespace.apply(&stream(&[authority.for_hosts(&[&host]).secret("tls"), pod, service]));
        let keys = format!("http://{host}/oidc/.well-known/jwks.json");
        wait_for(|| http::request(&keys, &["--connect-timeout", "2"]).with_status(200));
        Self { namespace, authority, url: format!("https://{host}/oidc"), keys, site: format!("https://{host}") }
    }

    /// An ID token. `query` is such as `user=ana@example.com&group=a`, and may give another `audience`.
    pub fn token(&self, query: &str) -> String {
        http::request(&format!("{}/token?{query}", self.site), &["--insecure"]).with_status(200).unwrap().body
    }

    /// The address at which a browser logs in as that user, and is sent on to `target`.
    pub fn login(&self, query: &str, target: &str) -> String {
        format!("{}/login?{query}&next={}", self.site, target.replace('#', "%23"))
    }

    /// A ConfigMap `roots` with the authority's certificate, under the name that Debian gives its bundle.
    pub fn roots(&self) -> String {
        let data = json!({"ca-certificates.crt": read(self.authority.root())});
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "roots"}, "data": data}).to_string()
    }
}
