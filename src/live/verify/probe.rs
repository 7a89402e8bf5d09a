//! Builds, runs and deletes the probe pods, which make the calls.

use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::{Itertools, chain};
use serde_json::{Value, json};

use super::plan::{Answers, PROBE, ProbePlan, ProbePod};
use super::{Verifier, progress};
use crate::config::names;
use crate::istio::Verdict;
use crate::json::compact;
use crate::live::Kubectl;
use crate::ray::INJECT;

const RUN_LABEL: &str = "raygate.fn/verify";
/// This label holds a deadline in seconds since 1970. A later run deletes objects past their deadline, such as those
/// left after `kill -KILL`.
const DEADLINE: &str = "raygate.fn/deadline";
const LIFETIME: Duration = Duration::from_secs(180);

pub struct ProbeRun {
    /// The name of the run's namespace, and the prefix of its pods' names.
    pub name: String,
    now: Duration,
}

impl ProbeRun {
    pub fn new() -> Self {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        Self { name: format!("raygate-verify-{}", names::digest(&format!("{now:?}{}", std::process::id()))), now }
    }

    pub fn selector(&self) -> String {
        format!("{RUN_LABEL}={}", self.name)
    }

    fn metadata(&self, name: &str, namespace: Option<&str>) -> Value {
        let labels = json!({RUN_LABEL: self.name, DEADLINE: (self.now + LIFETIME).as_secs().to_string()});
        compact(json!({"name": name, "namespace": namespace, "labels": labels}))
    }

    /// Returns the objects that one probe needs. The probe's pod comes last.
    pub fn objects(&self, plan: &ProbePlan, caller: &ProbePod, image: Option<&str>) -> Vec<Value> {
        let mut objects = Vec::new();
        if caller.namespace != plan.namespace {
            objects.push(json!({"apiVersion": "v1", "kind": "Namespace", "metadata": self.metadata(&self.name, None)}));
            let metadata = self.metadata(PROBE, Some(&self.name));
            objects.push(json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": metadata}));
            // Any tenant can make its sidecar know Ray's Services and so call with its identity. The probe does the
            // same.
            let spec = json!({"egress": [{"hosts": [format!("{}/*", plan.namespace)]}]});
            let sidecar = json!({"apiVersion": "networking.istio.io/v1beta1", "kind": "Sidecar", "metadata": metadata, "spec": spec});
            objects.extend((caller.labels.get(INJECT) == Some("true")).then_some(sidecar));
        }
        objects.push(self.pod(plan, caller, image));
        objects
    }

    fn pod(&self, plan: &ProbePlan, caller: &ProbePod, image: Option<&str>) -> Value {
        let call = |one: &super::plan::ProbeCall| {
            let mut call = json!(plan.targets[one.target]);
            call["patient"] = (one.expected > Verdict::No && !caller.is_outsider).into();
            call
        };
        // Kubernetes would expand `$(NAME)` in an argument.
        let calls = plan.tries_of(caller).map(call).collect::<Value>().to_string().replace('$', r"\u0024");
        let (head, main) = (&plan.head.spec, plan.head.main().cloned().unwrap_or_default());
        let users = [&main.security_context, &head.security_context].map(|it| it.run_as_user);
        let container = json!({
            "name": PROBE,
            "image": image.unwrap_or(&main.image),
            "imagePullPolicy": "IfNotPresent",
            "command": ["python3", "-I", "-c", include_str!("probe.py"), calls, "/dev/termination-log"],
            "terminationMessagePolicy": "FallbackToLogsOnError",
            // An image for CUDA would otherwise be given every GPU of the node.
            "env": [{"name": "NVIDIA_VISIBLE_DEVICES", "value": "void"}],
            "resources": {"requests": {"cpu": "10m", "memory": "32Mi"}, "limits": {"cpu": "500m", "memory": "128Mi"}},
            "securityContext": {
                "allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}, "readOnlyRootFilesystem": true,
                "runAsNonRoot": true, "runAsUser": users.into_iter().flatten().find(|&user| user > 0).unwrap_or(1000),
            },
        });
        let mut metadata =
            self.metadata(&format!("{}-{}", self.name, caller.title.replace(' ', "-")), Some(&caller.namespace));
        for (key, value) in caller.labels.iter() {
            metadata["labels"][key.as_str()] = value.as_str().into();
        }
        if caller.labels.get(INJECT) == Some("true") {
            let revision = plan.head.metadata.annotations.get("istio.io/rev").filter(|it| *it != "default");
            if let Some(revision) = revision {
                metadata["labels"]["istio.io/rev"] = revision.into();
            }
            metadata["annotations"] = json!({
                "proxy.istio.io/config": r#"{"holdApplicationUntilProxyStarts": true}"#,
                "sidecar.istio.io/proxyCPU": "10m", "sidecar.istio.io/proxyCPULimit": "1",
                "sidecar.istio.io/proxyMemory": "64Mi", "sidecar.istio.io/proxyMemoryLimit": "1Gi",
            });
        }
        let pull_secrets = if caller.namespace == plan.namespace { &head.image_pull_secrets[..] } else { &[] };
        let spec = compact(json!({
            "activeDeadlineSeconds": LIFETIME.as_secs(),
            "restartPolicy": "Never",
            "terminationGracePeriodSeconds": 1,
            "serviceAccountName": caller.account,
            "automountServiceAccountToken": false,
            "enableServiceLinks": false,
            // The head's node already has the image.
            "nodeName": head.node_name,
            "tolerations": head.tolerations,
            "imagePullSecrets": pull_secrets,
            "securityContext": {"seccompProfile": {"type": "RuntimeDefault"}},
            "containers": [container],
        }));
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})
    }

    /// Runs all probes at once, and returns the answers of each of the plan's callers.
    pub fn probe(&self, verifier: &Verifier, plan: &ProbePlan) -> Vec<Answers> {
        let objects = plan.callers.iter().map(|it| (it.title, self.objects(plan, it, verifier.image))).collect_vec();
        std::thread::scope(|scope| {
            let start = |(title, objects): &'_ (&str, Vec<Value>)| {
                let (title, objects) = (title.to_string(), objects.clone());
                scope.spawn(move || {
                    run(verifier, &objects).inspect(|_| progress(&format!("`{title}` has made its calls")))
                })
            };
            let running = objects.iter().map(start).collect_vec();
            running.into_iter().map(|it| it.join().unwrap_or_else(|_| Err(anyhow!("its thread failed")))).collect()
        })
    }

    /// Deletes this run's objects, and the expired objects that an earlier run has left.
    pub fn delete(&self, kubectl: &Kubectl, plan: &ProbePlan) -> Result<()> {
        let (own, elsewhere) = (format!("--namespace={}", plan.namespace), format!("--namespace={}", self.name));
        let selectors = [self.selector(), format!("{RUN_LABEL},{DEADLINE}<{}", self.now.as_secs())];
        let steps = [("pods", &elsewhere, "--wait=false"), ("pods", &own, "--wait"), ("namespaces", &own, "--wait")];
        for (selector, (kind, namespace, wait)) in selectors.iter().cartesian_product(steps) {
            // A kuberc may make `delete` interactive or a dry run, and these flags override that.
            let flags = [wait, "--timeout=60s", "--interactive=false", "--dry-run=none"];
            let answer = kubectl
                .change(&[["delete", kind, namespace, "--selector", selector].as_slice(), &flags].concat(), "")?;
            // A user who may not delete a namespace has not created one either.
            let is_harmless = answer.stderr.contains("Forbidden") && (kind, namespace) != ("pods", &own);
            ensure!(answer.success || is_harmless || *selector != selectors[0], "{}", answer.cause());
        }
        Ok(())
    }
}

