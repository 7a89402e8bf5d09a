//! Whether a cluster works behind its sidecars: its ports, its node addresses, and the calls that it depends on.

use itertools::Itertools;

use super::as_caller;
use crate::access::{AuditedWorkload, ExampleRequest, Pods, PortGroup, Ports, Purpose, TooComplex};
use crate::audit::example;
use crate::audit::question::reason;
use crate::cluster::peers::HOST;
use crate::cluster::{Host, Injection};
use crate::config::{Endpoint, names};
use crate::istio::{Action, Mode};
use crate::krm::annotations::MANAGED_BY;
use crate::ray::{ADDRESS, INJECT, Kind, Pod};
use crate::report::{Code, Report};

/// Runs the checks of a cluster in the mesh. `connected` is false if a NetworkPolicy already keeps its pods apart, and
/// a refusal by their sidecars is then not reported.
pub fn check(audited: &AuditedWorkload, connected: bool, report: &mut Report) -> Result<(), TooComplex> {
    // The workers of one group call each other too. The head is a single pod, so only workers call it.
    let [of_head, of_workers] = [false, true]
        .map(|heads| distinct_callers(audited, audited.groups.iter().filter(|it| heads || !it.group.is_head)));
    for (index, pods) in audited.groups.iter().enumerate() {
        let peers = if pods.group.is_head { &of_head } else { &of_workers };
        check_ports_without_mtls(audited, pods, peers, report);
        if connected {
            check_peers_admitted(audited, index, peers, report)?;
        }
        check_sidecar_egress_hosts(audited, pods, report);
        super::listeners::check(audited, pods, report);
        check_one_sided_mtls(audited, pods, report);
        check_node_address(audited, pods, report);

        check_sidecar_is_proven(audited, pods, report);
    }
    check_job_callers(audited, report);
    Ok(())
}

/// Keeps one of the groups that share an account, a proxy and their outbound mTLS, since those get the same answers.
fn distinct_callers<'p, 's>(audited: &AuditedWorkload, all: impl Iterator<Item = &'p Pods<'s>>) -> Vec<&'p Pods<'s>> {
    all.unique_by(|&pods| {
        (
            &pods.account,
            pods.in_mesh(),
            pods.is_ambient(),
            pods.group.pod.is_direct(),
            outbound_mtls_ports(audited, pods),
        )
    })
    .collect()
}

fn outbound_mtls_ports(audited: &AuditedWorkload, pods: &Pods) -> Result<Ports, String> {
    audited.inventory.mtls_ports(audited.namespace, &pods.labels)
}

/// Reports pods whose policies depend on a sidecar that the input does not prove to be injected.
fn check_sidecar_is_proven(audited: &AuditedWorkload, pods: &Pods, report: &mut Report) {
    let relied_on = pods.policies().any(|policy| policy.enforces(Action::Allow) || policy.enforces(Action::Deny));
    if relied_on && pods.injection == Injection::IfNamespaceAsks {
        let message = format!(
            "the policies hold only if the Namespace {} has the label istio-injection=enabled, and it is not in the \
             input. Add it, or set this label to \"true\"",
            audited.namespace
        );
        let field = pods.group.pod.label_field(INJECT);
        report.add(Code::SidecarUnseen, &audited.workload.at(&field), message);
    }
}

/// Reports ports that `peers` call in plaintext, since neither a headless Service nor their EnvoyFilter covers them.
fn check_ports_without_mtls(audited: &AuditedWorkload, pods: &Pods, peers: &[&Pods], report: &mut Report) {
    let is_direct = |peer: &Pods| pods.group.pod.is_direct() && peer.group.pod.is_direct();

    let is_unlisted = |it: &&PortGroup| it.purpose == Purpose::Internal && !pods.is_listed_headless(it.sample);
    let unlisted: Ports = pods.port_groups.iter().filter(is_unlisted).map(|it| &it.ports).collect();
    let unlisted = unlisted.without(&pods.group.ports_beyond_kernel());
    // ztunnel calls every port with mTLS, and pods outside the mesh have findings of their own.
    let is_meshed = audited.groups.iter().all(Pods::in_mesh);
    for peer in peers.iter().filter(|peer| is_meshed && peer.has_sidecar() && !is_direct(peer)) {
        let (ports, cause) = match outbound_mtls_ports(audited, peer) {
            Ok(carried) => (unlisted.without(&carried), "the callers' EnvoyFilter leaves them out".into()),
            Err(_) if is_partial_dump(audited, pods) => continue,
            Err(cause) => (unlisted.clone(), cause),
        };
        if !ports.is_empty() {
            let message = format!(
                "Ray can listen on {ports} here. No headless Service lists those ports, and {cause}. So when {} calls \
                 one, it does so in plaintext: either it is refused and tasks hang, or the port is open to anyone. Run \
                 the manifests through raygate, in the outermost overlay",
                as_caller(audited, peer).name(),
            );
            let field = pods.group.field.key("rayStartParams");
            return report.add(Code::PortsWithoutMtls, &audited.workload.at(&field), message);
        }
    }
}

