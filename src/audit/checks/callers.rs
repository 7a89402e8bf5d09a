//! Reports the callers that the input shows and that Ray's pods would refuse: the operator, a job's submitter, and each
//! workload whose settings name one of Ray's Services.

use itertools::Itertools;

use crate::access::{Ability, AuditedWorkload, ExampleRequest, Purpose, Requester, TooComplex};
use crate::audit::example;
use crate::audit::question::reason;
use crate::cluster::{Call, Calls, Client, Injection, Inventory, Operator};
use crate::config::{Account, Endpoint};
use crate::istio::{DecidedBy, Request, Verdict};
use crate::krm::Place;
use crate::model::is_within;
use crate::ray::dashboard::SERVE_HEALTH;
use crate::ray::{Kind, Pod};
use crate::report::{Code, Report};

/// The calls to Services that the settings of the input's pods show.
pub struct ShownCallers {
    calls: Calls,
}

/// Why a call fails.
struct Refusal {
    reason: String,
    cause: Cause,
}

enum Cause {
    /// This field of the workload keeps Ray from answering any other pod.
    NotListening(Place),
    /// This NetworkPolicy refuses the call on ingress.
    Ingress(Place),
    /// This NetworkPolicy refuses the call on egress.
    Egress(Place),
    /// The mesh refuses the call, as by an AuthorizationPolicy or a PeerAuthentication.
    Policy,
}

impl ShownCallers {
    pub fn of(inventory: &Inventory) -> Self {
        Self { calls: Calls::read(inventory) }
    }

    pub fn check(&self, audited: &AuditedWorkload, report: &mut Report) -> Result<(), TooComplex> {
        check_operator(audited, report)?;
        check_submitter(audited, report)?;
        for service in &audited.head().services {
            let calls = self.calls.to(audited.namespace, &service.name).iter();
            for call in calls.filter(|it| it.client.place.subject != audited.workload.subject) {
                let listed = service.ports.iter().filter(|it| call.port.is_none_or(|port| port == it.number));
                let ports =
                    listed.filter_map(|it| Some((with_purpose(audited, it.target(&audited.head().group.pod)?)?, it)));
                // A name without a port may mean any port, but hardly the metrics, which Kubeflow opens to anyone.
                let ports = ports.filter(|((purpose, _), _)| call.port.is_some() || *purpose != Purpose::Metrics);
                let caller = as_caller(audited, &call.client);
                let refusals = ports
                    .map(|(to @ (_, port), _)| Ok(refusal(audited, &caller, port, &call.path)?.map(|it| (to, it))));
                let refusals: Option<Vec<_>> = refusals.collect::<Result<_, _>>()?;
                if let Some((to, refusal)) = refusals.into_iter().flatten().min_by_key(|(to, _)| *to) {
                    let message = format!(
                        "these pods name the Service {}, and cannot reach {} on {}: {}. {}",
                        service.name,
                        audited.workload.subject,
                        to.1,
                        refusal.reason,
                        advice_to_admit(audited, call, to, &refusal.cause)?
                    );
                    report.add(Code::CallerShutOut, &call.client.place, message);
                }
            }
        }
        Ok(())
    }
}

