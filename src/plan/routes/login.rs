//! The login in front of each route, and who then arrives at the pod.

use super::Written;
use crate::cluster::controllers::Evidence;
use crate::config::placeholder::Values;
use crate::config::{AuthMode, Config, Endpoint, GATEWAY_GRANTED};
use crate::plan::{Caller, Input, Login, Route, Via};
use crate::ray::{Token, Workload};
use crate::report::{Code, Report};

const CHOICES: &str = "Set ingress.auth.mode to `forward` (with auth.url, such as oauth2-proxy), `annotations` (the \
                       controller's own login), `rayToken` (Ray's token authentication), `kubeflow` (on Kubeflow's \
                       own gateway), or `none` to leave it open";

/// Fills in the route's login, its callers, and whether `Authorization` is kept from Ray.
pub fn decide(input: &Input, route: &mut Route, values: Values, report: &mut Report) {
    let config = input.config;
    let workload = route.ray.and_then(|target| target.workload).map(|index| &input.workloads[index]);
    let own_gateway = input.on_kubeflow() && input.controller(route.via).is_kubeflows_gateway(config);
    let token = token_guards(input, route, workload);

    route.login = if input.controller(route.via).obeys_ingress_settings() {
        choose(input, route, own_gateway, token, values, report).unwrap_or(Login::None)
    } else {
        Login::Kubeflow
    };
    let behind_proxy = own_gateway || matches!(route.login, Login::Forward { .. } | Login::Annotations);
    let asked_for = config.spec.ingress.auth.keep_authorization && route.leads_to_serve();
    // Kubeflow's gateway accepts only its own token in that header, so there it is never Ray's.
    route.hides_authorization = route.ray.is_some() && behind_proxy && (!token || own_gateway) && !asked_for;
    if let Some(workload) = workload.filter(|_| token && own_gateway && route.endpoint() == Some(Endpoint::Dashboard)) {
        let message = "Ray's token is on, and a browser sends it in `Authorization`, which on Kubeflow's gateway holds \
                       the Kubeflow login and is removed. So the dashboard's own login fails there. Scripts can send \
                       X-Ray-Authorization; for browsers, use another controller or switch the token off";
        report.add(Code::TokenBehindKubeflow, &workload.subject.at(""), message);
    }

    if own_gateway {
        route.callers = vec![Caller::KubeflowGateway];
    } else if input.installation.has_mesh() {
        route.callers = controller_identity(input, route.via, report);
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
        warn_of_unseen_token(config, workload, relied_on, report);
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

fn warn_of_unseen_token(config: &Config, workload: &Workload, relied_on: bool, report: &mut Report) {
    let by_options = workload.cluster.as_ref().filter(|cluster| cluster.token() == Token::ByOptions);
    if let Some(cluster) = by_options.filter(|_| relied_on && config.kuberay.is_none()) {
        let message = "this token guards a route, but KubeRay before 1.5.1, such as Kubeflow's 1.3.2, has no \
                       authOptions and may drop it silently. Set spec.kuberayVersion";
        report.add(Code::KubeRayVersion, &workload.subject.field(&cluster.field.key("authOptions")), message);
    }
}

fn choose(
    input: &Input,
    route: &Route,
    own_gateway: bool,
    token: bool,
    values: Values,
    report: &mut Report,
) -> Option<Login> {
    let config = input.config;
    let auth = &config.spec.ingress.auth;
    let evidence = input.controller(route.via).login(config, route, &input.inventory.objects);
    let inferred = [
        (auth.url.is_some(), AuthMode::Forward),
        (own_gateway, AuthMode::Kubeflow),
        (matches!(evidence, Evidence::Evident), AuthMode::Annotations),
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
        (AuthMode::Annotations, Evidence::Absent(missing)) => format!("the annotations hold no login. {missing}"),
        (AuthMode::RayToken, _) if route.leads_to_serve() => {
            "Ray's token does not guard Serve. Choose another mode, or `none` if the application has its own login"
                .into()
        }
        (AuthMode::RayToken, _) if route.ray.is_some() && !token => format!(
            "the pods behind {} show no token authentication. It takes Ray 2.52 or later, and authOptions.mode: \
             token (from KubeRay 1.5.1) or, for a RayCluster, RAY_AUTH_MODE=token in the head's `env`",
            route.backend.service
        ),
        (AuthMode::Forward, _) => return forward(input, route.via, values, report),
        (AuthMode::Kubeflow, _) => return Some(Login::Kubeflow),
        (AuthMode::Annotations, _) => return Some(Login::Annotations),
        (AuthMode::RayToken, _) => return Some(Login::RayToken),
        (AuthMode::None, _) => return Some(Login::None),
    };
    report.add(Code::LoginIneffective, &place, problem);
    None
}

fn forward(input: &Input, via: Via, values: Values, report: &mut Report) -> Option<Login> {
    let config = input.config;
    let controller = input.controller(via);
    if let Err(alternative) = controller.abilities().forwards_auth {
        report.add(
            Code::Unsupported,
            &config.at("ingress.auth"),
            format!("{} has no forward authentication. {alternative}", controller.name(config)),
        );
        return None;
    }
    let auth = &config.spec.ingress.auth;
    let mut fill = |text: &str, field| Written::new(text, config.at(field)).fill(values, report);
    let sign_in = auth.sign_in.as_deref().and_then(|text| fill(text, "ingress.auth.signIn"));
    Some(Login::Forward { url: fill(auth.url.as_deref()?, "ingress.auth.url")?, sign_in })
}

fn controller_identity(input: &Input, via: Via, report: &mut Report) -> Vec<Caller> {
    let config = input.config;
    let blocks = &config.spec.ingress.source.ip_blocks;
    let usual = input.controller(via).usual_account(config).filter(|_| blocks.is_empty());
    let account = config.source.clone().or(usual);
    if account.is_some() && account.as_ref() == input.installation.login_gateway() {
        report.add(Code::GatewayGranted, &config.at("ingress.source.serviceAccount"), GATEWAY_GRANTED);
        return Vec::new();
    }
    if account.is_none() && blocks.is_empty() {
        let message = "the policy must admit the controller, and raygate cannot tell who that is. Set \
                       `serviceAccount` for one in the mesh, or `ipBlocks` for one outside it (an ALB's subnets; on \
                       GKE, 35.191.0.0/16 and 130.211.0.0/22, and for an internal balancer its proxy-only subnet too)";
        report.add(Code::SourceUnknown, &config.at("ingress.source"), message);
    }
    account
        .map(Caller::from)
        .into_iter()
        .chain((!blocks.is_empty()).then(|| Caller::Addresses(blocks.clone())))
        .collect()
}
