//! The login in front of each route, and who then arrives at the pod.

use super::Written;
use crate::config::placeholder::Values;
use crate::config::{AuthMode, Config, Endpoint};
use crate::gateways::IngressPath;
use crate::model::{Caller, ForwardAuth, Input, Login, Route, Via};
use crate::plan::grants::GATEWAY_GRANTED;
use crate::ray::{Token, Workload};
use crate::report::{Code, Report};

const CHOICES: &str = "Set ingress.auth.mode to `forward` (with auth.url, such as oauth2-proxy), `annotations` (the \
                       controller's own login), `rayToken` (Ray's token authentication), `kubeflow` (on Kubeflow's \
                       own gateway), or `none` to leave it open";

/// Fills in the route's login, its callers, and whether `Authorization` is kept from Ray.
pub fn decide(input: &Input, route: &mut Route, values: Values, report: &mut Report) {
    let config = input.config;
    let workload = route.ray.and_then(|target| target.workload).map(|index| &input.workloads[index]);
    let own_gateway = route.via.is_kubeflows(config, input.installation);
    let token = token_guards(input, route, workload);

    let mode = if route.via == Via::KubeflowGateway {
        Some(AuthMode::Kubeflow)
    } else {
        choose(input, route, own_gateway, token, report)
    };
    route.forward = mode.filter(|&mode| mode == AuthMode::Forward).and_then(|_| forward(config, values, report));
    route.login = match mode {
        Some(AuthMode::Kubeflow) => Login::Kubeflow,
        Some(AuthMode::Forward | AuthMode::Annotations) => Login::Controller,
        Some(AuthMode::RayToken) => Login::RayToken,
        Some(AuthMode::None) | None => Login::None,
    };
    let behind_proxy = own_gateway || route.login == Login::Controller;
    let asked_for = config.spec.ingress.auth.keep_authorization && route.leads_to_serve();
    // Kubeflow's gateway accepts only its own token in that header, so there it is never Ray's.
    route.hides_authorization = route.ray.is_some() && behind_proxy && (!token || own_gateway) && !asked_for;
    if let Some(workload) = workload.filter(|_| token && own_gateway && route.endpoint() == Some(Endpoint::Dashboard)) {
        let message = "Ray's token is on, and a browser sends it in `Authorization`, which on Kubeflow's gateway holds \
                       the Kubeflow login and is removed. So the dashboard's own login fails there. Scripts can send \
                       X-Ray-Authorization; for browsers, use another controller or switch the token off";
        report.add(Code::TokenBehindKubeflow, &workload.subject.at(""), message);
    }

    route.callers = if own_gateway { vec![Caller::KubeflowGateway] } else { route.via.callers(input) };
    if !own_gateway && input.installation.has_mesh() {
        report_identity(input, &route.callers, report);
        route.controller_in_mesh = route.callers.iter().any(|caller| matches!(caller, Caller::Principal(_)));
        if input.on_kubeflow() && !token && !config.spec.ingress.source.trusted {
            let message = "a shared controller carries every tenant's traffic: a tenant could aim an ExternalName \
                           Service and an Ingress of their own at this backend, and arrive as the controller. Turn on \
                           Ray's token authentication (it guards the dashboard and Ray Client only), or prevent that \
                           and set this to true";
            report.add(Code::SharedController, &config.at("ingress.source.trusted"), message);
        }
    }
    if let Some(workload) = workload {
        let relied_on = token && !own_gateway && (route.login == Login::RayToken || input.on_kubeflow());
        warn_of_unseen_token(input, workload, relied_on, report);
    }
}

/// Whether Ray's token guards what this route leads to. For pods that cannot be seen, the user's word counts.
fn token_guards(input: &Input, route: &Route, workload: Option<&Workload>) -> bool {
    let said = input.config.spec.ingress.auth.mode == Some(AuthMode::RayToken);
    route.endpoint().is_some_and(|endpoint| !endpoint.is_serve())
        && workload
            .filter(|workload| !workload.is_external())
            .map_or(said, |workload| input.inventory.has_token(workload))
}

