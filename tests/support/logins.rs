//! Routes to the dashboard of `demo` as users write them, each with a login that is right, mistaken or missing.

use itertools::iproduct;

/// `objects` lead from `host` and `path` to the dashboard.
pub struct Case {
    pub host: String,
    pub path: &'static str,
    pub objects: String,
}

const GATEWAY_API: &str = "gateway.networking.k8s.io";

/// In these texts, NAME is the case's own, TEAM the namespace of Ray, and EDGE that of the Gateway `edge`.
fn object(api: &str, kind: &str, metadata: &str, spec: &str) -> String {
    format!("{{apiVersion: {api}, kind: {kind}, metadata: {{{metadata}}}, spec: {{{spec}}}}}\n---\n")
}

const OWN: &str = "name: NAME, namespace: TEAM";

fn http_route(rule: &str) -> String {
    let rules = format!("[{{name: ray, backendRefs: [{{name: demo-head-svc, port: 8265}}], {rule}}}]");
    let spec = format!("parentRefs: [{{name: edge, namespace: EDGE}}], hostnames: [HOST], rules: {rules}");
    object(&format!("{GATEWAY_API}/v1"), "HTTPRoute", OWN, &spec)
}

fn http_routes() -> [(&'static str, String); 2] {
    let strip = "{type: URLRewrite, urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /}}}";
    [("", http_route("")), ("/ray", http_route(&format!("matches: [path: {{value: /ray}}], filters: [{strip}]")))]
}

fn cases(vendor: &str, all: impl Iterator<Item = (&'static str, String)>, team: &str, edge: &str) -> Vec<Case> {
    let case = |(index, (path, objects)): (usize, (_, String))| {
        let (name, host) = (format!("{vendor}-{index}"), format!("{vendor}-{index}.{edge}.example.com"));
        let words = [("NAME", &*name), ("HOST", &host), ("TEAM", team), ("EDGE", edge)];
        Case { objects: words.iter().fold(objects, |text, (word, value)| text.replace(word, value)), host, path }
    };
    all.enumerate().map(case).collect()
}

pub fn istio(team: &str, edge: &str) -> Vec<Case> {
    let deny = |operation: &str| {
        let target = format!("targetRefs: [{{group: {GATEWAY_API}, kind: Gateway, name: edge}}]");
        let rule = format!("{{from: [source: {{notRequestPrincipals: ['*']}}], to: [operation: {{{operation}}}]}}");
        let spec = format!("{target}, action: DENY, rules: [{rule}]");
        object("security.istio.io/v1", "AuthorizationPolicy", "name: NAME, namespace: EDGE", &spec)
    };
    let hosts = "hosts: [HOST, 'HOST:*']";
    let (right, limited) = (deny(hosts), |limit| deny(&format!("{hosts}, {limit}")));
    let logins = [
        String::new(),
        deny("hosts: [HOST]"),
        limited("paths: [/api/jobs*]"),
        limited("paths: [/ray, /ray/*]"),
        limited("notPaths: ['*/version']"),
        limited("methods: [POST]"),
        limited("ports: ['443']"),
        limited("ports: ['80']"),
        right.replace("name: edge", "name: other"),
        right.replace("namespace: EDGE", "namespace: TEAM"),
        right.replace("namespace: EDGE", "namespace: EDGE, annotations: {istio.io/dry-run: 'true'}"),
        right.replace("DENY", "AUDIT"),
        right.replace("notRequestPrincipals", "requestPrincipals"),
        right.replace(
            "from: [source: {notRequestPrincipals: ['*']}]",
            "when: [{key: 'request.auth.claims[sub]', notValues: [ana]}]",
        ),
        right,
    ];
    let all = iproduct!(logins, http_routes()).map(|(login, (path, route))| (path, login + &route));
    cases("istio", all, team, edge)
}

/// The Secret `users` holds a password.
pub fn traefik(team: &str, edge: &str) -> Vec<Case> {
    let middleware = |metadata, spec| object("traefik.io/v1alpha1", "Middleware", metadata, spec);
    let (password, inner) = ("basicAuth: {secret: users}", "name: NAME-inner, namespace: TEAM");
    let chain = middleware(OWN, "chain: {middlewares: [name: NAME-inner]}");
    let logins = [
        middleware(OWN, password),
        middleware(OWN, "forwardAuth: {address: 'http://127.0.0.1:9/'}"),
        middleware(OWN, "headers: {customRequestHeaders: {x-auth: required}}"),
        middleware(OWN, "ipAllowList: {sourceRange: [0.0.0.0/0]}"),
        middleware(OWN, "compress: {}") + &middleware("name: NAME, namespace: EDGE", password),
        chain.clone() + &middleware(inner, password),
        chain + &middleware(inner, "compress: {}"),
        String::new(),
    ];
    let own = |middlewares: &str| {
        let route = format!(
            "{{kind: Rule, match: 'Host(`HOST`)', services: [{{name: demo-head-svc, port: 8265}}], {middlewares}}}"
        );
        object("traefik.io/v1alpha1", "IngressRoute", OWN, &format!("routes: [{route}]"))
    };
    let ingress = |key: &str| {
        let path = "{path: /, pathType: Prefix, backend: {service: {name: demo-head-svc, port: {number: 8265}}}}";
        let metadata = format!("{OWN}, annotations: {{traefik.ingress.kubernetes.io/{key}: TEAM-NAME@kubernetescrd}}");
        let spec = format!("ingressClassName: traefik, rules: [{{host: HOST, http: {{paths: [{path}]}}}}]");
        object("networking.k8s.io/v1", "Ingress", &metadata, &spec)
    };
    let routes = [
        own("middlewares: [name: NAME]"),
        own(""),
        ingress("router.middlewares"),
        ingress("router.middleware"),
        http_route("filters: [{type: ExtensionRef, extensionRef: {group: traefik.io, kind: Middleware, name: NAME}}]"),
    ];
    cases("traefik", iproduct!(logins, routes).map(|(login, route)| ("", login + &route)), team, edge)
}

/// The Secret `users` holds a password.
pub fn envoy_gateway(team: &str, edge: &str) -> Vec<Case> {
    let policy = |spec: &str| {
        let spec = format!("targetRefs: [{{group: {GATEWAY_API}, kind: HTTPRoute, name: NAME}}], {spec}");
        object("gateway.envoyproxy.io/v1alpha1", "SecurityPolicy", OWN, &spec)
    };
    let providers =
        "providers: [{name: p, issuer: 'https://id.example.com', remoteJWKS: {uri: 'https://127.0.0.1:9/keys'}}]";
    let (jwt, service) =
        (policy(&format!("jwt: {{{providers}}}")), "http: {backendRefs: [{name: demo-head-svc, port: 6379}]}");
    let logins = [
        String::new(),
        policy(&format!("jwt: {{optional: true, {providers}}}")),
        policy("basicAuth: {users: {name: users}}"),
        policy(&format!("extAuth: {{{service}}}")),
        policy(&format!("extAuth: {{failOpen: true, {service}}}")),
        policy("cors: {allowOrigins: ['https://example.com']}"),
        policy("authorization: {defaultAction: Deny}"),
        policy("authorization: {defaultAction: Deny, rules: [{action: Allow, principal: {clientCIDRs: [0.0.0.0/0]}}]}"),
        jwt.replace("name: NAME}]", "name: other}]"),
        jwt.replace("name: NAME}]", "name: NAME, sectionName: other}]"),
        jwt.replace("name: NAME}]", "name: NAME, sectionName: ray}]"),
        jwt.replace("namespace: TEAM", "namespace: EDGE"),
        jwt,
    ];
    let all = iproduct!(logins, http_routes()).map(|(login, (path, route))| (path, login + &route));
    cases("envoy", all, team, edge)
}

/// The Gateway `edge` of this class, with its listener for HTTP.
pub fn gateway(class: &str, edge: &str) -> String {
    let listener = "{name: web, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}";
    let spec = format!("gatewayClassName: {class}, listeners: [{listener}]");
    let of_envoy = "controllerName: gateway.envoyproxy.io/gatewayclass-controller";
    // The other implementations make their own classes.
    let class = (class == "eg").then(|| object(&format!("{GATEWAY_API}/v1"), "GatewayClass", "name: eg", of_envoy));
    class.unwrap_or_default()
        + &object(&format!("{GATEWAY_API}/v1"), "Gateway", &format!("name: edge, namespace: {edge}"), &spec)
}
