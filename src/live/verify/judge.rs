//! Judges the probes' results: which results count, what is wrong, and the likely cause.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;

use super::plan::{Observed, ProbeCall, ProbePlan};
use crate::access::{AuditedWorkload, Purpose};
use crate::audit::{OF_THE_CLUSTER, reason, recreate};
use crate::cluster::Visibility;
use crate::istio::{Author, DecidedBy, Verdict};
use crate::k8s::pod::Pod;
use crate::krm::Subject;
use crate::ray::Kind;
use crate::report::{Code, Finding, Severity, shell_word};

const AGAIN: &str = "Apply raygate's output again";
const MISSING: [Code; 2] = [Code::PolicyMissing, Code::ObjectMissing];

/// The result for one workload. Users rely on its JSON, which `docs/guides/live.md` describes.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    pub(super) workload: String,
    pub(super) tries: Vec<CallResult>,
    /// What was seen to work.
    pub(super) works: Vec<String>,
    pub(super) problems: Vec<Problem>,
    pub(super) not_tried: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct CallResult {
    pub caller: &'static str,
    pub endpoint: String,
    pub expected: Verdict,
    /// This is `None` if the call was not made, or if its refusal does not count.
    pub observed: Option<Verdict>,
    pub reached_by: Option<&'static str>,
}

#[derive(Serialize)]
pub(super) struct Problem {
    pub what: String,
    pub cause: String,
    pub fix: String,
}

impl Problem {
    fn of(finding: &Finding) -> Self {
        let (cause, fix) = cause_and_fix(finding);
        Self { what: finding.heading(), cause, fix }
    }
}

fn cause_and_fix(finding: &Finding) -> (String, String) {
    (finding.message.clone(), format!("`raygate why {}` says more", finding.code))
}

/// Returns the result of each planned call. A refusal counts only if another caller showed that Ray listens there.
pub(super) fn tries(plan: &ProbePlan) -> Vec<CallResult> {
    let tried = |one: &ProbeCall| {
        let target = &plan.targets[one.target];
        let observed = match one.observed {
            Some(Observed::Reached) => Some(Verdict::Yes),
            // A gateway that does not answer has refused nobody.
            Some(Observed::Silent) if target.gateway => None,
            other => other.and(target.confirmed).map(|_| Verdict::No),
        };
        let caller = if target.gateway { "no login" } else { plan.callers[one.caller].title };
        CallResult {
            caller,
            endpoint: target.title.clone(),
            expected: one.expected,
            observed,
            reached_by: target.confirmed,
        }
    };
    plan.tries.iter().map(tried).collect()
}

impl Outcome {
    pub fn has_problems(&self) -> bool {
        !self.problems.is_empty()
    }

    /// Whether any call counted.
    pub fn was_tried(&self) -> bool {
        self.tries.iter().any(|it| it.observed.is_some())
    }

    /// Returns the outcome for a workload that no probe calls. A missing object still makes the workload fail.
    pub fn of_audit(workload: &Subject, findings: &[&Finding]) -> Self {
        let missing = findings.iter().filter(|it| MISSING.contains(&it.code));
        Self {
            workload: workload.to_string(),
            problems: missing.map(|it| Problem::of(it)).collect(),
            ..Self::default()
        }
    }

    pub(super) fn untried(audited: &AuditedWorkload, reason: &str, findings: &[&Finding]) -> Self {
        Self {
            not_tried: vec![format!("anything, since {reason}")],
            ..Self::of_audit(&audited.workload.subject, findings)
        }
    }

    pub(super) fn of(audited: &AuditedWorkload, plan: &ProbePlan, findings: &[&Finding]) -> Self {
        let mut this = Self {
            workload: plan.subject.clone(),
            tries: tries(plan),
            not_tried: plan.skipped.iter().unique().cloned().collect(),
            ..Self::default()
        };
        // If the audit knows why calls fail, its finding replaces the guessed cause.
        let mut causes = MISSING.iter().chain(&[Code::PortsWithoutMtls, Code::PlaintextCalls]);
        let known = causes.find_map(|code| findings.iter().copied().find(|it| it.code == *code));
        let mut by_cause = IndexMap::<_, Vec<_>>::new();
        for (one, tried) in plan.tries.iter().zip(&this.tries) {
            if let Some((observed, fault)) = tried.observed.and_then(|it| Some((it, fault(audited, plan, one, it)?))) {
                let fault = if observed == Verdict::No { known.map_or(fault, cause_and_fix) } else { fault };
                by_cause.entry((observed == Verdict::Yes, fault)).or_default().push(tried);
            }
        }
        for ((gets_in, (cause, fix)), tried) in by_cause {
            let callers = tried.iter().map(|it| format!("`{}`", it.caller)).unique().join(" and ");
            let endpoints = tried.iter().map(|it| &it.endpoint).unique().join(", ");
            let what = format!("{callers} {} {endpoints}", if gets_in { "got in at" } else { "did not get in at" });
            this.problems.push(Problem { what, cause, fix });
        }
        this.list_unconfirmed(audited, plan);
        this.judge_workers(audited, plan, known);
        this.judge_operator(audited);
        // The audit's other errors would report the same faults again.
        let is_explained = this.has_problems() || findings.iter().any(|it| MISSING.contains(&it.code));
        for finding in findings {
            if finding.code == Code::NotReadable {
                this.not_tried.push("the audit of what you may not read, which `raygate check --live` names".into());
            } else if OF_THE_CLUSTER.contains(&finding.code) || (finding.severity == Severity::Error && !is_explained) {
                let problem = Problem::of(finding);
                let is_told = known == Some(finding) && this.problems.iter().any(|it| it.cause == problem.cause);
                this.problems.extend((!is_told).then_some(problem));
            }
        }
        this
    }