/// Reports settings under which only one end of a call between the nodes passes a sidecar.
fn check_one_sided_mtls(audited: &AuditedWorkload, pods: &Pods, report: &mut Report) {
    let ports_of = |wanted: &dyn Fn(&Pods) -> bool| -> Ports {
        let own = audited.port_groups().filter(|(of, it)| wanted(of) && it.purpose != Purpose::Metrics);
        own.map(|(_, it)| &it.ports).collect()
    };
    let pod = &pods.group.pod;
    let is_annotated = pod.annotations.keys().any(|key| key.starts_with("traffic.sidecar.istio.io/"));
    if !pods.has_sidecar() || pod.is_direct() || !is_annotated {
        return;
    }
    // The head reaches its own ports without the sidecar.
    check_calls_around_sidecar(audited, pod, &ports_of(&|of| !(of.group.is_head && pods.group.is_head)), report);
    // Without a NetworkPolicy, inbound ports that bypass the sidecar are already reported as open to anyone.
    let own = ports_of(&|of| std::ptr::eq(of, pods));
    if let Some((field, _)) = pod.bypasses().find(|(_, ports)| pods.ingress.is_some() && !ports.within(&own).is_empty())
    {
        let message =
            "with this, no sidecar takes the other pods' mTLS on some of Ray's ports, so their calls fail. Remove it";
        report.add(Code::PlaintextCalls, &audited.workload.at(&field), message);
    }
}

fn check_calls_around_sidecar(audited: &AuditedWorkload, pod: &Pod, called: &Ports, report: &mut Report) {
    if let Some((port, field)) = pod.calls_around_sidecar(called) {
        let message = format!(
            "with this, the pod's calls to Ray's port {port} skip the sidecar, arrive as plaintext and are refused. \
             Let the sidecar take them"
        );
        report.add(Code::PlaintextCalls, &audited.workload.at(&field), message);
    }
}

/// Reports a Sidecar whose hosts leave out the headless Service or the ServiceEntry that the nodes need for mTLS.
fn check_sidecar_egress_hosts(audited: &AuditedWorkload, pods: &Pods, report: &mut Report) {
    if !pods.has_sidecar() || pods.group.pod.is_direct() {
        return;
    }
    // A sidecar learns the pods' addresses from the first headless Service that lists them.
    let services = audited.head().services.iter().filter(|it| it.headless).take(1).map(|it| Host::Service(&it.name));
    let needed = services.chain(outbound_mtls_ports(audited, pods).is_ok().then_some(Host::Entry(HOST))).collect_vec();
    if let Some((place, host)) = audited.inventory.hidden_host(audited.namespace, &pods.labels, &needed) {
        let message = format!(
            "under this the pods of {} do not know {host}, so their calls to each other get no mTLS and fail. Add \
             \"./*\" to the hosts",
            audited.workload.subject
        );
        report.add(Code::PortsWithoutMtls, &place, message);
    }
}

/// Whether these are running pods of raygate's output, in a dump that did not ask for EnvoyFilters.
fn is_partial_dump(audited: &AuditedWorkload, pods: &Pods) -> bool {
    pods.group.pod.has_sidecar.is_some()
        && audited.workload.annotations.contains_key(MANAGED_BY)
        && audited.inventory.objects.of_kind("networking.istio.io", "EnvoyFilter").next().is_none()
}