/// Checks the operator's calls: to the dashboard about jobs and applications, and to the health
/// check of Serve's proxy on a RayService's head.
fn check_operator(audited: &AuditedWorkload, report: &mut Report) -> Result<(), TooComplex> {
    let (workload, has_mesh) = (audited.workload, audited.installation.has_mesh());
    if workload.kind == Kind::Cluster {
        return Ok(());
    }
    let Some(account) = &audited.installation.operator else { return Ok(()) };
    // If no operator of the input has the named account, an operator outside the tenants' namespaces is the real one.
    let by_account = audited.inventory.operators().iter().find(|it| it.pods.account == *account);
    let shown = by_account.or_else(|| audited.inventory.operators().iter().find(|it| !it.is_tenants));
    let named = format!("Set `access.operator: {}`", shown.map_or(account, |it| &it.pods.account));
    let (caller, fix) = match shown {
        Some(Operator { by_proxy: true, .. }) => (
            Requester::default(),
            Some(
                "With --use-kubernetes-proxy its calls come from the API server, which has no identity. Remove that flag",
            ),
        ),
        Some(Operator { pods: client, .. }) if has_mesh && client.proxy.is_none() => (
            as_caller(audited, client),
            Some("Its pods are outside the mesh, and so have no identity. Give them a sidecar"),
        ),
        Some(Operator { pods, .. }) => (as_caller(audited, pods), by_account.is_none().then_some(&*named)),
        None => (requester_for(account, has_mesh), None),
    };
    let serve = (workload.kind == Kind::Service).then_some((Endpoint::Serve, SERVE_HEALTH));
    for (endpoint, path) in [(Endpoint::Dashboard, "/")].into_iter().chain(serve) {
        check_call(audited, (Code::OperatorShutOut, "the KubeRay operator"), &caller, (endpoint, path), fix, report)?;
    }
    Ok(())
}

fn check_submitter(audited: &AuditedWorkload, report: &mut Report) -> Result<(), TooComplex> {
    let Some(job) = audited.workload.job.as_ref().filter(|job| job.has_submitter) else { return Ok(()) };
    let pod = job.submitter.as_ref();
    let is_outside = |pod| matches!(audited.inventory.injection(audited.workload, pod), Injection::Refused(_));
    let account = Account::new(audited.namespace, pod.and_then(Pod::account).unwrap_or("default"));
    let mut labels = audited.workload.submitter_origin();
    labels.extend(pod.iter().flat_map(|pod| pod.labels.clone()));
    let caller = Requester {
        labels: Some(labels),
        ..requester_for(&account, audited.installation.has_mesh() && !pod.is_some_and(is_outside))
    };
    check_call(audited, (Code::SubmitterAtRisk, "the submitter"), &caller, (Endpoint::Dashboard, "/"), None, report)
}

/// Reports a refused call of the operator or the submitter, whom `who` names. `fix` replaces the advice to admit it.
fn check_call(
    audited: &AuditedWorkload,
    (code, who): (Code, &str),
    caller: &Requester,
    (endpoint, path): (Endpoint, &str),
    fix: Option<&str>,
    report: &mut Report,
) -> Result<(), TooComplex> {
    let (port, subject) = (audited.cluster.port(endpoint), &audited.workload.subject);
    let Some(Refusal { reason, cause }) = refusal(audited, caller, port, path)? else { return Ok(()) };
    let (place, fix) = match cause {
        Cause::NotListening(place) => (place, "Remove this".into()),
        Cause::Ingress(policy) => (policy, fix.unwrap_or("Admit it").into()),
        Cause::Egress(policy) => (policy, "Add an egress rule for that, and one for DNS".into()),
        Cause::Policy => {
            let mut witness = ExampleRequest::plain(caller, &audited.installation.trust, port);
            witness.request.path = path.into();
            let example = example(audited, audited.head().name(), &witness);
            (subject.at(""), format!("{}. {example}", fix.map_or_else(|| format!("Admit it to {port}"), Into::into)))
        }
    };
    let what = if endpoint == Endpoint::Serve { "Serve" } else { "the dashboard" };
    report.add(code, &place, format!("{who} cannot reach {what} of {subject} on {port}: {reason}. {fix}"));
    Ok(())
}

fn requester_for(account: &Account, has_identity: bool) -> Requester {
    if has_identity {
        Requester::of(account.clone())
    } else {
        Requester { namespace: Some(account.namespace.clone()), ..Requester::default() }
    }
}

fn as_caller(audited: &AuditedWorkload, client: &Client) -> Requester {
    Requester {
        labels: Some(client.labels.clone()),
        ..requester_for(&client.account, client.proxy.is_some() && audited.installation.has_mesh())
    }
}

