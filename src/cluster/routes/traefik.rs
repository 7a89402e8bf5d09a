//! Traefik's IngressRoute and IngressRouteTCP, with the TraefikServices that they lead through.

use super::route::{Backend, Context, Login, Route, RouteKind, below, or_else};
use crate::cluster::controllers::traefik::{self, GROUPS};
use crate::cluster::{Objects, Parent, Proxy};
use crate::config::CLASS_ANNOTATION;
use crate::json::Json;
use crate::krm::{Field, Labels, Resource, Step, each};

/// TraefikServices may name each other in a circle.
const MAX_SERVICES: usize = 100;

pub struct IngressRoute;

impl RouteKind for IngressRoute {
    fn reads(&self, resource: Resource) -> bool {
        GROUPS.contains(&resource.group())
            && ["IngressRoute", "IngressRouteTCP", "TraefikService"].contains(&resource.kind())
    }

    fn routes<'a>(&self, resource: Resource<'a>, objects: &Objects<'a>) -> Vec<Route<'a>> {
        let spec = &resource.value["spec"];
        let class = spec["ingressClassName"].as_str().or(resource.annotation(CLASS_ANNOTATION)).or(Some("traefik"));
        let scheme = match resource.kind() {
            "IngressRouteTCP" => "tcp",
            _ if spec["tls"].is_null() => "http",
            _ => "https",
        };
        let mut found = Vec::new();
        for (rule, at) in below(spec, &Field::new("spec"), "routes") {
            let matched = rule["match"].as_str().unwrap_or_default();
            for (service, at) in below(rule, &at, "services") {
                found.extend(backends(service, resource, objects).into_iter().map(|backend| Route {
                    scheme: Some(scheme),
                    hosts: or_else(arguments(matched, &["Host", "HostSNI"]), "*"),
                    paths: or_else(arguments(matched, &["Path", "PathPrefix"]), "/"),
                    backend: Some(backend),
                    ..Route::new(&Self, resource, at.clone(), Parent::IngressClass(class))
                }));
            }
        }
        found
    }

    fn login(&self, route: &Route, _: Proxy, _: &Labels, context: &Context) -> Login {
        let (resource, spec) = (route.resource, &route.resource.value["spec"]);
        let Some(Step::Index(rule)) = route.field.0.get(2) else { return Login::Absent };
        let here = resource.namespace().or(context.namespace);
        // Those of a TCP route only count connections or filter addresses.
        let listed = each(&spec["routes"][*rule]["middlewares"]).filter(|_| resource.kind() == "IngressRoute");
        let middlewares = listed.map(|one| {
            let name = one["name"].as_str()?;
            context.objects.find(resource.group(), "Middleware", one["namespace"].as_str().or(here), name)
        });
        traefik::login_among(&middlewares.collect::<Vec<_>>(), !spec["tls"]["options"].is_null()).into()
    }
}

/// The text in backquotes after each of `matchers` in a rule such as ``Host(`a`) && PathPrefix(`/b`)``.
fn arguments<'a>(rule: &'a str, matchers: &'static [&str]) -> impl Iterator<Item = &'a str> {
    rule.split(')').filter_map(|call| {
        let (before, argument) = call.rsplit_once('(')?;
        let name = before.rsplit([' ', '(', '&', '|']).next()?;
        matchers.contains(&name).then(|| argument.split(['`', '"']).nth(1))?
    })
}

fn backends<'a>(service: &'a Json, route: Resource<'a>, objects: &Objects<'a>) -> Vec<Backend<'a>> {
    let (mut found, mut open) = (Vec::new(), vec![(service, route.namespace())]);
    for _ in 0..MAX_SERVICES {
        let Some((reference, here)) = open.pop() else { break };
        let (Some(name), there) = (reference["name"].as_str(), reference["namespace"].as_str().or(here)) else {
            continue;
        };
        if reference["kind"] != "TraefikService" {
            found.push(Backend::new(there, name, &reference["port"]));
        } else if let Some(inner) = objects.find(route.group(), "TraefikService", there, name) {
            let spec = &inner.value["spec"];
            let lists = [
                &spec["weighted"]["services"],
                &spec["highestRandomWeight"]["services"],
                &spec["mirroring"]["mirrors"],
            ];
            let single = [&spec["mirroring"], &spec["failover"]["service"], &spec["failover"]["fallback"]];
            open.extend(lists.into_iter().flat_map(each).chain(single).map(|reference| (reference, there)));
        }
    }
    found
}
