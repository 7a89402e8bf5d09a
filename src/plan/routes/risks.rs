//! Reports routes that raygate writes, and that may not work or may do harm until the user changes something else.
//!
//! Each [`Gateway`] declares what it can do, and this file compares that with the routes.

use std::collections::HashMap;

use itertools::{Itertools, chain};

use super::tls;
use crate::cluster::Service;
use crate::cluster::network::{self as network_policy, Direction, Match};
use crate::config::{Endpoint, Ingress, Layout, Principal, address_block};
use crate::dataplane::network;
use crate::gateways::{Gateway, logins_by_service};
use crate::k8s::in_cluster;
use crate::krm::Place;
use crate::model::{Caller, Input, Login, Owner, Risk, Route, Via, naming};
use crate::plan::grants;
use crate::ray::{Cluster, LATEST_KUBERAY, Workload};
use crate::report::{Code, Report};

pub fn report(input: &Input, routes: &[Route], report: &mut Report) {
    let by_via = routes.iter().into_group_map_by(|route| route.via).into_iter().sorted_by_key(|(via, _)| *via as u8);
    let risks = chain!(
        routes.iter().flat_map(|route| of_route(input, route)),
        by_via.flat_map(|(via, routes)| of_gateway(input, via, &routes)),
        input.managed().filter_map(|workload| unknown_upgrade_gateway(input, workload)),
    );
    for Risk { place, message } in risks {
        report.add(Code::RouteAtRisk, &place, message);
    }
}

fn of_route(input: &Input, route: &Route) -> impl Iterator<Item = Risk> + use<> {
    let workload = route.ray.filter(|target| target.port.is_some()).and_then(|target| target.workload);
    let at_pods = workload.map(|index| &input.workloads[index]).map(|workload| {
        [plaintext_to_tls_client_port, head_service_sorts_first, authorization_reaches_ray, unknown_controller]
            .map(|it| it(input, route, workload))
    });
    let own = [wildcard_on_kubeflow_gateway, missing_service_annotations, unreachable_login, tls::unread_certificate]
        .map(|it| it(input, route));
    chain(own, at_pods.into_iter().flatten()).flatten()
}

/// Compares `routes`, which are all the routes of one gateway, with what that gateway can do.
fn of_gateway(input: &Input, via: Via, routes: &[&Route]) -> Vec<Risk> {
    let gateway: &Gateway = via.gateway(input);
    let mut found = (gateway.risks)(routes, input);
    found.extend(refused_health_checks(input, via, gateway.health_checks_from));
    if gateway.ingress_is_balancer {
        found.extend(extra_balancers(input, routes));
    }
    if gateway.has_login_per_service {
        found.extend(inherited_logins(routes));
    }
    if gateway.verifies_every_token && routes.iter().any(|route| route.knows_users()) {
        let message = format!(
            "once {} knows an issuer, it answers 401 to each `Authorization: Bearer` that is no valid token, on all of \
             its hosts. If the application checks a key of its own, let it take that from another header, or publish \
             it through another Gateway",
            via.name(input)
        );
        let without_login = routes.iter().filter(|route| route.auth.is_none() && route.leads_to_serve());
        found.extend(without_login.map(|route| Risk::new(route.configured_auth(input.config).1, &message)));
    }
    found.extend(shared_token_cookies(input, routes));
    found
}

/// Finds `ipBlocks` that omit the blocks `wanted`, from which a balancer checks health even if it calls from its
/// proxy-only subnet. An address of the first block stands for them all.
fn refused_health_checks(input: &Input, via: Via, wanted: &[&str]) -> Option<Risk> {
    let (source, place) = via.source(input.config);
    let probe = address_block(wanted.first()?)?.hosts().next()?;
    let is_admitted = source.ip_blocks.iter().filter_map(|it| address_block(it)).any(|it| it.contains(&probe));
    let message = format!(
        "the balancer's health checks come from other addresses, so no backend would be healthy. Add {}",
        wanted.join(" and ")
    );
    (!source.ip_blocks.is_empty() && !is_admitted).then(|| Risk::new(place.key("ipBlocks"), message))
}