    /// Lists the ports and gateways that answered nobody as not tried. A silent dashboard or GCS may be a problem too.
    fn list_unconfirmed(&mut self, audited: &AuditedWorkload, plan: &ProbePlan) {
        let was_called = |at| plan.tries.iter().any(|it| it.target == at && it.observed.is_some());
        let called = plan.targets.iter().enumerate().filter(|(at, _)| was_called(*at));
        let silent =
            called.clone().map(|(_, it)| it).filter(|it| it.confirmed.is_none()).unique_by(|it| &it.end).collect_vec();
        if !silent.is_empty() {
            self.not_tried
                .push(format!("{}, where nothing answers any caller", silent.iter().map(|it| &it.title).join(", ")));
        }
        // If the port-forward reached no port either, it is likelier that no caller was admitted than that Ray is down.
        let can_forward = plan.targets.iter().any(|it| it.confirmed == Some(super::forward::CALLER));
        let is_needed = |it: &super::plan::ProbedPort| {
            [Purpose::Dashboard, Purpose::Gcs].contains(&it.purpose) && audited.unreachable(it.end.1).is_none()
        };
        for target in silent.iter().filter(|it| can_forward && is_needed(it)) {
            let fix =
                format!("Read its log: kubectl logs --namespace {} {}", plan.namespace, shell_word(&target.end.0));
            self.problems.push(Problem {
                what: format!("nothing listens at {}", target.title),
                cause: "Ray is not up in that pod".into(),
                fix,
            });
        }
        let is_mute = |at| plan.tries.iter().any(|it| it.target == at && it.observed == Some(Observed::Silent));
        for (_, target) in called.filter(|(at, it)| it.gateway && is_mute(*at)) {
            self.not_tried
                .push(format!("{}, since neither a login nor Ray answers at {}", target.title, target.address));
        }
    }

    /// Checks that the workers have joined, by the dashboard's count of nodes or else by the pods' readiness. KubeRay
    /// marks a worker ready once its raylet has reached the head.
    fn judge_workers(&mut self, audited: &AuditedWorkload, plan: &ProbePlan, known: Option<&Finding>) {
        let names = audited.workload.running_pods.iter().filter(|it| !it.is_head);
        let pods = names.filter_map(|it| audited.inventory.objects.get::<Pod>(Some(plan.namespace), &it.name));
        let cluster = plan.head.metadata.labels.get("ray.io/cluster");
        let pods = pods
            .filter(|it| it.object.label("ray.io/cluster") == cluster && !it.object.is_being_deleted())
            .collect_vec();
        let waiting = pods.iter().filter(|it| !it.is_ready()).collect_vec();
        let joined = plan.nodes.map_or(pods.len() - waiting.len(), |nodes| nodes - 1).min(pods.len());
        let what = format!("{joined} of {} workers {} joined", pods.len(), if joined == 1 { "has" } else { "have" });
        let absent = if joined < pods.len() { waiting.first().copied().or(pods.first()) } else { None };
        let Some(pod) = absent else {
            return self.works.extend((joined > 0).then_some(what));
        };
        let cause = if pod.status.phase == "Pending" {
            "a pod has not started. If it waits in wait-gcs-ready, it cannot reach the head"
        } else {
            "a worker runs, and it and the head do not reach each other. A policy refuses them, or one lacks its sidecar"
        };
        let fix = format!(
            "Mend what else is listed here, and see: kubectl describe pod --namespace {} {}",
            plan.namespace,
            shell_word(pod.object.name())
        );
        let (cause, fix) = known.map_or((cause.into(), fix), cause_and_fix);
        self.problems.push(Problem { what, cause, fix });
    }

