//! Reports routes that lack a login, that lead nowhere, or whose proxy or owner the pods refuse.

use itertools::chain;
use std::collections::HashSet;

use super::Reached;
use super::stale::Generated;
use crate::access::{AuditedWorkload, Destination, ExampleRequest, Purpose, Requester, Visitor};
use crate::audit::example;
use crate::audit::question::reason;
use crate::cluster::{FALLBACK_NAMESPACE, Inventory, SelectedPods, Service};
use crate::config::{Account, ServicePort};
use crate::gateways::{BackendRef, Entrances, Proxy};
use crate::istio::{DecidedBy, Protocol, Request, Verdict};
use crate::krm::Place;
use crate::model::{Guard, Login, Risk};
use crate::report::{Code, Report};

const ADD_LOGIN: &str = "Put a login before it, or let raygate write the route";

pub fn check(audited: &AuditedWorkload, report: &mut Report) {
    let workload = &audited.workload.subject;
    let mut told = HashSet::new();
    if let Some(Risk { place, message }) = super::network::refused_route(audited) {
        report.add(Code::RouteAtRisk, &place, message);
    }
    for route in &audited.destinations {
        let (url, place) = (&route.url, &route.place);
        if let Some(why) = route.refusal {
            report_not_accepted(place, why, report);
        }
        let (Some(port), Some(purpose)) = (route.port, route.purpose) else {
            check_target_port(audited, route, report);
            continue;
        };
        if let Some((state, field)) = audited.unreachable(port) {
            let message =
                format!("Ray's {} {state}, so its route leads nowhere. Remove this, or the route", purpose.name());
            report.add(Code::RouteAtRisk, &audited.workload.at(&field), message);
        }
        // raygate must not advise admitting a controller until its route has a login.
        if matches!(route.proxy, Proxy::Controller(_) | Proxy::Gateway) && route.login() > Login::Unverified {
            check_controller(audited, route, port, report);
        }
        let at_pod =
            || audited.route_verdicts(route, &Visitor { names: &[], request: &Request::new(None, port) }).at_pod;
        let target = format!("the {} port of {workload}", purpose.name());
        let (code, message) = match (route.proxy, route.login()) {
            _ if route.names_a_user(audited) => (
                Code::OpenToUsers,
                format!(
                    "this route writes the header by which the profile's policy knows the user, so every logged-in user \
                     who opens {url} passes for that one, and reaches {target}. Leave that header alone"
                ),
            ),
            (Proxy::Kubeflow, Login::None) => (
                Code::NoLogin,
                format!(
                    "Kubeflow asks for no login at {url}, so anyone can name the owner and reach {target}. Choose another path"
                ),
            ),
            (Proxy::Kubeflow, Login::Unverified) => {
                check_owner(audited, route, port, report);
                let message = format!(
                    "Kubeflow's login at {url} depends on {}. Without it, anyone can name the owner and reach {target}. \
                     `raygate verify` tries that",
                    route.guard.unread()
                );
                (Code::LoginUnseen, message)
            }
            (Proxy::Kubeflow, _) => {
                check_owner(audited, route, port, report);
                continue;
            }
            _ if purpose == Purpose::Metrics => continue,
            (Proxy::None, Login::Unverified) if route.ray_port != route.port => {
                (Code::LoginUnseen, unverified_message(url, &target, &route.guard))
            }
            (Proxy::None, login) if login != Login::None || at_pod().verdict != Verdict::Yes => (
                Code::ExposedAroundLogin,
                format!("this publishes {workload} outside the cluster, around any login, at {url}. Remove it"),
            ),
            (Proxy::None, _) => (
                Code::NoLogin,
                format!(
                    "anyone who reaches {url} reaches {target}, and can {} there. Remove this",
                    if purpose == Purpose::Serve { "call its applications" } else { "run code" }
                ),
            ),
            (_, Login::None) => {
                let condition = at_pod().condition.map(|it| format!(", depending on {it}")).unwrap_or_default();
                (
                    Code::NoLogin,
                    format!(
                        "this route has no login, so anyone who opens {url} reaches {target}{condition}. {ADD_LOGIN}"
                    ),
                )
            }
            (_, Login::Unverified) => (Code::LoginUnseen, unverified_message(url, &target, &route.guard)),
            _ => continue,
        };
        if told.insert((code, place)) {
            report.add(code, place, message);
        }
    }
}