/// Finds settings under which a namespace gets a balancer for each host, or a new one when a workload is added.
fn extra_balancers(input: &Input, routes: &[&Route]) -> Option<Risk> {
    let Ingress { name, layout, .. } = &input.config.spec.ingress;
    let by_namespace = routes.iter().into_group_map_by(|route| &route.meta.namespace);
    if *layout == Some(Layout::PerHost) {
        let message = "on GKE each Ingress is a balancer of its own. Use `merged` to share one";
        let has_several = by_namespace.values().any(|own| !own.iter().map(|route| &route.host).all_equal());
        return has_several.then(|| Risk::new(input.config.at("ingress.layout"), message));
    }
    let message = "this Ingress is named after the first of its workloads by name, and with another name it gets a \
                   new balancer and address. Set this to the name that it has in the cluster";
    let has_several = by_namespace.values().any(|own| !own.iter().filter_map(|route| route.meta.workload).all_equal());
    (name.is_none() && has_several).then(|| Risk::new(input.config.at("ingress.name"), message))
}

/// Finds routes that ask for no login, and get that of another route to their Service.
fn inherited_logins(routes: &[&Route]) -> Vec<Risk> {
    let logins = logins_by_service(routes);
    let inherited = |route: &&Route| {
        let message = format!(
            "the login of {} is set on the Service {}, so it holds for this route too. Give both routes that login, \
             or remove one",
            logins.get(&route.service())?.address(),
            route.backend.service
        );
        Some(Risk::new(route.place.clone(), message))
    };
    routes.iter().filter(|route| route.login != Login::Controller).filter_map(inherited).collect()
}

fn shared_token_cookies(input: &Input, routes: &[&Route]) -> Vec<Risk> {
    let message = "dashboards on one host share the cookie that holds Ray's token, so each cluster is sent the \
                   other's. Give each a host of its own";
    let (mut first_by_host, mut found) = (HashMap::new(), Vec::new());
    for route in routes.iter().filter(|route| route.endpoint() == Some(Endpoint::Dashboard)) {
        if let Some(index) = route.ray.and_then(|target| target.workload)
            && input.inventory.has_token(&input.workloads[index])
            && *first_by_host.entry(&route.host).or_insert(index) != index
        {
            found.push(Risk::new(route.place.clone(), message));
        }
    }
    found
}

fn wildcard_on_kubeflow_gateway(input: &Input, route: &Route) -> Option<Risk> {
    let message = "if this wildcard covers the host that Kubeflow is served on, it takes over Kubeflow's own pages. \
                   Make sure that it does not, or name the host";
    (route.host.starts_with('*') && super::address::shares_kubeflow_gateway(input, route))
        .then(|| Risk::new(route.host_place.clone(), message))
}

fn missing_service_annotations(input: &Input, route: &Route) -> Option<Risk> {
    let Owner::Other { annotations, place } = &route.backend.owner else { return None };
    let missing = route.service_annotations.iter().filter(|(key, _)| !annotations.contains_key(key));
    let missing = missing.map(|(key, value)| format!("{key}: '{value}'")).join(", ");
    let message = format!(
        "the {} controller needs annotations on {}, a Service that raygate does not make. Add {missing}",
        input.config.controller, route.backend.service,
    );
    (!missing.is_empty()).then(|| Risk::new(Place::clone(place), message))
}