    /// Checks that the operator reaches the dashboard, whose answers the operator writes into the workload's status.
    fn judge_operator(&mut self, audited: &AuditedWorkload) {
        let AuditedWorkload { inventory, workload, installation, .. } = audited;
        if workload.kind == Kind::Cluster {
            return self.not_tried.push("the operator, which never calls a RayCluster's dashboard".into());
        }
        let operator = if audited.head().in_mesh() { installation.operator.as_ref() } else { None };
        let step = operator.and_then(|it| inventory.operator_step(it, workload, audited.head().is_ambient()));
        // The status stays even after the operator's sidecar has lost sight of the workload's Services.
        let is_hidden = operator.is_some_and(|it| {
            audited.head().has_sidecar()
                && inventory.visibility(&it.namespace, Some(&it.name), workload) == Visibility::Hidden
        });
        if workload.has_answered_operator && !is_hidden {
            return self.works.push("the operator reaches the dashboard".into());
        }
        let (cause, fix) = match step {
            Some(step) => (step.cause, step.fix),
            None => (
                "it has not called yet, or the policy does not admit it".into(),
                "If the cluster is new, try again. Else name the operator's NAMESPACE/ACCOUNT in access.operator"
                    .into(),
            ),
        };
        self.problems.push(Problem { what: "the operator does not reach the dashboard".into(), cause, fix });
    }
}

/// Returns the cause and the fix if the call `one` should not have had the result `observed`.
fn fault(audited: &AuditedWorkload, plan: &ProbePlan, one: &ProbeCall, observed: Verdict) -> Option<(String, String)> {
    let (caller, target) = (&plan.callers[one.caller], &plan.targets[one.target]);
    let both = |cause: &str, fix: &str| Some((cause.into(), fix.into()));
    let Some(decision) = &one.decision else {
        return match (one.expected, observed) {
            (_, Verdict::No) | (Verdict::Yes, _) => None,
            _ if target.headers.len() > 1 => both(
                "Kubeflow's gateway asks for no login, and believes the user's name in a header that anyone can send",
                "Restore its AuthorizationPolicies and its RequestAuthentication, and let no pod reach it around the login",
            ),
            _ => both(
                "the gateway does not enforce this route's login",
                "Read the status of the route and of its policy, and the gateway's log",
            ),
        };
    };
    if !target.in_mesh && plan.callers[0].in_mesh && matches!(decision.decided_by, DecidedBy::NoSidecar(_)) {
        let cause = format!("the pod {} has no sidecar, so no policy holds for it", target.end.0);
        let command = recreate(audited, &[&target.end.0]);
        let fix = format!("See that Istio's injector is up and that no label keeps it out, then: {command}");
        // A pod without a sidecar also refuses the other probes' mTLS, which needs no report of its own.
        return (observed == Verdict::Yes && caller.is_outsider).then_some((cause, fix));
    }
    if observed == Verdict::No {
        // The first caller must reach the dashboard, even if some objects could not be read.
        let is_needed = one.caller == 0 && target.purpose == Purpose::Dashboard && decision.verdict == Verdict::Yes;
        let cause = format!(
            "{} should admit it, so its call proves no identity, or something that was not read refuses it",
            reason(decision)
        );
        let fix = format!("{AGAIN}, and see that `istioctl proxy-status` shows every sidecar as synced");
        return (!caller.is_outsider && (one.expected == Verdict::Yes || is_needed)).then_some((cause, fix));
    }
    let is_asked_for = match &decision.decided_by {
        DecidedBy::Rule(policy, _) => policy.author == Author::Raygate,
        DecidedBy::NetworkRule(place) => {
            let own = &place.subject;
            let policy =
                audited.inventory.objects.find("networking.k8s.io", &own.kind, own.namespace.as_deref(), &own.name);
            policy.is_some_and(crate::k8s::Object::claims_to_be_generated) && caller.namespace == plan.namespace
        }
        _ => false,
    };
    if one.expected > Verdict::No && (!caller.is_outsider || (is_asked_for && decision.verdict > Verdict::No)) {
        return None;
    }
    let (cause, fix) = match (&decision.decided_by, decision.verdict, audited.doubt()) {
        (DecidedBy::Isolated(policy), ..) => (
            format!("the network plugin does not enforce NetworkPolicy, since {} should refuse this", policy.subject),
            "Switch that on in the plugin. In a mesh, `mesh.mode: sidecar` needs no NetworkPolicy".into(),
        ),
        (DecidedBy::Rule(policy, _), Verdict::Yes, _) if policy.author == Author::Kubeflow => {
            ("Kubeflow opens this path to anyone, and raygate's policy that closes it is missing".into(), AGAIN.into())
        }
        (_, Verdict::No, Some(doubt)) => (
            format!("a policy is open or missing, among {doubt}"),
            "Have an administrator run `raygate check --live`".into(),
        ),
        (_, Verdict::No, None) => (
            format!("the sidecar does not enforce what the cluster holds, by which {}", reason(decision)),
            "See that `istioctl proxy-status` shows it as synced, and that Istio redirects the pod's traffic".into(),
        ),
        (DecidedBy::Rule(..) | DecidedBy::NetworkRule(_), ..) => (
            format!("{} admits it, and raygate did not write that", reason(decision)),
            "Delete that policy, or name in it who may call".into(),
        ),
        _ => (format!("no policy guards the port: {}", reason(decision)), AGAIN.into()),
    };
    Some((cause, fix))
}
