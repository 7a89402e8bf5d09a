//! Envoy Gateway, from its own chart and in its usual namespace.

use std::path::Path;

use serde_json::json;

use super::issuer::Issuer;
use super::kubectl::{define, kubectl};
use super::process::command;
use super::{Namespace, wait_for};
use crate::support::*;

pub const NAMESPACE: &str = "envoy-gateway-system";
const IMAGE: &str = "raygate.test/envoy-gateway:test";

/// Installs it with the GatewayClass `eg`. The controller and its proxies trust `issuer`.
pub fn install(issuer: &Issuer) -> Namespace {
    let chart = Path::new(&std::env::var("RAYGATE_TOOLS").unwrap()).join("go/gateway-helm");
    assert!(chart.exists(), "this test needs Envoy Gateway, which `.ci/experiments envoy_gateway` builds");
    define(&files_in(&chart.join("charts/crds/crds/generated")).iter().map(read).collect::<Vec<_>>().join("\n---\n"));
    wait_for(|| {
        Some(kubectl(&format!("create namespace {NAMESPACE}"), ""))
            .filter(|out| out.status == 0)
            .ok_or("an earlier one is there".into())
    });
    let namespace = Namespace { name: NAMESPACE.into() };
    namespace.apply(&issuer.roots());

    let volumes = json!([{"name": "roots", "configMap": {"name": "roots"}}]);
    let mounts = json!([{"name": "roots", "mountPath": "/etc/ssl/certs"}]);
    let values = read(chart.join("values.tmpl.yaml"))
        .replace("${GatewayImage}", IMAGE)
        .replace("${GatewayImagePullPolicy}", "Never");
    let changes = [
        ("/crds/enabled", "false"),
        ("/topologyInjector/enabled", "false"),
        ("/deployment/pod/extraVolumes", &volumes.to_string()),
        ("/deployment/pod/extraVolumeMounts", &mounts.to_string()),
    ];
    let line = format!("helm template eg {} --namespace {NAMESPACE} --values -", chart.display());
    namespace.apply(&run(&mut command(&line), with(&values, &changes)).ok().stdout);

    let kubernetes = json!({
        "envoyService": {"type": "ClusterIP"},
        "envoyDeployment": {
            "pod": {"volumes": volumes},
            "container": {"image": IMAGE, "volumeMounts": mounts},
            "patch": {"value": {"spec": {"template": {"spec": {"containers": [{"name": "shutdown-manager", "image": IMAGE}]}}}}},
        },
    });
    let quickly = json!({"drainTimeout": "1s", "minDrainDuration": "1s"});
    let spec =
        json!({"concurrency": 1, "shutdown": quickly, "provider": {"type": "Kubernetes", "kubernetes": kubernetes}});
    let settings = json!({"apiVersion": "gateway.envoyproxy.io/v1alpha1", "kind": "EnvoyProxy", "metadata": {"name": "test"}, "spec": spec});
    let reference =
        json!({"group": "gateway.envoyproxy.io", "kind": "EnvoyProxy", "namespace": NAMESPACE, "name": "test"});
    let spec = json!({"controllerName": "gateway.envoyproxy.io/gatewayclass-controller", "parametersRef": reference});
    let class = json!({"apiVersion": "gateway.networking.k8s.io/v1", "kind": "GatewayClass", "metadata": {"name": "eg"}, "spec": spec});
    namespace.apply(&stream(&[settings, class]));
    namespace
}
