//! Chooses the login in front of each route, and works out who then arrives at the pod.

use itertools::chain;

use super::Written;
use crate::config::placeholder::Values;
use crate::config::{Auth, AuthMode, Endpoint, ObjectName};
use crate::gateways::check_fields;
use crate::krm::Place;
use crate::model::{Caller, Input, Login, Route, Via};
use crate::plan::grants::GATEWAY_GRANTED;
use crate::ray::{TokenAuth, Workload};
use crate::report::{Code, Report};

const CHOICES: &str = "`forward` (with `url`, such as oauth2-proxy), `annotations` (the controller's own login), `rayToken` \
                       (Ray's token authentication), `kubeflow` (on Kubeflow's own gateway), or `none` to leave it open";

/// Fills in the route's login, its callers, and which headers are kept from Ray. Reports a login that is unsafe.
pub fn decide(input: &Input, route: &mut Route, values: Values, report: &mut Report) {
    let config = input.config;
    let workload = route.ray.and_then(|target| target.workload).map(|index| &input.workloads[index]);
    let on_kubeflow_gateway = route.via.is_kubeflows(config, input.installation);
    let token = token_guards(input, route, workload);

    let mode = if route.via == Via::KubeflowGateway {
        Some(AuthMode::Kubeflow)
    } else {
        choose_mode(input, route, on_kubeflow_gateway, token, report)
    };
    let written = mode.filter(|mode| route.via.gateway(input).logins.contains(mode));
    route.auth = written.and_then(|mode| filled(route.configured_auth(config), mode, values, report));
    route.login = match mode {
        Some(AuthMode::Kubeflow) => Login::Kubeflow,

        Some(AuthMode::RayToken) => Login::RayToken,
        Some(AuthMode::None) | None => Login::None,
        Some(_) => Login::Controller,
    };
    let behind_proxy = on_kubeflow_gateway || route.login == Login::Controller;
    // A key in another header leaves `Authorization` to the application.
    let has_own_header = |auth: &Auth| auth.header.iter().any(|it| !it.eq_ignore_ascii_case("authorization"));
    let asked_for = route.leads_to_serve()
        && (route.configured_auth(config).0.keep_authorization || route.auth.as_deref().is_some_and(has_own_header));
    // Kubeflow's gateway and an HTTPRoute's login use `Authorization` themselves, so it cannot carry Ray's token.
    let takes_header = on_kubeflow_gateway || (route.via == Via::HttpRoute && route.auth.is_some());
    route.hides_authorization = route.ray.is_some() && behind_proxy && (!token || takes_header) && !asked_for;
    // A route cannot remove the login's cookie alone, so it removes all cookies.
    route.hides_cookies = route.ray.is_some()
        && route.login == Login::Controller
        && (!token || takes_header)
        && !matches!(mode, Some(AuthMode::Jwt | AuthMode::ApiKey));
    if token
        && takes_header
        && route.endpoint() == Some(Endpoint::Dashboard)
        && let Some(workload) = workload
    {
        let message = format!(
            "Ray's token is on, and a browser sends it in `Authorization`, which on {} holds the gateway's login \
             and is removed. So the dashboard's own login fails there. Scripts can send X-Ray-Authorization; for \
             browsers, use another controller or switch the token off",
            if on_kubeflow_gateway { Via::KubeflowGateway } else { route.via }.name(input)
        );
        report.add(Code::TokenBehindKubeflow, &workload.subject.at(""), message);
    }

    route.callers = if on_kubeflow_gateway {
        vec![Caller::KubeflowGateway]
    } else {
        route.via.callers(input, route.meta.namespace.as_deref())
    };
    if !on_kubeflow_gateway && input.installation.has_mesh() {
        let (source, place) = route.via.source(config);
        check_controller_source(input, route, report);
        route.controller_in_mesh = route.callers.iter().any(|caller| caller.principal().is_some());
        if input.on_kubeflow() && !token && !source.trusted {
            let message = "a shared controller carries every tenant's traffic: a tenant could aim an ExternalName \
                           Service and an Ingress of their own at this backend, and arrive as the controller. Turn on \
                           Ray's token authentication (it guards the dashboard and Ray Client only), or prevent that \
                           and set this to true";
            report.add(Code::SharedController, &place.key("trusted"), message);
        }
    }
    if let Some(workload) = workload {
        let relied_on = token && !on_kubeflow_gateway && (route.login == Login::RayToken || input.on_kubeflow());
        warn_if_kuberay_may_drop_token(input, workload, relied_on, report);
    }
}

