//! The EnvoyFilter that keeps a login's token and session cookie from Ray, where the route cannot.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::{Value, json};

use super::Object;
use crate::cluster::{Installation, Key};
use crate::config::Account;
use crate::krm::Labels;
use crate::model::{Input, Meta};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Removal {
    /// That header, from every request.
    Authorization,
    /// The session cookie and perhaps `Authorization`, from the requests of Kubeflow's gateway.
    KubeflowLogin { authorization: bool },
}

pub fn emit(input: &Input, meta: &Meta, selector: &Labels, by_port: &BTreeSet<(u16, Removal)>) -> Object {
    let patches = by_port.iter().map(|&(port, removal)| match removal {
        // Envoy removes the header as it forwards the request, after every policy has seen it.
        Removal::Authorization => json!({
            "applyTo": "ROUTE_CONFIGURATION",
            "match": {"context": "SIDECAR_INBOUND", "routeConfiguration": {"portNumber": port}},
            "patch": {"operation": "MERGE", "value": {"request_headers_to_remove": ["authorization"]}},
        }),
        Removal::KubeflowLogin { authorization } => {
            lua_before_router(port, &kubeflow_login(input.installation, authorization))
        }
    });
    let spec = json!({"workloadSelector": {"labels": selector}, "configPatches": patches.collect::<Value>()});
    Object::new("networking.istio.io/v1alpha3", "EnvoyFilter", meta, spec)
}

fn lua_before_router(port: u16, code: &str) -> Value {
    let manager = "envoy.filters.network.http_connection_manager";
    let chain = json!({"filter": {"name": manager, "subFilter": {"name": "envoy.filters.http.router"}}});
    let lua = json!({
        "@type": "type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua",
        "default_source_code": {"inline_string": code},
    });
    json!({
        "applyTo": "HTTP_FILTER",
        "match": {"context": "SIDECAR_INBOUND", "listener": {"portNumber": port, "filterChain": chain}},
        "patch": {"operation": "INSERT_BEFORE", "value": {"name": "raygate.login", "typed_config": lua}},
    })
}

/// No route can remove a single cookie, so it takes a script. Other callers than the gateway keep their headers.
fn kubeflow_login(installation: &Installation, authorization: bool) -> String {
    let Account { namespace, name } = &installation.gateway;
    // oauth2-proxy splits a large session into `…_0`, `…_1` and so on. In a Lua pattern `%` escapes a character.
    let cookies = installation.all(Key::SessionCookie).flat_map(str::split_whitespace);
    let patterns = cookies.map(|cookie| cookie.replace('-', "%-").replace('.', "%."));
    let is_other = patterns.map(|cookie| format!("not cookie:find('^{cookie}_?%d*%s*=')")).join(" and ");
    let token = if authorization { " headers:remove('authorization')" } else { "" };
    format!(
        "function envoy_on_request(request)
  local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {{}}
  if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/{namespace}/sa/{name}', 1, true)) then return end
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
