//! `verify` and `--live` on clusters that are sound, and on those that are broken in one way each.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::harness::kubectl::{get, kubectl};
use crate::harness::process::command;
use crate::harness::{Namespace, Ray, mode, wait_for, workloads};
use crate::kinds;
use crate::support::*;

fn raygate_in(namespace: &Namespace, line: &str) -> Command {
    command(&format!("{BINARY} {line} -n {}", namespace.name))
}

fn ask(namespace: &Namespace, line: &str) -> Out {
    run(&mut raygate_in(namespace, line), "")
}

fn leaves_nothing() {
    let left = kubectl("get pods,namespaces --all-namespaces --selector raygate.fn/verify --output name", "");
    assert_eq!(left.ok().stdout, "");
}

/// It asks again until the outcome `fits`, since a change takes a moment to reach the proxies.
#[track_caller]
fn verify(namespace: &Namespace, flags: &str, status: i32, fits: impl Fn(&str) -> bool) -> String {
    let text = crate::harness::process::wait_up_to(60, || {
        let start = std::time::Instant::now();
        let out = ask(namespace, &format!("verify {flags}"));
        println!("verify {flags} took {:.0?}:\n{}", start.elapsed(), out.stdout);
        let text = out.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
        (out.status == status && fits(&text)).then_some(text).ok_or(format!("{out:?}"))
    });
    leaves_nothing();
    text
}

#[track_caller]
fn fails(namespace: &Namespace, flags: &str, cause: &str) -> String {
    verify(namespace, flags, 1, |text| text.contains(cause))
}

#[track_caller]
fn passes(namespace: &Namespace, flags: &str) -> String {
    verify(namespace, flags, 0, |text| text.contains("no/no"))
}

