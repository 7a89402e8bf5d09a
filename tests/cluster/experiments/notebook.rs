//! Clusters that a notebook makes with the CodeFlare SDK, and that Kueue admits.

use std::process::{Child, Stdio};

use crate::harness::kubectl::{define, kubectl};
use crate::harness::process::command;
use crate::harness::{Ray, dashboard, gateway, wait_for, workloads};
use crate::runtime::standing;
use crate::support::*;

/// Kueue runs on the node, until this is dropped.
struct Kueue(Child);

impl Drop for Kueue {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn each_cluster_that_the_sdk_makes_and_kueue_admits_has_its_url() {
    let tools = std::env::var("RAYGATE_TOOLS").unwrap();
    let definitions = std::path::Path::new(&tools).join("go/kueue-crds");
    assert!(definitions.exists(), "this test needs Kueue and the SDK, which `.ci/experiments notebook` installs");
    define(&files_in(&definitions).iter().map(read).collect::<Vec<_>>().join("\n"));
    let _kueue = Kueue(command("kueue").stderr(Stdio::null()).spawn().unwrap());
    // As Kueue's webhook would, this has each of its clusters start out suspended.
    let rule = "{apiGroups: [ray.io], apiVersions: [v1], operations: [CREATE], resources: [rayclusters]}";
    let (api, name) = ("apiVersion: admissionregistration.k8s.io/v1beta1", "metadata: {name: kueue}");
    let suspend = format!(
        "---\n{{{api}, kind: MutatingAdmissionPolicy, {name}, spec: {{reinvocationPolicy: Never, matchConstraints: {{resourceRules: [{rule}], \
         objectSelector: {{matchLabels: {{kueue.x-k8s.io/queue-name: team}}}}}}, mutations: [{{patchType: ApplyConfiguration, \
         applyConfiguration: {{expression: 'Object{{spec: Object.spec{{suspend: true}}}}'}}}}]}}}}\n\
         ---\n{{{api}, kind: MutatingAdmissionPolicyBinding, {name}, spec: {{policyName: kueue}}}}\n"
    );
    kubectl("apply -f -", &suspend).ok();
    let profile = standing("access: {isolation: strict}");
    let name = &profile.name;
    // Each cluster asks for two CPUs.
    let queues = |cpus: u8| {
        let (api, quota) = (
            "apiVersion: kueue.x-k8s.io/v1beta2",
            format!("[{{name: cpu, nominalQuota: {cpus}}}, {{name: memory, nominalQuota: 99Gi}}]"),
        );
        profile.apply(&format!(
            "{{{api}, kind: ResourceFlavor, metadata: {{name: any}}}}\n---\n\
             {{{api}, kind: LocalQueue, metadata: {{name: team}}, spec: {{clusterQueue: {name}}}}}\n---\n\
             {{{api}, kind: ClusterQueue, metadata: {{name: {name}}}, spec: {{namespaceSelector: {{}}, \
             resourceGroups: [{{coveredResources: [cpu, memory], flavors: [{{name: any, resources: {quota}}}]}}]}}}}\n"
        ));
    };
    queues(2);
    profile.kubectl("create role queues --verb get,list --resource localqueues,workloads.kueue.x-k8s.io", "").ok();
    profile
        .kubectl(&format!("create rolebinding queues --role queues --serviceaccount {name}:default-editor"), "")
        .ok();
    let notebook = profile.caller("default-editor");
    let create = |cluster: &str| {
        let line = ["env", &format!("PYTHONPATH={tools}/codeflare"), "python", "-", name, &workloads::image(), cluster];
        let out = notebook.exec(&line, &read(repository("tests/cluster/jobs/codeflare.py"))).ok();
        assert!(out.stdout.contains("has successfully been applied"), "{out:?}");
    };
    let (owner, url) = (profile.owner(), |cluster: &str| format!("{}/ray-clusters/{name}/{cluster}", gateway::URL));
    let has_status =
        |cluster: &str, state: &str| profile.wait_until(&format!("raycluster/{cluster}"), "/status/state", state);

    create("first");
    has_status("first", "ready");
    create("second");
    has_status("second", "suspended");
    let first = Ray::ready(&profile, "first", 1);
    dashboard::loads(&first, &url("first"), &[&gateway::as_user(&owner)]);
    assert_eq!(gateway::request(&owner, &format!("{}/", url("second")), &[]).status, 503);

    queues(4);
    let second = Ray::ready(&profile, "second", 1);
    for (ray, cluster) in [(&second, "second"), (&first, "first")] {
        dashboard::loads(ray, &url(cluster), &[&gateway::as_user(&owner)]);
        assert_eq!(gateway::request("team-b@example.com", &format!("{}/", url(cluster)), &[]).status, 403);
    }
    let headers = gateway::headers(&owner);
    let node = second.submit(&url("second"), &["--headers", &headers], "task.py", &[]);
    assert!(second.nodes().any(|it| node == it.address), "{node}");
    wait_for(|| notebook.request("http://first-head-svc:8265/api/version", &[]).json());
    profile.kubectl("delete rayclusters --all", "").ok();
    kubectl(&format!("delete clusterqueue {name} --wait=false"), "");
}