/// Reports each of `peers` that cannot reach the pods at index `group` on the ports that Ray needs.
fn check_peers_admitted(
    audited: &AuditedWorkload,
    group: usize,
    peers: &[&Pods],
    report: &mut Report,
) -> Result<(), TooComplex> {
    // An account that is not a valid name is a variable, which another tool fills in later.
    let named = peers.iter().filter(|peer| names::is_domain(&peer.account));
    let first_peers = named.unique_by(|peer| peer.in_mesh().then_some(&peer.account)).collect_vec();
    let callers: Vec<_> = first_peers.iter().map(|peer| as_caller(audited, peer)).collect();
    let pods = &audited.groups[group];
    let refused = audited.refused(group, &callers, &pods.needed_ports())?;
    for ((caller, peer), ports) in callers.iter().zip(first_peers).zip(refused) {
        let Some(port) = ports.first() else { continue };
        let mut witness = ExampleRequest::plain(caller, &audited.installation.trust, port);
        (witness.request.method, witness.request.path) = ("POST".into(), "/ray.rpc".into());
        let decision = pods.decide(&witness.request);
        if pods.unless_overruled(decision.clone()).verdict > decision.verdict {
            continue;
        }
        let disabled =
            pods.proxy.as_ref().and_then(|proxy| proxy.mode(port)).filter(|(mode, _)| *mode == Mode::Disable);
        let fix = match (&caller.account, disabled) {
            (Some(_), Some((_, by))) => {
                format!("{} switches mTLS off, so no caller has an identity. Remove that", by.subject)
            }
            (Some(account), None) => format!("Admit `serviceAccounts: [{}]` to every port", account.name),
            (None, _) if pods.is_ambient() => "Put those pods in the ambient mesh".into(),
            (None, _) => "Give those pods a sidecar".into(),
        };
        let message = format!(
            "the {} pods cannot reach the {} pods on {ports}, so the cluster cannot work: {}. {fix}. {}",
            peer.name(),
            pods.name(),
            reason(&decision),
            example(audited, pods.name(), &witness),
        );
        report.add(Code::PodsShutOut, &audited.workload.at(&pods.group.field), message);
    }
    Ok(())
}

/// Reports a node address that spells out a namespace, needs a missing Service, or breaks on a dual-stack cluster.
fn check_node_address(audited: &AuditedWorkload, pods: &Pods, report: &mut Report) {
    let (group, workload) = (pods.group, audited.workload);
    let Some(address) = group.params.get(ADDRESS) else { return };
    let place = workload.at(&group.param_field(ADDRESS));
    let remove = "Remove the parameter, and the node goes by its pod's address";
    let placed = workload.subject.namespace.is_some() || audited.inventory.namespace.is_some();
    match group.address_namespace().filter(|named| placed && *named != audited.namespace) {
        Some(named) => {
            let message = format!(
                "this address names the namespace {named}, but the pods are in {}, so no node finds another. {remove}",
                audited.namespace
            );
            report.add(Code::NodeAddressBroken, &place, message);
        }
        None => group.report_literal_namespace(&workload.subject, report),
    }

    let labels: Vec<_> = address.split('.').collect();
    let service = labels.windows(3).rfind(|three| three[2] == "svc").map(|three| three[0]);
    let service = service.and_then(|label| match label.strip_prefix('$') {
        Some(variable) => Some(group.pod.env(variable.trim_matches(['{', '}', '(', ')']))?.value.as_str()),
        None => Some(label),
    });
    let service = service.filter(|name| names::service(name, 63).is_ok());
    if let Some(name) = service.filter(|name| !pods.services.iter().any(|own| own.headless && own.name == *name)) {
        let message = format!(
            "this address needs a headless Service {name} that selects these pods, and the input has none, so no node \
             finds another. {remove}"
        );
        report.add(Code::NodeAddressBroken, &place, message);
    }

    let lists_all = ["hostname -I", "hostname -i"].iter().any(|command| address.contains(command));
    let mut commands = address.split('|').filter_map(|command| command.split_whitespace().next());
    if lists_all && !commands.any(|command| ["awk", "cut", "head"].contains(&command)) {
        let message = format!("on a dual-stack cluster `hostname` prints two addresses, and this joins them. {remove}");
        report.add(Code::SingleStackAddress, &place, message);
    }
}

/// Reports what keeps the calls of the operator, or of a job's submitter, from carrying their identity.
fn check_job_callers(audited: &AuditedWorkload, report: &mut Report) {
    let (workload, port) = (audited.workload, audited.cluster.port(Endpoint::Dashboard));
    if workload.kind != Kind::Cluster
        && let Some(operator) = &audited.installation.operator
        && let Some(step) = audited.inventory.operator_step(operator, workload, audited.head().is_ambient())
    {
        report.add(Code::OperatorNeedsStep, &workload.subject.at(""), step.to_string());
    }
    let submitter = workload.job.as_ref().filter(|job| job.has_submitter).and_then(|job| job.submitter.as_ref());
    if audited.head().has_sidecar()
        && let Some(pod) = submitter
    {
        check_calls_around_sidecar(audited, pod, &Ports::range(port, port), report);
    }
}
