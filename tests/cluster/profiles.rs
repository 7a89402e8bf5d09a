//! One base, built for two profiles and applied unchanged.

use crate::harness::http::Request;
use crate::harness::kubectl::kubectl;
use crate::harness::{Namespace, Ray, gateway, manifests, wait_for};
use crate::kinds;
use crate::support::*;

const HEADS: [(&str, &str); 3] = [
    ("demo", "ray.io/cluster=demo"),
    ("train", "raygate.fn/rayjob=train"),
    ("summarizer", "raygate.fn/rayservice=summarizer"),
];

#[test]
#[ignore = "needs the test cluster: run .ci/e2e"]
fn a_cluster_a_job_and_a_service_run_in_each_profile_closed_to_the_other() {
    let profiles = ["one", "two"].map(Namespace::profile);
    let job = with(&kinds::job(), &[("/spec/shutdownAfterJobFinishes", "false")]);
    let [service, code] = kinds::service("first");
    let base = joined(&[
        &with(&kinds::head(), &[("/spec/headGroupSpec/rayStartParams/num-cpus", "'1'")]),
        &job,
        &service,
        &code,
    ]);
    let out =
        manifests::build(&base, &[&profiles[0].name, &profiles[1].name], &format!("ingress: {{{}}}", kinds::HOSTS));
    // One profile after the other, since six heads that start at once starve a small machine.
    for profile in &profiles {
        let own = out.stdout.split("\n---\n").filter(|text| yaml(text)["metadata"]["namespace"] == profile.name);
        kubectl("apply -f -", &own.collect::<Vec<_>>().join("\n---\n")).ok();
        kinds::completes(profile, "train");
        kinds::serves(profile, "first");
    }

    // With every Service in sight, an editor arrives under its identity, and it is the policy that refuses it.
    let editors = profiles.each_ref().map(|profile| {
        profile.apply(
            "{apiVersion: networking.istio.io/v1, kind: Sidecar, metadata: {name: editor}, \
             spec: {workloadSelector: {labels: {sees: all}}, egress: [{hosts: ['*/*']}]}}",
        );
        let editor = profile.caller("default-editor");
        profile.kubectl(&format!("label pod {} sees=all", editor.name), "").ok();
        editor
    });
    for (own, other) in [(0, 1), (1, 0)] {
        let (profile, namespace) = (&profiles[own], &profiles[own].name);
        let ray = Ray::ready(profile, "demo", 0);
        assert_eq!(kinds::run_task(&ray.head.pod), ray.head.address);

        let stranger = profiles[other].owner();
        assert_eq!(gateway::request(&stranger, &kinds::serve_url(profile), &[]).status, 403);
        for (name, selector) in HEADS {
            kinds::opens_to_its_owner(profile, name);
            assert_eq!(gateway::request(&stranger, &format!("/ray/{namespace}/{name}/"), &[]).status, 403);
            let head = profile.ready_pods(&format!("{selector},ray.io/node-type=head"), 1).remove(0);
            let dashboard = format!("http://{name}-head-svc.{namespace}:8265/api/version");
            wait_for(|| editors[own].request(&dashboard, &[]).json());
            let refused = editors[other].request(&dashboard, &[]);
            assert_eq!((refused.status, &*refused.body), (403, "RBAC: access denied"), "{name}");

            let grpc = [6379, 10001]
                .map(|port| Request::new(&format!("http://{}:{port}/a/b", head.ip), crate::harness::http::GRPC));
            assert!(editors[own].requests(&grpc).iter().all(|answer| answer.body.contains("grpc-status")), "{name}");
            assert!(editors[other].requests(&grpc).iter().all(|answer| answer.status == 0), "{name}");
        }
        let serve = format!("http://summarizer-serve-svc.{namespace}:8000/");
        assert_eq!([own, other].map(|editor| editors[editor].request(&serve, &[]).status), [200, 403]);
    }
    a_dump_tells_the_same(&profiles);
}

fn a_dump_tells_the_same(profiles: &[Namespace; 2]) {
    let kinds = "rayclusters.ray.io,rayservices.ray.io,rayjobs.ray.io,pods,services,namespaces,ingresses,\
                 virtualservices,sidecars,authorizationpolicies,peerauthentications,networkpolicies";
    let dump = kubectl(&format!("get {kinds} -A -o yaml"), "").ok().stdout;
    let [own, other] = [&profiles[0].name, &profiles[1].name];
    let results = yaml(&audit::command("check -o json", &dump).stdout);
    let errors = each(&results).filter(|it| it["severity"] == "error" && it["resourceRef"]["namespace"] == *own);
    assert_eq!(errors.collect::<Vec<_>>(), [&serde_json::Value::Null; 0]);

    let explained = yaml(&audit::command("explain -o json", &dump).ok().stdout);
    let told: Vec<_> = each(&explained["workloads"]).filter(|workload| workload["namespace"] == *own).collect();
    assert_eq!(told.iter().map(|workload| &workload["name"]).collect::<Vec<_>>(), ["demo", "summarizer", "train"]);
    assert!(told.iter().all(|workload| each(&workload["routes"]).count() > 0));
    let from =
        |caller| audit::verdict(&dump, &format!("-n {own} --from {caller}/default-editor --to train --port 8265"));
    assert_eq!([own, other].map(from), ["yes", "no"]);
}
