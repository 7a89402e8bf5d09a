//! Tests a workload's openings against a search with single requests, under random policies.

use fastrand::Rng;
use serde_json::json;

use super::requests::tests::{cases, trust, world};
use super::{Ability, Access, CallerKind};
use crate::cluster::{AssumptionKey, AssumptionSource, Installation, Inventory, Notes};
use crate::config::Platform;
use crate::istio::{Request, Verdict};
use crate::json::{Json, literal};
use crate::krm::{Item, each};
use crate::report::Report;

/// A cluster with its dashboard on 80, which the random rules name, with a sidecar or in the ambient mesh.
fn manifests(random: &mut Rng) -> Vec<Json> {
    let object = |version: &str, kind: &str, name: &str, spec: &Json| literal!({"apiVersion": version, "kind": kind, "metadata": {"name": name, "namespace": "a"}, "spec": spec});
    let excluded = if random.u8(..10) == 0 { "80" } else { "79" };
    let (key, value) =
        if random.bool() { ("istio.io/dataplane-mode", "ambient") } else { ("sidecar.istio.io/inject", "true") };
    let pod = literal!({
        "metadata": {"labels": {"a": "b", key: value}, "annotations": {"traffic.sidecar.istio.io/excludeInboundPorts": excluded}},
        "spec": {"containers": [{"name": "ray", "image": "ray"}]},
    });
    let head = literal!({"headGroupSpec": {"rayStartParams": {"dashboard-port": "80"}, "template": pod}});
    let mut objects = vec![object("ray.io/v1", "RayCluster", "demo", &head)];
    let case = world::Case::random(random, false);
    for (kind, specs) in [("AuthorizationPolicy", &case.text[0]), ("PeerAuthentication", &case.text[1])] {
        let named = each(specs)
            .enumerate()
            .map(|(at, it)| object("security.istio.io/v1", kind, &format!("p{at}"), &it["spec"]));
        objects.extend(named);
    }
    if random.bool() {
        objects.extend(waypoint(random).iter().map(|(version, kind, name, spec)| object(version, kind, name, spec)));
        objects.push(literal!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "a", "labels": {"istio.io/use-waypoint": "x"}}}));
    }
    objects
}

/// The waypoint `x`, whose account the random rules name, with policies of its own and a Service under another port.
fn waypoint(random: &mut Rng) -> Vec<(&'static str, &'static str, String, Json)> {
    let ports = json!([{"name": "http", "port": 81, "targetPort": 80}]);
    let mut objects = vec![("v1", "Service", "s".into(), literal!({"selector": {"a": "b"}, "ports": ports}))];
    for (at, policy) in each(&world::Case::random(random, false).text[0]).enumerate() {
        let mut spec = json!(policy["spec"]);
        spec["targetRefs"] = json!([{"kind": "Service", "name": "s"}]);
        objects.push(("security.istio.io/v1", "AuthorizationPolicy", format!("w{at}"), spec.into()));
    }
    objects
}

#[test]
fn a_caller_who_gets_in_has_an_opening_and_every_opening_lets_its_witness_in() {
    let mut installation =
        Installation::new(&[AssumptionSource::Flag.says(AssumptionKey::Platform, Platform::Istio)], &Notes::default());
    installation.trust = trust();
    let (mut found, mut witnesses) = (0, 0);
    for seed in 0..cases() {
        let mut random = Rng::with_seed(seed);
        let (objects, item) = (manifests(&mut random), Item::new(Json::Null));
        let resources: Vec<_> = objects.iter().map(|object| item.resource().with(object)).collect();
        let inventory = Inventory::read(&installation, None, &resources, &mut Report::default());
        let audited = Access::new(&inventory).workloads().next().unwrap();
        let (openings, context) = (audited.openings().unwrap(), format!("seed {seed}: {}", literal!(objects)));
        for opening in &openings {
            let request = &opening.witness(&audited.installation.trust).request;
            assert!(opening.ports.contains(request.port), "{request:?} {context}");
            assert_ne!(opening.pods.decide(request).verdict, Verdict::No, "{request:?} {context}");
            witnesses += 1;
        }
        for _ in 0..200 {
            let (method, path) = ("POST".into(), "/api/jobs/".into());
            let request = Request { port: 80, method, path, ..world::request(&mut random) };
            let namespace = request.principal.as_ref().and_then(|principal| principal.split('/').nth(2));
            if namespace == Some("a") || audited.head().decide(&request).verdict == Verdict::No {
                continue;
            }
            let covers = |caller_kind: &CallerKind| match caller_kind {
                CallerKind::Plaintext => namespace.is_none(),
                CallerKind::AnyNamespace => namespace.is_some(),
                CallerKind::Namespace(name) => namespace == Some(name),
                CallerKind::Account(it) => request
                    .principal
                    .as_ref()
                    .is_some_and(|own| own.ends_with(&format!("/{}/sa/{}", it.namespace, it.name))),
                CallerKind::AnyUser => false,
            };
            let mut running = openings.iter().filter(|it| it.ability == Ability::Run && it.ports.contains(80));
            assert!(running.any(|it| covers(&it.caller_kind)), "{request:?} {context}");
            found += 1;
        }
    }
    assert!(found > 10 * cases() && witnesses > cases(), "{found} {witnesses}");
}
