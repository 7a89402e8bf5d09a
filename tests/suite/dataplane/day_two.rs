//! What a change does to running work: the filter chains between nodes, and the costs that `diff` tells.

use serde_json::Value;

use crate::support::audit::{check, policy, verdict};
use crate::support::*;

const HEAD_ACCOUNT: &str = "/spec/headGroupSpec/template/spec/serviceAccountName";
const WORKER_IMAGE: &str = "/spec/workerGroupSpecs/0/template/spec/containers/0/image";

fn inbound(out: &Out) -> Value {
    out.get("EnvoyFilter", "demo-peers-inbound")["spec"].take()
}

fn costs(old: &str, new: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let old = write(folder.path(), "old.yaml", old);
    let out = run(raygate().arg("diff").arg(old).args(["-", "-n", "a", "-o", "json"]), new);
    let diff: Value = serde_json::from_str(&out.stdout).unwrap_or_else(|_| panic!("{}", out.stderr));
    let costs = each(&diff["workloads"]).flat_map(|workload| each(&workload["costs"]));
    costs.map(|cost| cost["effect"].as_str().unwrap().into()).collect()
}

#[test]
fn no_change_of_access_touches_the_chains_or_a_pod_template() {
    let plain = render_a(CLUSTER, "").ok();
    for access in [
        "grants: [{role: view, users: [ana@example.com]}]",
        "grants: [{role: run, accounts: [tools/ci]}, {role: serve, accounts: [shop/web]}]",
        "metricsFrom: [monitoring/prometheus], isolation: strict",
        "principals: [tools/ci]",
    ] {
        let changed = render_a(CLUSTER, &format!("access: {{{access}}}")).ok();
        assert_eq!(inbound(&changed), inbound(&plain), "{access}");
        assert_eq!(changed.one("RayCluster")["spec"], plain.one("RayCluster")["spec"], "{access}");
        assert_eq!(costs(&plain.stdout, &changed.stdout), ["closesCallerConnections"], "{access}");
    }
}

#[test]
fn each_cluster_asks_for_a_server_name_of_its_own() {
    let names = [("demo", "a"), ("other", "a"), ("demo", "b")].map(|(name, namespace)| {
        let out = render(&named(CLUSTER, name), &format!("namespace: {namespace}")).ok();
        let asked =
            out.get("DestinationRule", &format!("{name}-peers-inbound"))["spec"]["trafficPolicy"]["tls"]["sni"].take();
        assert!(out.get("EnvoyFilter", &format!("{name}-peers-inbound")).to_string().contains(&asked.to_string()));
        asked.to_string()
    });
    assert_eq!(names.iter().collect::<std::collections::HashSet<_>>().len(), 3);
}

#[test]
fn the_audit_knows_that_no_policy_holds_for_the_own_accounts_between_nodes() {
    let out = render_a(&with(CLUSTER, &[(HEAD_ACCOUNT, "head")]), "mesh: {extraPorts: [7100]}").ok();
    let denied = joined(&[&out.stdout, &policy("none", "action: DENY, rules: [{}]")]);
    let answers = |input: &str, from: &str| {
        [6379, 7100, 45678, 8265, 10001]
            .map(|port| verdict(input, &format!("-n a --from {from} --to demo --port {port}")))
    };
    for own in ["a/head", "a/default-editor"] {
        assert_eq!(answers(&denied, own), ["yes", "yes", "yes", "no", "no"], "{own}");
    }
    for other in ["a/default-viewer", "b/default-editor", "plaintext"] {
        assert_eq!(answers(&denied, other), ["no"; 5], "{other}");
    }
}

#[test]
fn a_listener_that_envoy_would_refuse_is_an_error_and_an_unused_chain_a_warning() {
    let adopted = with(CLUSTER, &[("/spec/headGroupSpec/template/metadata/labels/raygate.fn~1created-at", "runtime")]);
    render_a(&adopted, "runtimeClusters: true").fails("RG044", "add the same chain");

    let filter = |namespace: &str, found: &str, chain: &str| {
        format!(
            "{{apiVersion: networking.istio.io/v1alpha3, kind: EnvoyFilter, metadata: {{name: own, namespace: {namespace}}}, \
             spec: {{configPatches: [{{applyTo: FILTER_CHAIN, match: {{{found}}}, patch: {{operation: ADD, value: {{{chain}}}}}}}]}}}}\n"
        )
    };
    let with_filter = |filter: String, spec| render_a(&joined(&[CLUSTER, &filter]), spec);
    let (outbound, smtp) = ("context: SIDECAR_OUTBOUND", "filter_chain_match: {destination_port: 25}");
    with_filter(filter("istio-system", outbound, smtp), "").fails("RG044", "no name");
    with_filter(filter("a", "listener: {portNumber: 25}", smtp), "").fails("RG044", "no name");
    with_filter(filter("a", outbound, &format!("name: smtp, {smtp}")), "").says(&["RG045"]);
    with_filter(filter("b", outbound, smtp), "").says(&[]);
    with_filter(filter("a", "context: GATEWAY", smtp), "").says(&[]);
    with_filter(filter("a", outbound, smtp), "mesh: {mode: ambient}, ingress: {enabled: false}").ok();

    let out = render_a(CLUSTER, "").ok();
    for name in ["demo-peers", "demo-peers-inbound"] {
        let copy = named(&out.get("EnvoyFilter", name).to_string(), "left-over");
        check(&joined(&[&out.stdout, &copy]), "").has("RG044", "left-over");
    }
}