/// The flag by which kubectl is the profile's editor. The file goes with the folder.
fn as_editor(profile: &Namespace, folder: &tempfile::TempDir) -> String {
    let mut config = yaml(&kubectl("config view --raw --minify", "").ok().stdout);
    config["users"][0]["user"] =
        json!({"token": profile.kubectl("create token default-editor", "").ok().stdout.trim()});
    format!("--kubeconfig {}", write(folder.path(), "editor", &config.to_string()).display())
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn in_the_mesh_it_finds_each_fault_and_its_cause() {
    let (profile, folder) = (Namespace::profile("verify"), tempfile::tempdir().unwrap());
    let output = profile.deploy(&workloads::cluster(), "").stdout;
    let (ray, editor) = (Ray::ready(&profile, "demo", 1), as_editor(&profile, &folder));
    let sound = passes(&profile, "demo");
    for row in [
        "head gcs 6379 yes/yes yes/yes no/no no/no",
        "worker agent 52365 yes/yes yes/yes no/no no/no",
        "with no login: no/no",
        "1 of 1 workers",
    ] {
        assert!(sound.contains(row), "{row}");
    }
    assert!(passes(&profile, &editor).contains("Not tried: the caller `other namespace`"));
    assert_eq!(ask(&profile, "check --live").ok().stdout.lines().last(), Some("0 errors, 0 warnings"));
    let question = "can-reach --live --to demo --port 8265 --from team-b/default-editor";
    assert!(ask(&profile, question).stdout.starts_with("no\n"));
    assert!(ask(&profile, &format!("{question} {editor}")).stdout.starts_with("conditional\n"));
    let rendered = write(folder.path(), "new.yaml", &output).display().to_string();
    assert_eq!(ask(&profile, &format!("diff --live {rendered}")).ok().stdout, "Access to Ray does not change\n");

    // Its pods pass the restricted level, but for what Istio adds to them without its CNI plugin.
    let planned = ask(&profile, "verify --dry-run").ok().objects();
    let restricted = Namespace::plain("restricted");
    kubectl(&format!("label namespace {} pod-security.kubernetes.io/enforce=restricted", restricted.name), "").ok();
    let mut pod = planned.last().unwrap().clone();
    pod["metadata"]["namespace"] = json!(restricted.name);
    kubectl("create --dry-run=server -f -", &pod.to_string()).ok();
    leaves_nothing();

    let mut running = raygate_in(&profile, "verify").stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(running.stderr.take().unwrap()).lines();
    assert!(progress.next().unwrap().unwrap().contains("starting 4 probes"));
    wait_for(|| profile.get("pods --selector raygate.fn/verify")?["items"].get(0).cloned().ok_or("no probe".into()));
    run(&mut command(&format!("kill -INT {}", running.id())), "").ok();
    assert_eq!(running.wait().unwrap().code(), Some(2));
    leaves_nothing();

    let open = "{apiVersion: security.istio.io/v1, kind: AuthorizationPolicy, metadata: {name: by-hand}, spec: {rules: [{from: [{source: {principals: ['*']}}]}]}}\n";
    let new = write(folder.path(), "open.yaml", open).display().to_string();
    assert!(ask(&profile, &format!("diff --live {new}")).stdout.contains("can now run code"));
    profile.apply(open);
    let text = fails(&profile, "", "by-hand admits it");
    assert!(text.contains("`other namespace` got in at head dashboard 8265, ") && text.contains("head gcs 6379, "));
    profile.apply(&open.replace("{from: [{source: {principals: ['*']}}]}", "{}"));
    fails(&profile, &editor, "a policy is open or missing, among what you may not read");
    profile.kubectl("delete authorizationpolicies by-hand demo-ray demo-ray-paths --ignore-not-found", "").ok();
    let [cause, code] = if mode::is_ambient() { ["demo-ray", "RG184"] } else { ["Kubeflow opens this path", "RG183"] };
    assert!(fails(&profile, "", cause).contains(code));
    profile.apply(&output);

    // As when the injector or the node agent was down while KubeRay made the pod.
    let [key, on, off] = if mode::is_ambient() {
        ["istio.io/dataplane-mode", "ambient", "none"]
    } else {
        ["sidecar.istio.io/inject", "true", "false"]
    };
    let label = format!("/spec/workerGroupSpecs/0/template/metadata/labels/{}", key.replace('/', "~1"));
    let patch = |value| json!([{"op": "replace", "path": label, "value": value}]);
    profile.kubectl(&format!("patch raycluster demo --type json --patch {}", patch(off)), "").ok();
    profile.kubectl(&format!("delete pod {}", ray.worker().pod.name), "").ok();
    wait_for(|| {
        profile.get(&format!("pods --selector ray.io/node-type=worker,{key}={off}"))?["items"]
            .get(0)
            .cloned()
            .ok_or("no worker".into())
    });
    profile.kubectl(&format!("patch raycluster demo --type json --patch {}", patch(on)), "").ok();
    for flags in ["", &editor] {
        let text = fails(&profile, flags, "RG181");
        assert!(text.contains("0 of 1 workers") && text.contains("kubectl delete pods"), "{text}");
    }
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn a_cluster_that_ran_before_raygate_is_told_its_commands() {
    let profile = Namespace::profile("before");
    let head = with(&workloads::cluster_without_token(), &[("/spec/workerGroupSpecs", "[]")]);
    profile.apply(&with(
        &head,
        &[("/spec/headGroupSpec/template/metadata", "{labels: {sidecar.istio.io/inject: 'false'}}")],
    ));
    Ray::ready(&profile, "demo", 0);
    profile.deploy(&head, "");
    let text = fails(&profile, "", "has no sidecar, so no policy holds");
    assert!(text.contains("`no sidecar` and `other namespace` got in"), "{text}");
    // Each round mends what hid the next fault.
    for code in ["RG181", "RG182"] {
        let found = yaml(&ask(&profile, "check --live -o json").stdout);
        let message = each(&found).filter_map(|it| it["message"].as_str()).find(|it| it.starts_with(code)).expect(code);
        run(&mut command(&message[message.rfind("kubectl").unwrap()..]), "").ok();
        Ray::ready(&profile, "demo", 0);
    }
    passes(&profile, "");
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn under_a_network_policy_it_sees_whether_the_plugin_enforces_it() {
    let (profile, plain) = (Namespace::profile("direct"), Namespace::plain("plain"));
    profile.deploy(&workloads::cluster_without_token(), "mesh: {mode: direct}");
    let head = with(&workloads::cluster_without_token(), &[("/spec/workerGroupSpecs", "[]")]);
    plain.deploy(&head, "platform: none, ingress: {enabled: false}");
    let ray = Ray::ready(&profile, "demo", 1);
    Ray::ready(&plain, "demo", 0);
    assert!(passes(&profile, "").contains("head gcs 6379 no/no no/no no/no no/no"));
    assert!(passes(&plain, "").contains("head dashboard 8265 no/no no/no"));

    // The node no longer asks the plugin about this head's callers.
    let rule = format!("FORWARD --destination {} --jump ACCEPT", ray.head.pod.ip);
    run(&mut command(&format!("iptables --table mangle --insert {rule}")), "").ok();
    let found = ask(&profile, "verify -o json");
    run(&mut command(&format!("iptables --table mangle --delete {rule}")), "").ok();
    let problems = yaml(&found.stdout)["workloads"][0]["problems"].take();
    let causes: Vec<_> = each(&problems).filter_map(|it| it["cause"].as_str()).collect();
    assert!(
        found.status == 1 && causes.len() == 1 && causes[0].contains("does not enforce NetworkPolicy"),
        "{found:?}"
    );

    plain.kubectl("delete networkpolicy demo-ray", "").ok();
    fails(&plain, "", "no policy guards the port");
}

/// Takes these objects out of the cluster until it is dropped.
struct Without(Vec<Value>);

impl Without {
    fn new(what: &str) -> Self {
        let mut objects = get(what).unwrap()["items"].take().as_array().unwrap().clone();
        kubectl(&format!("delete {what}"), "").ok();
        objects.iter_mut().for_each(|it| {
            it["metadata"] = json!({"name": it["metadata"]["name"], "namespace": it["metadata"]["namespace"]})
        });
        Self(objects)
    }
}

impl Drop for Without {
    fn drop(&mut self) {
        kubectl("apply -f -", &stream(&self.0));
    }
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn it_misses_the_operators_step_and_the_gateways_login() {
    let (profile, folder) = (Namespace::profile("operator"), tempfile::tempdir().unwrap());
    let step = Without::new("sidecars --namespace kubeflow --field-selector metadata.namespace=kubeflow");
    profile.deploy(&kinds::service("first").join("---\n"), "access: {isolation: strict}");
    wait_for(|| {
        profile.get("pods --selector ray.io/node-type=head --field-selector status.phase=Running")?["items"]
            .get(0)
            .cloned()
            .ok_or("no head".into())
    });
    for flags in ["", &as_editor(&profile, &folder)] {
        fails(&profile, flags, "the KubeRay operator needs a Sidecar in kubeflow");
    }
    drop(step);
    profile.wait_until("rayservice/summarizer", "/status/serviceStatus", "Running");
    let text = passes(&profile, "");
    assert!(
        text.contains("head serve 8000 yes/yes no/no no/no no/no") && text.contains("the operator reaches"),
        "{text}"
    );

    let _login = Without::new(
        "authorizationpolicy/istio-ingressgateway-oauth2-proxy authorizationpolicy/istio-ingressgateway-require-jwt requestauthentication/dex-jwt --namespace istio-system",
    );
    assert!(ask(&profile, "check --live").stdout.contains("RG088"));
    fails(&profile, "", "Kubeflow's gateway asks for no login");
}