/// Whether Ray's token guards what this route leads to. For pods that are not in the input, `mode: rayToken` is
/// believed.
fn token_guards(input: &Input, route: &Route, workload: Option<&Workload>) -> bool {
    let said = route.configured_auth(input.config).0.mode == Some(AuthMode::RayToken);
    route.endpoint().is_some_and(|endpoint| !endpoint.is_serve())
        && workload
            .filter(|workload| !workload.is_external())
            .map_or(said, |workload| input.inventory.has_token(workload))
}

fn warn_if_kuberay_may_drop_token(input: &Input, workload: &Workload, relied_on: bool, report: &mut Report) {
    let by_options = workload.cluster.as_ref().filter(|cluster| cluster.token() == TokenAuth::ByOptions);
    if relied_on
        && input.installation.kuberay.is_none()
        && let Some(cluster) = by_options
    {
        let message = "this token guards a route, but KubeRay before 1.5.1, such as Kubeflow's 1.3.2, has no \
                       authOptions and may drop it silently. Set spec.kuberayVersion";
        report.add(Code::KubeRayVersion, &workload.at(&cluster.field.key("authOptions")), message);
    }
}

/// Returns the configured or inferred login mode, or `None` after reporting that the route has no login that works.
/// `token` says whether Ray's token guards the backend.
fn choose_mode(
    input: &Input,
    route: &Route,
    on_kubeflow_gateway: bool,
    token: bool,
    report: &mut Report,
) -> Option<AuthMode> {
    let ((auth, at), gateway) = (route.configured_auth(input.config), route.via.gateway(input));
    let evidence = route.via.evidence(route, input);
    let inferred = [
        (auth.url.is_some() || auth.provider.is_some(), AuthMode::Forward),
        (auth.issuer.is_some(), if auth.client_secret.is_some() { AuthMode::Oidc } else { AuthMode::Jwt }),
        (auth.keys_secret.is_some(), AuthMode::ApiKey),
        (on_kubeflow_gateway, AuthMode::Kubeflow),
        (evidence == Ok(Login::Controller), AuthMode::Annotations),
        (token, AuthMode::RayToken),
        (route.ray.is_none(), AuthMode::None),
    ];
    let place = at.key("mode");
    let Some(mode) = auth.mode.or(inferred.into_iter().find(|(evident, _)| *evident).map(|(_, mode)| mode)) else {
        let ways = match route.via {
            Via::HttpRoute if !gateway.logins.is_empty() => format!(
                "Choose a login of {}, or `none` to leave it open. {}",
                route.via.name(input),
                gateway.other_logins
            ),
            Via::Ingress if input.config.spec.http_route.is_some() => {
                format!("Set ingress.enabled: false to keep the HTTPRoute alone, or set this to {CHOICES}")
            }
            Via::HttpRoute => format!("This needs a login for {}. {}", route.via.name(input), gateway.other_logins),
            _ => format!("Set this to {CHOICES}"),
        };
        let message = format!(
            "the route to Ray's {} has no login, and whoever reaches Ray runs code there. {ways}",
            route.endpoint()?
        );
        report.add(Code::NoLogin, &place, message);
        return None;
    };
    let is_written =
        matches!(mode, AuthMode::Forward | AuthMode::Oidc | AuthMode::Jwt | AuthMode::Iap | AuthMode::ApiKey);
    if is_written && !gateway.logins.contains(&mode) {
        let what = if mode == AuthMode::Forward { "forward authentication".into() } else { format!("mode `{mode}`") };
        report.add(
            Code::Unsupported,
            &place,
            format!("{} has no {what}. {}", route.via.name(input), gateway.other_logins),
        );
        return None;
    }
    let is_inferred_from_input = mode == AuthMode::Annotations && route.via == Via::HttpRoute;
    if (is_written || (mode == AuthMode::Annotations && !is_inferred_from_input))
        && let Some((place, message)) = route.via.other_controller(input)
    {
        report.add(Code::LoginIneffective, &place, message);
        return None;
    }
    // The implementations of the Gateway API check the fields of their own logins.
    let reads: &[_] = if is_written { &[("url", true), ("signIn", false)] } else { &[] };
    if (route.via == Via::Ingress || !is_written) && !check_fields(route, mode, reads, input, report) {
        return None;
    }
    let problem = match (mode, evidence) {
        (AuthMode::Kubeflow, _) if !on_kubeflow_gateway => {
            "Kubeflow's login guards only its own gateway, and this route does not pass it. Choose another mode".into()
        }
        (AuthMode::Annotations, Err(missing)) => format!("the annotations hold no login. {missing}"),
        (AuthMode::ApiKey, _) if route.ray.is_some() && !route.leads_to_serve() => format!(
            "a key is for Serve alone, since whoever reaches Ray's {} runs code there. Give that a host of its own, with \
             `oidc` or `jwt`",
            route.endpoint()?
        ),
        (AuthMode::RayToken, _) if route.leads_to_serve() => {
            "Ray's token does not guard Serve. Choose another mode, or `none` if the application has its own login"
                .into()
        }
        (AuthMode::RayToken, _) if route.ray.is_some() && !token => format!(
            "the pods behind {} show no token authentication. It takes Ray 2.52 or later, and authOptions.mode: \
             token (from KubeRay 1.5.1) or, for a RayCluster, RAY_AUTH_MODE=token in the head's `env`",
            route.backend.service
        ),
        _ => return Some(mode),
    };
    report.add(Code::LoginIneffective, &place, problem);
    None
}