#[test]
fn diff_tells_what_a_change_does_to_the_pods() {
    let between = |old: &str, changes: &[(&str, &str)]| {
        costs(&render_a(old, "").ok().stdout, &render_a(&with(old, changes), "").ok().stdout)
    };
    assert_eq!(between(CLUSTER, &[(WORKER_IMAGE, "ray:2.62.0")]), ["outdatesPods"]);
    assert_eq!(between(CLUSTER, &[("/spec/workerGroupSpecs/0/replicas", "9")]), [""; 0]);
    assert_eq!(between(CLUSTER, &[(HEAD_ACCOUNT, "head")]), ["outdatesPods", "closesNodeConnections"]);
    let recreated = with(CLUSTER, &[("/spec/upgradeStrategy/type", "Recreate")]);
    assert_eq!(between(&recreated, &[(WORKER_IMAGE, "ray:2.62.0")]), ["recreatesPods"]);
    let tolerations = ("/spec/workerGroupSpecs/0/template/spec/tolerations", "[{key: gpu, operator: Exists}]");
    assert_eq!(between(CLUSTER, &[tolerations]), ["outdatesPods"]);
    assert_eq!(between(&recreated, &[tolerations]), ["outdatesPods"]);
    // The API server fills these in, so they stand in the old side of `diff --live`.
    let port = "/spec/workerGroupSpecs/0/template/spec/containers/0/ports";
    let stored = with(
        CLUSTER,
        &[(port, "[{containerPort: 7000, protocol: TCP}]"), ("/spec/workerGroupSpecs/0/numOfHosts", "1")],
    );
    let written = with(CLUSTER, &[(port, "[{containerPort: 7000}]")]);
    assert_eq!(costs(&render_a(&stored, "").stdout, &render_a(&written, "").stdout), [""; 0]);

    let image = ("/spec/rayClusterConfig/headGroupSpec/template/spec/containers/0/image", "ray:2.62.0");
    assert_eq!(between(SERVICE, &[image]), ["replacesCluster"]);
    assert_eq!(between(&with(SERVICE, &[("/spec/upgradeStrategy/type", "None")]), &[image]), ["outdatesPods"]);
    let own = yaml(SERVICE)["spec"]["rayClusterConfig"]["workerGroupSpecs"][0].take();
    let groups = format!("[{own}, {}]", yaml(&with(&own.to_string(), &[("/groupName", "more")])));
    assert_eq!(between(SERVICE, &[("/spec/rayClusterConfig/workerGroupSpecs", &groups)]), [""; 0]);
    assert_eq!(between(JOB, &[("/spec/rayClusterSpec/headGroupSpec/rayStartParams/num-cpus", "'3'")]), [""; 0]);
}

#[test]
fn diff_tells_that_pods_of_the_last_release_lose_their_connections_to_a_new_policy_and_not_to_the_upgrade() {
    let [old, source] = ["rendered.yaml", "source.yaml"].map(|it| read(repository("tests/stored/b23c64e").join(it)));
    assert_eq!(costs(&old, &render(&source, "").stdout), ["outdatesPods"]);
    let granted = render(&source, "access: {grants: [{role: run, accounts: [tools/ci]}]}").stdout;
    assert_eq!(costs(&old, &granted), ["outdatesPods", "closesNodeConnections"]);
}

#[test]
fn a_change_that_only_narrows_access_is_no_gain() {
    let grant = |role: &str, whom: &str| format!("access: {{grants: [{{role: {role}, {whom}}}]}}");
    let (user, account) = ("users: [ana@example.com]", "accounts: [b/tool]");
    let mut changes = vec![(grant("run", user), grant("view", user)), (grant("run", account), grant("view", account))];
    for role in ["view", "serve", "run"] {
        changes.extend([user, account].map(|whom| (grant(role, whom), String::new())));
    }
    for (old, new) in changes {
        let folder = tempfile::tempdir().unwrap();
        let before = write(folder.path(), "old.yaml", &render_a(CLUSTER, &old).ok().stdout);
        let out = run(raygate().arg("diff").arg(before).arg("-"), render_a(CLUSTER, &new).ok().stdout);
        assert!(out.status == 0 && out.stdout.contains("\n- "), "{old} to {new}: {}", out.stdout);
    }
}
