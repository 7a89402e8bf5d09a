//! oauth2-proxy with one user in a password file, for forward authentication. It runs beside a Traefik.

use serde_json::json;
use tempfile::TempDir;

use super::traefik::Traefik;
use super::{Pod, http, wait_for};
use crate::support::*;

pub const USER: &str = "user";
pub const PASSWORD: &str = "password";
/// SHA-1 of the password, in base64.
const DIGEST: &str = "W6ph5Mm5Pz8GgiULbPgzG37mj9g=";

pub struct Login {
    /// It ends in `/oauth2`.
    pub url: String,
    /// A session's cookie, as `name=value`.
    pub cookie: String,
    pages: TempDir,
}

impl Login {
    /// Starts the proxy, in place of any earlier one, and logs in. The user is in each of `groups`.
    pub fn start(traefik: &Traefik, groups: &[&str]) -> Self {
        let domain = traefik.domain();
        let url = format!("http://login.{domain}:4180/oauth2");
        // It insists on an identity provider, which a login by password never calls.
        let script = format!(
            "echo '{USER}:{{SHA}}{DIGEST}' >/tmp/users && exec oauth2-proxy --http-address=:4180 --htpasswd-file=/tmp/users \
             --htpasswd-user-group={} '--email-domain=*' --cookie-secret=0123456789abcdef --cookie-secure=false \
             --cookie-domain=.{domain} --whitelist-domain=.{domain} --provider=oidc --client-id=unused --client-secret=unused \
             --skip-oidc-discovery --oidc-issuer-url={url}/unused --login-url={url}/unused --redeem-url={url}/unused \
             --oidc-jwks-url={url}/unused",
            groups.join(","),
        );
        let mut pod = Pod::idle("login", "traefik", false);
        pod["metadata"]["labels"]["part-of"] = json!("edge");
        pod["spec"]["containers"][0]["command"] = json!(["bash", "-c", script]);
        pod["spec"]["containers"][0]["ports"] = json!([{"name": "login", "containerPort": 4180}]);
        traefik.namespace.kubectl("replace --force -f -", &pod.to_string()).ok();

        let form = ["--include", "--connect-timeout", "2", "--data", &format!("username={USER}&password={PASSWORD}")];
        let answer = wait_for(|| http::request(&format!("{url}/sign_in"), &form).with_status(302));
        let cookie = answer.body.lines().find_map(|line| line.strip_prefix("Set-Cookie: ")?.split(';').next());
        Self { url, cookie: cookie.unwrap().into(), pages: tempfile::tempdir().unwrap() }
    }

    /// A page that logs a browser in and sends it on to `target`.
    pub fn page(&self, target: &str) -> String {
        let inputs = [("username", USER), ("password", PASSWORD), ("rd", target)]
            .map(|(name, value)| format!("<input name={name} value='{value}'>"));
        let html = format!(
            "<body onload='document.forms[0].submit()'><form method=post action={}/sign_in>{}</form>",
            self.url,
            inputs.concat()
        );
        format!("file://{}", write(self.pages.path(), "login.html", &html).display())
    }
}