/// Returns a copy of `auth` with `mode` set and its placeholders filled.
fn filled((auth, at): (&Auth, Place), mode: AuthMode, values: Values, report: &mut Report) -> Option<Box<Auth>> {
    let mut own = Box::new(Auth { mode: Some(mode), ..auth.clone() });
    let Auth {
        url, sign_in, provider, issuer, jwks_uri, audiences, client_id, client_secret, keys_secret, allow, ..
    } = &mut *own;
    let single = [
        ("url", url),
        ("signIn", sign_in),
        ("provider", provider),
        ("issuer", issuer),
        ("jwksUri", jwks_uri),
        ("clientID", client_id),
    ];
    let single = single.into_iter().filter_map(|(key, text)| Some((key, text.as_mut()?)));
    let allowed = allow.iter_mut().flat_map(|it| it.users.iter_mut().chain(&mut it.groups)).map(|text| ("allow", text));
    for (key, text) in chain!(single, audiences.iter_mut().map(|text| ("audiences", text)), allowed) {
        *text = Written::new(text, at.key(key)).fill(values, report)?;
    }
    for (key, text) in
        chain(Some("clientSecret").zip(client_secret.as_mut()), Some("keysSecret").zip(keys_secret.as_mut()))
    {
        *text = Written::new(text, at.key(key)).name::<ObjectName>(values, report)?.to_string();
    }
    Some(own)
}

/// Reports a controller that is unknown, or that runs as Kubeflow's gateway, whose account stands for every user.
fn check_controller_source(&Input { config, installation, .. }: &Input, route: &Route, report: &mut Report) {
    let (source, place) = route.via.source(config);
    if source.account().is_some_and(|it| Some(&it) == installation.login_gateway()) {
        report.add(Code::GatewayGranted, &place.key("serviceAccount"), GATEWAY_GRANTED);
    } else if route.callers.is_empty() {
        let message = "the policy must admit the controller, and raygate cannot tell who that is. Set \
                       `serviceAccount` for one in the mesh, or `ipBlocks` for one outside it (an ALB's subnets; on \
                       GKE, 35.191.0.0/16 and 130.211.0.0/22, and for an internal balancer its proxy-only subnet too)";
        report.add(Code::SourceUnknown, &place, message);
    }
}