/// Reports a route whose controller the pods refuse. The manifests do not show the controller's identity, so it may be
/// any caller of another namespace that a policy names.
fn check_controller(audited: &AuditedWorkload, route: &Destination, port: u16, report: &mut Report) {
    let installation = audited.installation;
    let is_refused = |caller: &Requester| {
        let Some(proxy) = &audited.head().proxy else { return false };
        // A policy may admit the controller on the route's own paths alone.
        let paths = chain(["/"], route.paths.iter().map(|path| &*path.text).filter(|path| path.starts_with('/')));
        let mut requests = paths.map(|path| Request { path: path.into(), ..caller.request(&installation.trust, port) });
        requests.all(|request| proxy.decide(&request, audited.head().protocol(port)).verdict == Verdict::No)
    };
    let is_outside = |it: &Account| it.namespace != audited.namespace && installation.operator.as_ref() != Some(it);
    let usual = Requester { account: route.account(audited), ..Requester::default() };
    if audited.head().bypass(port).is_none()
        && is_refused(&usual)
        && is_refused(&Requester::default())
        && audited.admitted_audiences().is_ok_and(|all| {
            all.iter()
                .all(|(_, it)| it.user.is_some() || !it.account.as_ref().is_some_and(is_outside) || is_refused(it))
        })
    {
        let message = format!(
            "the policy of {} admits no controller to {port}, so {} gets an error. Let raygate write the route, or admit \
             the controller's account",
            audited.workload.subject, route.url
        );
        report.add(Code::RouteAtRisk, &route.place, message);
    }
}

fn report_not_accepted(route: &Place, why: &str, report: &mut Report) {
    report.add(
        Code::RouteNotAccepted,
        &route.subject.at("spec.parentRefs"),
        format!("this route leads nowhere, since its Gateway {why}"),
    );
}

fn unverified_message(url: &str, target: &str, guard: &Guard) -> String {
    let reason = Some(guard.unread())
        .filter(|it| !it.is_empty())
        .map(|it| format!(", since that depends on {it}"))
        .unwrap_or_default();
    format!(
        "raygate cannot tell whether a login guards {target}{reason}. Open {url} without one, and see that it is refused"
    )
}

/// Reports a route to a port where Ray does not listen. A port of another container is no fault, and a published
/// Service may list any port.
fn check_target_port(audited: &AuditedWorkload, route: &Destination, report: &mut Report) {
    let (url, service, workload) = (&route.url, route.service_name(), &audited.workload.subject);
    let pods = || audited.groups.iter().map(|pods| pods.group);
    let declared =
        |port| pods().any(|group| group.pod.ports().any(|own| own.container_port == port && own.name != "dashboard"));
    let message = match route.port {
        _ if route.proxy == Proxy::None || route.is_in_doubt() => return,
        Some(port) if declared(port) => return,
        Some(port) => format!(
            "{service} sends this to port {port}, where no pod of {workload} listens, so {url} gets an error. Correct \
             the Service, or the port that the container declares"
        ),
        None => missing_port_message(service, url),
    };
    report.add(Code::MissingPort, &route.place, message);
}

fn missing_port_message(service: &str, url: &str) -> String {
    format!(
        "the Service {service} lacks this port, so {url} gets an error. Name a port that it has. KubeRay's head \
         Service has only those that the Ray container declares, once it declares any"
    )
}

