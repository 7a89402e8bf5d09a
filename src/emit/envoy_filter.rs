//! The EnvoyFilter that keeps a login's token and session cookie from Ray, where the route cannot.

use serde_json::{Value, json};

use super::Object;
use crate::config::Account;
use crate::plan::{HeaderFilter, Removal};

/// oauth2-proxy splits a large session into `…_0`, `…_1` and so on.
const SESSION_COOKIE: &str = "oauth2_proxy_kubeflow";

pub fn emit(filter: &HeaderFilter) -> Object {
    let patches = filter.removals.iter().map(|&(port, removal)| match removal {
        // Envoy removes the header as it forwards the request, after every policy has seen it.
        Removal::Authorization => json!({
            "applyTo": "ROUTE_CONFIGURATION",
            "match": {"context": "SIDECAR_INBOUND", "routeConfiguration": {"portNumber": port}},
            "patch": {"operation": "MERGE", "value": {"request_headers_to_remove": ["authorization"]}},
        }),
        Removal::KubeflowLogin { authorization } => lua_before_router(port, &kubeflow_login(authorization)),
    });
    let spec = json!({"workloadSelector": {"labels": filter.selector}, "configPatches": patches.collect::<Value>()});
    Object::new("networking.istio.io/v1alpha3", "EnvoyFilter", &filter.meta, spec)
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
fn kubeflow_login(authorization: bool) -> String {
    let Account { namespace, name } = Account::kubeflow_gateway();
    let token = if authorization { " headers:remove('authorization')" } else { "" };
    format!(
        "function envoy_on_request(request)
  local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {{}}
  if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/{namespace}/sa/{name}', 1, true)) then return end
  for index = 0, headers:getNumValues('cookie') - 1 do
    for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
      if not cookie:find('^{SESSION_COOKIE}_?%d*%s*=') then table.insert(kept, cookie) end
    end
  end
  headers:remove('cookie'){token}
  if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
end
"
    )
}
