//! Who gets through Ray's sidecars under each policy, and whether `can-reach` says the same.

mod cases;
mod probe;

use std::path::Path;

use serde_json::{Value, json};

use self::cases::Case;
use self::probe::{Caller, Callers, TARGETS, Target};
use crate::harness::namespace::random_word;
use crate::harness::process::command;
use crate::harness::{Namespace, Ray, wait_for};
use crate::support::*;

/// raygate's answer for one probe, and the command with its output.
fn can_reach(profile: &Namespace, case: &Case, file: &Path, caller: &Caller, target: &Target) -> (bool, String) {
    let line = format!(
        "-n {} --platform {} --from {} --ip {} --header kubeflow-userid={} --to {}/{} --port {} --method {} --path {}",
        profile.name,
        case.platform,
        caller.identity,
        caller.pod.ip,
        caller.user,
        case.workload()["metadata"]["name"].as_str().unwrap(),
        target.node,
        target.port,
        target.method,
        target.path,
    );
    let line = if case.platform == "kubeflow" { format!("{line} --owner {}", profile.owner()) } else { line };
    let out = run(raygate().arg("can-reach").arg(file).args(line.split(' ')), "");
    let transcript = format!("raygate can-reach {} {line}\n{}{}", file.display(), out.stdout, out.stderr);
    // Status 1 is also that of an error in the input.
    let said = |status, word| out.status == status && out.stdout.starts_with(word);
    // The probes make mTLS themselves, so they meet the condition that a call is not plaintext.
    let needs_mtls = out.stdout.starts_with("conditional") && out.stdout.contains("plaintext");
    let reaches = said(0, "yes") || (needs_mtls && caller.identity != "plaintext");
    assert!(reaches || said(1, "no"), "{transcript}");
    (reaches, transcript)
}

/// Puts a case's policies and Services on the running cluster, in place of the last one's.
fn enforce(profile: &Namespace, ray: &Ray, case: &Case) {
    let wanted = |object: &&Value| {
        let namespace = &object["metadata"]["namespace"];
        (namespace.is_null() || *namespace == profile.name)
            && (object["kind"] == "AuthorizationPolicy" || object["kind"] == "Service")
    };
    let mut objects: Vec<_> = case.objects.iter().filter(wanted).cloned().collect();
    if case.workload()["metadata"]["name"] != "demo" {
        // Kubeflow's example has only a headless Service. It takes the place of raygate's.
        let service = objects.iter_mut().find(|object| object["kind"] == "Service").unwrap();
        service["metadata"] = json!({"name": "demo-groups"});
        service["spec"]["selector"] = json!({"ray.io/cluster": "demo"});
        profile.kubectl("delete service demo-dashboard", "").ok();
    }
    profile.kubectl("delete authorizationpolicies --selector !test", "").ok();
    profile.apply(&stream(&objects));
    if case.platform == "kubeflow" {
        run(command("make-profile").arg(&profile.name), "").ok();
    }
    wait_for_sidecars(profile, ray);
}

/// Applies one more policy, and waits until Ray's sidecars have it, and so all before it. It admits Ray's own two
/// addresses, which keeps the cluster alive under a control that admits nobody.
fn wait_for_sidecars(profile: &Namespace, ray: &Ray) {
    let name = format!("own-pods-{}", random_word());
    let addresses: Vec<_> = ray.nodes().map(|node| &node.pod.ip).collect();
    let policy = json!({
        "apiVersion": "security.istio.io/v1", "kind": "AuthorizationPolicy",
        "metadata": {"name": name, "labels": {"test": "own-pods"}},
        "spec": {"rules": [{"from": [{"source": {"ipBlocks": addresses}}]}]},
    });
    profile.apply(&policy.to_string());
    for node in ray.nodes() {
        wait_for(|| {
            let listeners = "http://localhost:15000/config_dump?resource=dynamic_listeners&mask=active_state&name_regex=virtualInbound";
            let has_it = node.pod.request(listeners, &[]).body.contains(&name);
            has_it.then_some(()).ok_or(format!("the sidecar of {} lacks {name}", node.pod.name))
        });
    }
}

#[test]
#[ignore = "needs the test cluster: run .ci/e2e"]
fn the_sidecars_admit_whom_each_policy_should_and_can_reach_agrees() {
    let [profile, other] = ["policy", "other"].map(Namespace::profile);
    let platform = Namespace::plain("platform");
    profile.deploy(&cases::cluster(), "");
    let ray = Ray::ready(&profile, "demo", 1);
    let callers = Callers::start(&ray, &profile, &other, &platform);

    // With the ports open, every caller reaches every target. So a later refusal is the policy's.
    profile.kubectl("delete authorizationpolicy demo-ray-paths", "").ok();

    profile.apply(
        "{apiVersion: security.istio.io/v1, kind: AuthorizationPolicy, metadata: {name: open}, spec: {rules: [{}]}}",
    );
    wait_for_sidecars(&profile, &ray);
    callers.all.iter().for_each(|caller| wait_for(|| caller.reaches_ray(&ray)));

    let mut wrong = Vec::new();
    let generated = cases::generated_cases([&profile.name, &other.name], &callers);
    for case in generated.into_iter().chain(cases::controls(&profile.name)) {
        enforce(&profile, &ray, &case);
        // Kept, so that a disagreement can be run again.
        let name = format!("policies/{}.yaml", case.name.replace([' ', ',', '\''], "-"));
        // The probes do not ask for the chains between nodes, on which no policy holds. `policy_change` tests those.
        let has_chains = |it: &Value| it["kind"] == "EnvoyFilter" && it["metadata"]["name"] == "demo-peers-inbound";
        let judged: Vec<_> = case.objects.iter().filter(|it| !has_chains(it)).cloned().collect();
        let file = write(Path::new(env!("CARGO_TARGET_TMPDIR")), &name, &stream(&judged));
        for caller in &callers.all {
            for (target, admitted) in TARGETS.iter().zip(caller.gets_in(&ray)) {
                if admitted != case.admits(caller.name, target.name) {
                    wrong.push(format!("{}: Envoy says {admitted} for {} to {}", case.name, caller.name, target.name));
                }
                let (reaches, transcript) = can_reach(&profile, &case, &file, caller, target);
                if reaches != admitted {
                    wrong.push(format!("{}: Envoy says {admitted}, but {transcript}", case.name));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