fn with_purpose(audited: &AuditedWorkload, port: u16) -> Option<(Purpose, u16)> {
    audited.head().port_groups.iter().find(|it| it.ports.contains(port)).map(|it| (it.purpose, port))
}

/// Returns why the caller is refused, but only if the answer is no for `path` and for every path below it.
fn refusal(
    audited: &AuditedWorkload,
    caller: &Requester,
    port: u16,
    path: &str,
) -> Result<Option<Refusal>, TooComplex> {
    if let Some((state, field)) = audited.unreachable(port) {
        let cause = Cause::NotListening(audited.workload.at(&field));
        return Ok(Some(Refusal { reason: format!("Ray {state} there"), cause }));
    }
    let request = Request { path: path.into(), ..caller.request(&audited.installation.trust, port) };
    let decision = audited.answer(audited.head(), &request);
    let cause = match decision.decided_by {
        _ if decision.verdict > Verdict::No => return Ok(None),
        DecidedBy::Isolated(policy) => Cause::Ingress(policy.clone()),
        DecidedBy::NoEgress(policy) => Cause::Egress(policy.clone()),
        _ => {
            let reach = audited.reach(std::slice::from_ref(caller), &[(0, port)])?.concat();
            let gets_in = reach.iter().any(|it| match &it.paths[..] {
                [] => it.decision.verdict > Verdict::No && it.abilities.iter().any(|it| *it != Ability::Health),
                paths => paths.iter().any(|own| is_within(own, path)),
            });
            if gets_in {
                return Ok(None);
            }
            Cause::Policy
        }
    };
    Ok(Some(Refusal { reason: reason(&decision), cause }))
}

/// Describes the settings that would admit the pods of `call`, to no more than they ask for.
fn advice_to_admit(
    audited: &AuditedWorkload,
    Call { client, path, .. }: &Call,
    (purpose, port): (Purpose, u16),
    cause: &Cause,
) -> Result<String, TooComplex> {
    let (account, workload) = (&client.account, audited.workload);
    let role = match purpose {
        Purpose::Dashboard | Purpose::Client => Some("run"),
        Purpose::Serve => Some("serve"),
        Purpose::Metrics => Some("metrics"),
        Purpose::Gcs | Purpose::Internal => None,
    };
    let applications = workload.serve.applications().into_iter().map(|(_, prefix)| prefix);
    let own = applications.filter(|it| purpose == Purpose::Serve && !it.is_empty() && is_within(path, it)).max();
    let paths = own.map(|prefix| format!(", paths: [{prefix}]")).unwrap_or_default();
    let grant = role.map_or_else(
        || format!("{account} to access.principals, which lets it run code"),
        |role| {
            format!("`{{role: {role}, accounts: [{account}], workloads: [{}]{paths}}}` to access.grants", workload.name)
        },
    );
    Ok(match cause {
        Cause::NotListening(place) => format!("Remove {} of that workload", place.field),
        Cause::Egress(_) => "Add an egress rule for that".into(),
        _ if audited.installation.has_mesh() && client.proxy.is_none() => {
            let is_granted = refusal(audited, &Requester::of(account.clone()), port, path)?.is_none();
            let further = if is_granted { String::new() } else { format!(", and add {grant}") };
            format!(
                "They are outside the mesh, and so have no identity. If they should get in, give them a sidecar{further}"
            )
        }
        Cause::Ingress(_) if !audited.installation.has_mesh() => {
            let labels = client.labels.iter().map(|(key, value)| format!("{key}: {:?}", value.as_str())).join(", ");
            let peer = role.map(|role| {
                format!(
                    "`{{role: {role}, namespace: {}, podLabels: {{{labels}}}}}` to networkPolicy.from",
                    account.namespace
                )
            });
            format!("If they should get in, add {}", peer.unwrap_or(grant))
        }
        Cause::Ingress(_) | Cause::Policy => format!("If they should get in, add {grant}"),
    })
}