/// Finds a NetworkPolicy that keeps the controller from the login's Service, which it asks about every request.
fn unreachable_login(Input { config, inventory, .. }: &Input, route: &Route) -> Option<Risk> {
    let url = route.auth.as_ref()?.url.as_deref()?;
    let (namespace, name) = in_cluster(url.split_once("://")?.1.split([':', '/']).next()?)?;
    let service = Service::read(inventory.objects.find_service(namespace, name)?, namespace);
    let isolation = inventory.network_policies().isolation(Direction::Ingress, namespace?, &service.selector)?;
    let Principal::Account(caller) = route.callers.iter().find_map(Caller::principal)? else { return None };
    let from = network_policy::Endpoint { namespace: &caller.namespace, labels: None, ip: None };
    let message = format!(
        "{} keeps the controller from this Service, so nobody can log in. Admit the namespace {} there",
        isolation.by.place.subject, caller.namespace
    );
    let is_refused = isolation.rules.iter().all(|rule| isolation.match_peers(rule, from) == Match::No);
    is_refused.then(|| Risk::new(route.configured_auth(config).1.key("url"), message))
}

fn plaintext_to_tls_client_port(_: &Input, route: &Route, workload: &Workload) -> Option<Risk> {
    let has_certificate = route.annotations.keys().any(|key| key.ends_with("/proxy-ssl-secret"));
    if route.endpoint() != Some(Endpoint::Client) || has_certificate || !workload.cluster.iter().any(Cluster::has_tls) {
        return None;
    }
    let message = format!(
        "{} sets RAY_USE_TLS, so Ray Client's port asks for a certificate, and this route would call it in plaintext. \
         Remove the route or, with nginx, add the annotations proxy-ssl-secret and backend-protocol: GRPCS",
        workload.subject
    );
    Some(Risk::new(route.place.clone(), message))
}

fn head_service_sorts_first(input: &Input, route: &Route, workload: &Workload) -> Option<Risk> {
    if !workload.managed || !input.has_sidecars(workload.namespace.as_deref()) || !route.passes_kubeflows_gateway() {
        return None;
    }
    let ours = naming::endpoint_service(workload, Endpoint::Dashboard);
    let head = workload.head_service(LATEST_KUBERAY).filter(|head| head.name < ours)?;
    let message = format!(
        "{} sorts before {ours}. If both are created in the same second, Istio takes the dashboard for TCP and \
         denies the profile's owner. Create raygate's Services first, or choose a later name",
        head.name
    );
    Some(Risk::new(workload.at(&head.field.join("metadata.name")), message))
}

/// Finds an ambient dashboard that would get the login's `Authorization` header, since no proxy removes it.
fn authorization_reaches_ray(input: &Input, route: &Route, workload: &Workload) -> Option<Risk> {
    let is_ambient = workload.managed && input.has_ztunnel(workload.namespace.as_deref());
    (is_ambient && route.leaves_authorization() && !route.passes_kubeflows_gateway()).then(|| {
        let message = format!(
            "the {} controller cannot remove `Authorization`, and under `mesh.mode: ambient` no sidecar does, so Ray \
             answers 401 to each request that has it. Have the login remove that header",
            input.config.controller
        );
        Risk::new(route.place.clone(), message)
    })
}

/// Finds a controller that raygate cannot identify, and so cannot admit through KubeRay's own NetworkPolicy.
fn unknown_controller(input: &Input, route: &Route, workload: &Workload) -> Option<Risk> {
    let only_adds = !input.config.in_mesh() && network::adds_to_kuberay_policy(input, workload);
    (only_adds && route.callers.is_empty()).then(|| network::unknown_controller(input.config, route))
}

fn unknown_upgrade_gateway(input: &Input, workload: &Workload) -> Option<Risk> {
    let message = "the operator's Gateway carries all of Serve's traffic, and raygate cannot tell which pods serve its \
                   class, so they are not admitted. Give them the role `serve`, in access.grants or networkPolicy.from";
    let is_guarded = input.config.in_mesh() || network::is_planned(input, workload);
    let place = || workload.subject.at("spec.upgradeStrategy.clusterUpgradeOptions.gatewayClassName");
    (is_guarded && grants::lacks_upgrade_gateway(input, workload)).then(|| Risk::new(place(), message))
}