fn warn_of_unseen_token(input: &Input, workload: &Workload, relied_on: bool, report: &mut Report) {
    let by_options = workload.cluster.as_ref().filter(|cluster| cluster.token() == Token::ByOptions);
    if let Some(cluster) = by_options.filter(|_| relied_on && input.installation.kuberay.is_none()) {
        let message = "this token guards a route, but KubeRay before 1.5.1, such as Kubeflow's 1.3.2, has no \
                       authOptions and may drop it silently. Set spec.kuberayVersion";
        report.add(Code::KubeRayVersion, &workload.at(&cluster.field.key("authOptions")), message);
    }
}

fn choose(input: &Input, route: &Route, own_gateway: bool, token: bool, report: &mut Report) -> Option<AuthMode> {
    let config = input.config;
    let auth = &config.spec.ingress.auth;
    let gateway = route.via.gateway(config);
    let evidence = (gateway.login)(&IngressPath::of(route), input.inventory);
    let inferred = [
        (auth.url.is_some(), AuthMode::Forward),
        (own_gateway, AuthMode::Kubeflow),
        (evidence == Ok(Login::Controller), AuthMode::Annotations),
        (token, AuthMode::RayToken),
        (route.ray.is_none(), AuthMode::None),
    ];
    let place = config.at("ingress.auth.mode");
    let Some(mode) = auth.mode.or(inferred.into_iter().find(|(evident, _)| *evident).map(|(_, mode)| mode)) else {
        let endpoint = route.endpoint()?;
        let message =
            format!("the route to Ray's {endpoint} has no login, and whoever reaches Ray runs code there. {CHOICES}");
        report.add(Code::NoLogin, &place, message);
        return None;
    };
    let problem = match (mode, evidence) {
        (AuthMode::Kubeflow, _) if !own_gateway => {
            "Kubeflow's login guards only its own gateway, and this route does not pass it. Choose another mode".into()
        }
        (AuthMode::Annotations, Err(missing)) => format!("the annotations hold no login. {missing}"),
        (AuthMode::RayToken, _) if route.leads_to_serve() => {
            "Ray's token does not guard Serve. Choose another mode, or `none` if the application has its own login"
                .into()
        }
        (AuthMode::RayToken, _) if route.ray.is_some() && !token => format!(
            "the pods behind {} show no token authentication. It takes Ray 2.52 or later, and authOptions.mode: \
             token (from KubeRay 1.5.1) or, for a RayCluster, RAY_AUTH_MODE=token in the head's `env`",
            route.backend.service
        ),
        (AuthMode::Forward, _) => {
            let forwards = gateway
                .forwards_auth
                .map_err(|way| format!("{} has no forward authentication. {way}", route.via.name(config)));
            return report.check(Code::Unsupported, &config.at("ingress.auth"), forwards).and(Some(mode));
        }
        _ => return Some(mode),
    };
    report.add(Code::LoginIneffective, &place, problem);
    None
}

fn forward(config: &Config, values: Values, report: &mut Report) -> Option<ForwardAuth> {
    let auth = &config.spec.ingress.auth;
    let mut fill = |text: &str, field| Written::new(text, config.at(field)).fill(values, report);
    let sign_in = auth.sign_in.as_deref().and_then(|text| fill(text, "ingress.auth.signIn"));
    Some(ForwardAuth { url: fill(auth.url.as_deref()?, "ingress.auth.url")?, sign_in })
}

fn report_identity(&Input { config, installation, .. }: &Input, callers: &[Caller], report: &mut Report) {
    if config.source.is_some() && config.source.as_ref() == installation.login_gateway() {
        report.add(Code::GatewayGranted, &config.at("ingress.source.serviceAccount"), GATEWAY_GRANTED);
    } else if callers.is_empty() {
        let message = "the policy must admit the controller, and raygate cannot tell who that is. Set \
                       `serviceAccount` for one in the mesh, or `ipBlocks` for one outside it (an ALB's subnets; on \
                       GKE, 35.191.0.0/16 and 130.211.0.0/22, and for an internal balancer its proxy-only subnet too)";
        report.add(Code::SourceUnknown, &config.at("ingress.source"), message);
    }
}