/// Creates `objects`, waits for the pod among them to end, and returns the results in its termination message.
fn run(verifier: &Verifier, objects: &[Value]) -> Answers {
    let (start, kubectl) = (Instant::now(), verifier.kubectl);
    let mut pod = Value::Null;
    for object in objects {
        verifier.check_interrupt()?;
        let answer = kubectl.change(&["create", "--filename=-", "--output=json"], &object.to_string())?;
        ensure!(
            answer.success,
            "its {} was refused: {}",
            object["kind"].as_str().unwrap_or_default(),
            answer.cause().rsplit("STDIN\": ").next().unwrap_or_default()
        );
        pod = serde_json::from_slice(&answer.stdout)?;
    }
    let containers =
        ["containers", "initContainers"].map(|key| pod["spec"][key].as_array().cloned().unwrap_or_default());
    let has_sidecar = containers.iter().flatten().any(|it| it["name"] == "istio-proxy");
    ensure!(
        has_sidecar == (pod["metadata"]["labels"][INJECT] == "true"),
        "Istio's injector did not follow its pod's label {INJECT}"
    );
    let [name, namespace] =
        ["name", "namespace"].map(|key| pod["metadata"][key].as_str().unwrap_or_default().to_owned());
    loop {
        std::thread::sleep(Duration::from_secs(1));
        verifier.check_interrupt()?;
        let answer = kubectl.run(&["get", "pod", &name, "--namespace", &namespace, "--output=json"])?;
        ensure!(answer.success, "{}", answer.cause());
        let status = serde_json::from_slice::<Value>(&answer.stdout)?["status"].take();
        let containers =
            chain(status["initContainerStatuses"].as_array(), status["containerStatuses"].as_array()).flatten();
        let own = containers.clone().find(|it| it["name"] == PROBE).map(|it| &it["state"]["terminated"]);
        if let Some(end) = own.filter(|it| it.is_object()) {
            let message = end["message"].as_str().unwrap_or_default();
            let last = message.trim().lines().last().unwrap_or_default();
            return serde_json::from_str(message)
                .ok()
                .with_context(|| format!("its pod failed: {last}. Name an image with python3 in --image"));
        }
        let mut reasons = containers.filter_map(|it| it["state"]["waiting"]["reason"].as_str());
        let fault = reasons.find(|it| it.contains("Err") || it.ends_with("BackOff") || it.starts_with("Invalid"));
        if let Some(reason) =
            fault.or((status["phase"] == "Failed").then(|| status["message"].as_str().unwrap_or("it failed")))
        {
            bail!("its pod does not start: {reason}");
        }
        ensure!(start.elapsed() < LIFETIME, "its pod did not end within {} seconds", LIFETIME.as_secs());
    }
}
