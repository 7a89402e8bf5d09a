//! The Lua script with which a sidecar removes the token and session cookie of Kubeflow's login before Ray sees them.

use itertools::Itertools;
use serde_json::json;

use crate::cache::cached;
use crate::k8s::Opaque;
use crate::k8s::envoy_filter::{Extension, Patch};

/// A Lua filter that takes the login's credentials out of the gateway's requests, as no route can remove one cookie.
pub struct LoginScript<'s> {
    pub port: u16,
    /// The end of the gateway's principal, as `NAMESPACE/sa/NAME`.
    pub gateway: &'s str,
    /// The names of the session cookies, as Lua patterns.
    pub cookies: Vec<String>,
    /// Whether the script also removes the `Authorization` header.
    pub authorization: bool,
}

impl LoginScript<'_> {
    /// Whether `patch` is exactly what [`Self::patch`] writes, since any other script could send Ray another request.
    pub fn wrote(patch: &Patch) -> bool {
        let Some(Extension { typed_config }) = patch.patch.value.pick() else { return false };
        let code = typed_config.default_source_code.inline_string;
        let quoted = |start: &'static str| code.split(start).skip(1).filter_map(|rest| rest.split('\'').next());
        let script = LoginScript {
            port: patch.r#match.listener.port_number,
            gateway: quoted(":find('/").next().unwrap_or_default(),
            cookies: quoted("cookie:find('^").filter_map(|it| it.strip_suffix("_?%d*%s*=")).map(Into::into).collect(),
            authorization: code.contains("remove('authorization')"),
        };
        !code.contains('\\') && patch.whole == script.patch()
    }

    pub fn patch(&self) -> Opaque {
        cached!((u16, String) => Opaque, (self.port, self.code()), |(port, code)| {
            let manager = "envoy.filters.network.http_connection_manager";
            let chain = json!({"filter": {"name": manager, "subFilter": {"name": "envoy.filters.http.router"}}});
            let lua = json!({
                "@type": "type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua",
                "default_source_code": {"inline_string": code},
            });
            Opaque::from(json!({
                "applyTo": "HTTP_FILTER",
                "match": {"context": "SIDECAR_INBOUND", "listener": {"portNumber": port, "filterChain": chain}},
                "patch": {"operation": "INSERT_BEFORE", "value": {"name": "raygate.login", "typed_config": lua}},
            }))
        })
    }

    fn code(&self) -> String {
        // oauth2-proxy splits a large session into `…_0`, `…_1` and so on.
        let is_other = self.cookies.iter().map(|cookie| format!("not cookie:find('^{cookie}_?%d*%s*=')")).join(" and ");
        let (gateway, token) = (self.gateway, if self.authorization { " headers:remove('authorization')" } else { "" });
        format!(
            "function envoy_on_request(request)
  local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {{}}
  if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/{gateway}', 1, true)) then return end
  for index = 0, headers:getNumValues('cookie') - 1 do
    for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
      if {is_other} then table.insert(kept, cookie) end
    end
  end
  headers:remove('cookie'){token}
  if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
end
"
        )
    }
}