/// Reports if the profile's owner is refused. Behind Kubeflow's gateway, the sidecar or a waypoint decides by a header.
fn check_owner(audited: &AuditedWorkload, route: &Destination, port: u16, report: &mut Report) {
    let Some((pods, _)) = audited.port_groups().find(|(_, port_group)| port_group.ports.contains(port)) else {
        return;
    };
    let owner = audited.owner();
    let witness = ExampleRequest::plain(&owner, &audited.installation.trust, port);
    let mut waypoints = pods.waypoints.iter().filter(|it| it.waypoint.takes_ingress);
    let is_passed = waypoints.any(|it| it.service.is_some_and(|service| service.name == route.service_name()));
    let decision = if is_passed { pods.decide(&witness.request) } else { pods.decide_directly(&witness.request) };
    let fix = match pods.protocol(port) {
        _ if decision.verdict == Verdict::Yes => return,
        _ if is_passed && decision.verdict == Verdict::Conditional => return,
        _ if super::running::older_head_service(audited).is_some() => "Delete the older Service, as RG182 says",
        _ if matches!(decision.decided_by, DecidedBy::WaypointRefused(_)) => "Admit that account to the pods",
        _ if is_passed => {
            "Kubeflow's rule for the owner holds at a waypoint only if it is attached there, on an HTTP port. Name \
             Kubeflow's own waypoint in mesh.waypoint, or add the Profile to the input"
        }
        _ if pods.is_ambient() => {
            "ztunnel drops the rule for the owner. Route to a Service that has an address and the labels \
             istio.io/use-waypoint and istio.io/ingress-use-waypoint, or render with `mesh.mode: ambient`"
        }
        _ if matches!(decision.decided_by, DecidedBy::Isolated(_)) => "Admit the gateway's namespace there",
        Protocol::Http if decision.verdict == Verdict::Conditional => return,
        Protocol::Http => "Spare the gateway's account in that policy",
        _ => {
            "The owner rule needs HTTP. Add a Service for this port with `appProtocol: http`, named to sort before \
             KubeRay's"
        }
    };
    let (url, example) = (&route.url, example(audited, pods.name(), &witness));
    let refused = if decision.verdict == Verdict::No { "is refused" } else { "may be refused" };
    let place = if let DecidedBy::Isolated(policy) = decision.decided_by { policy } else { &route.place };
    let message = format!("the profile's owner {refused} at {url}: {}. {fix}. {example}", reason(&decision));
    report.add(Code::OwnerShutOut, place, message);
}

/// Checks the routes that reach no Ray pod of the input, but seem meant for Ray or share a namespace with Ray.
pub(super) fn check_loose(
    inventory: &Inventory,
    entrances: &Entrances,
    reached: &Reached,
    generated: &Generated,
    report: &mut Report,
) {
    let with_ray: HashSet<_> =
        inventory.workloads.iter().filter_map(|workload| workload.namespace.as_deref()).collect();
    for route in entrances.all.iter().filter(|it| !reached.entrances.contains(&std::rc::Rc::as_ptr(it))) {
        let Some(BackendRef { service: name, namespace, port }) = route.service() else { continue };
        let (namespace, place) = (namespace.as_deref().or(inventory.namespace), &route.place);
        let url = route.urls().into_iter().next().unwrap_or_default();
        let near_ray =
            with_ray.contains(namespace.unwrap_or(FALLBACK_NAMESPACE)) || (namespace.is_none() && !with_ray.is_empty());
        let to_ray = inventory.selected_by(namespace, name) != SelectedPods::NotRay
            || matches!(port, Some(ServicePort::Number(8265 | 10001)));
        let found = inventory.objects.find_service(namespace, name).map(|found| Service::read(found, namespace));
        if (to_ray || route.claims_to_be_generated)
            && let Some(why) = route.refusal
        {
            report_not_accepted(place, why, report);
        }
        // raygate also routes to clusters that are defined elsewhere.
        let is_external = generated.is_for_absent_workload(&place.subject);
        match &found {
            _ if route.is_in_doubt() => {}
            None if to_ray && near_ray && !is_external => {
                let message = format!(
                    "neither the input nor KubeRay makes a Service {name}, so {url} gets an error. Correct the name, \
                     or add the Service"
                );
                report.add(Code::MissingService, place, message);
                continue;
            }
            None if near_ray || to_ray => {
                let message = format!(
                    "the Service {name} is not in the input. Unless it is applied from elsewhere, {url} gets an error"
                );
                report.add(Code::ServiceUnseen, place, message);
            }
            Some(service) if (near_ray || to_ray) && port.as_ref().is_some_and(|port| service.lacks(port)) => {
                report.add(Code::MissingPort, place, missing_port_message(name, &url));
            }
            _ => {}
        }
        // Pods that are not in the input may demand Ray's token, so the login is only reported as unverified.
        if to_ray && route.login() <= Login::Unverified {
            report.add(
                Code::LoginUnseen,
                place,
                unverified_message(&url, &format!("the Ray pods behind {name}"), route.guard()),
            );
        }
    }
}
