//! Plans which probe calls which port, and what the audit expects of each call.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};

use crate::access::{self, AuditedWorkload, Destination, Pods, Purpose, sender};
use crate::cluster::kubeflow::OPEN_PATHS;
use crate::cluster::network::{self, Match};
use crate::config::{Account, Endpoint};
use crate::gateways::Proxy;
use crate::istio::{Decision, Request, Verdict};
use crate::k8s::pod::Pod;
use crate::k8s::{Object, Typed};
use crate::krm::{Labels, selects};
use crate::model::Login;
use crate::ray::dashboard::SERVE_HEALTH;
use crate::ray::{AMBIENT, DATAPLANE_MODE, INJECT, Role};

/// The service account of the probe in another namespace.
pub const PROBE: &str = "probe";

pub struct ProbePlan<'s> {
    pub subject: String,
    pub namespace: &'s str,
    /// The probes use the head pod's image and node.
    pub head: &'s Pod,
    pub callers: Vec<ProbePod>,
    pub targets: Vec<ProbedPort>,
    pub tries: Vec<ProbeCall<'s>>,
    /// What could not be tried, and why.
    pub skipped: Vec<String>,
    /// The number of live Ray nodes that the dashboard lists.
    pub nodes: Option<usize>,
}

pub struct ProbePod {
    pub title: &'static str,
    pub namespace: String,
    pub account: String,
    /// The labels that put the probe's pod in the mesh, or keep it out.
    pub labels: Labels,
    pub in_mesh: bool,
    /// Whether Ray should be closed to this probe, unless a RayAccess says otherwise.
    pub is_outsider: bool,
}

/// A port of a pod or of a gateway's Service, and the request that is sent there.
#[derive(Clone, Serialize)]
pub struct ProbedPort {
    #[serde(skip)]
    pub title: String,
    /// The pod and the port at which the call ends, even if the call passes a gateway.
    #[serde(skip)]
    pub end: (String, u16),
    #[serde(skip)]
    pub purpose: Purpose,
    #[serde(skip)]
    pub in_mesh: bool,
    /// Names the caller that got in, which shows that Ray listens on the port.
    #[serde(skip)]
    pub confirmed: Option<&'static str>,
    pub address: String,
    /// The probe tries these ports in turn.
    pub ports: Vec<u16>,
    /// The path is empty for gRPC's health check.
    pub path: String,
    pub headers: BTreeMap<String, String>,
    /// Whether `address` is that of a gateway's Service, and not of a Ray pod.
    pub gateway: bool,
}

/// One call. `caller` and `target` are positions in the plan's lists.
pub struct ProbeCall<'s> {
    pub caller: usize,
    pub target: usize,
    pub expected: Verdict,
    /// The audit's decision, from the objects that could be read. A call through a gateway has no decision.
    pub decision: Option<Decision<'s>>,
    pub observed: Option<Observed>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Observed {
    Reached,
    Refused,
    Silent,
}

/// What one probe saw on each of its calls, with the number of live Ray nodes that the response listed.
pub type Answers = Result<Vec<(Observed, usize)>>;

impl<'s> ProbePlan<'s> {
    /// Plans the calls to one workload, or fails if no head pod runs. One probe gets the new namespace `elsewhere`.
    pub fn new(audited: &AuditedWorkload<'s>, elsewhere: &str) -> Result<Self> {
        let running = |is_head: bool| {
            let own = audited.workload.running_pods.iter().filter(move |it| it.is_head == is_head);
            own.filter_map(|it| {
                let pod = audited.inventory.objects.get::<Pod>(Some(audited.namespace), &it.name)?;
                let pods = audited.groups.iter().find(|pods| pods.group.name == it.judged_as)?;
                let is_up = pod.status.phase == "Running" && !pod.object.is_being_deleted();
                is_up.then_some((pod, pods))
            })
        };
        let head = running(true).next().with_context(|| {
            format!("no head pod runs. See why: kubectl get pods --namespace {}", audited.namespace)
        })?;
        // A worker that lacks its sidecar or predates its template is the likeliest to be open.
        let is_current = |pod: Typed<Pod>| {
            audited.workload.running_pods.iter().any(|it| it.name == pod.object.name() && it.differs.is_none())
        };
        let worker = running(false).min_by_key(|(pod, pods)| (pods.in_mesh(), is_current(*pod)));

        let mut plan = Self {
            subject: audited.workload.subject.to_string(),
            namespace: audited.namespace,
            head: head.0.spec(),
            callers: callers(audited, elsewhere),
            targets: Vec::new(),
            tries: Vec::new(),
            skipped: Vec::from_iter(worker.is_none().then(|| "a worker's ports, since none runs".into())),
            nodes: None,
        };
        for (pod, pods) in chain([head], worker) {
            plan.add_ports(audited, pod, pods);
        }
        let routes = audited
            .destinations
            .iter()
            .filter(|it| it.proxy != Proxy::None && !it.is_mirror && !it.url.starts_with("http://<"));
        let routes = routes.filter(|it| matches!(it.purpose, Some(Purpose::Dashboard | Purpose::Serve)));
        for route in routes.unique_by(|it| it.url.trim_end_matches('/')) {
            plan.add_route(audited, route, head.0);
        }
        Ok(plan)
    }

    fn add_ports(&mut self, audited: &AuditedWorkload<'s>, pod: Typed<Pod>, pods: &Pods<'s>) {
        let (cluster, is_head) = (audited.cluster, pods.group.is_head);
        let of_head = [
            ("dashboard", Purpose::Dashboard, cluster.port(Endpoint::Dashboard), "/api/v0/nodes?limit=10000"),
            ("gcs", Purpose::Gcs, cluster.head.port(Role::Gcs).unwrap_or_default(), ""),
            ("client", Purpose::Client, cluster.port(Endpoint::Client), ""),
        ];
        let of_node = [
            (
                "agent",
                Purpose::Internal,
                pods.group.port(Role::AgentHttp).unwrap_or_default(),
                "/api/local_raylet_healthz",
            ),
            ("serve", Purpose::Serve, cluster.port(Endpoint::Serve), SERVE_HEALTH),
        ];
        let of_head = if is_head { &of_head[..] } else { &[] };
        for &(name, purpose, port, path) in chain(of_head, &of_node).filter(|it| it.2 > 0) {
            let open: &[_] = match purpose {
                Purpose::Dashboard if audited.installation.is_kubeflow() => &OPEN_PATHS,
                Purpose::Serve if audited.installation.is_kubeflow() => &OPEN_PATHS[..1],
                _ => &[],
            };
            // A sidecar knows a pod's address through a headless Service. In ambient mode, a waypoint sits in front of
            // a Service.
            let lists = |it: &&&crate::cluster::Service| {
                it.ports.iter().any(|it| it.number == port && it.target(&pods.group.pod) == Some(port))
            };
            let service = pods.services.iter().filter(lists).min_by_key(|it| !it.headless);
            let ip = pod.status.pod_ip.as_str();
            let host = service
                .filter(|it| it.headless)
                .map_or(if ip.contains(':') { format!("[{ip}]") } else { ip.into() }, |it| {
                    format!("{}.{}.svc", it.name, audited.namespace)
                });
            for (path, is_open_path) in chain([(path, false)], open.iter().map(|path| (*path, true))) {
                let node = if is_head { "head" } else { "worker" };
                let target = ProbedPort {
                    title: if is_open_path { format!("{node} {name} {path}") } else { format!("{node} {name} {port}") },
                    end: (pod.object.name().into(), port),
                    purpose,
                    in_mesh: pods.in_mesh(),
                    confirmed: None,
                    address: ip.into(),
                    ports: vec![port],
                    path: path.into(),
                    headers: [("Host".into(), format!("{host}:{port}"))].into(),
                    gateway: false,
                };
                // On Serve, Kubeflow's open path belongs to the application, so only callers that should be refused ask
                // for it.
                for (at, caller) in self.callers.iter().enumerate().filter(|(_, it)| it.is_outsider || !is_open_path) {
                    let Some((expected, decision)) = expectation(audited, pods, caller, &target) else {
                        self.skipped.push(format!("calls by `{}` that a NetworkPolicy does not let out", caller.title));
                        continue;
                    };
                    self.tries.push(ProbeCall {
                        caller: at,
                        target: self.targets.len(),
                        expected,
                        decision: Some(decision),
                        observed: None,
                    });
                }
                self.targets.push(target);
            }
        }
    }

    /// Adds a request with no login through `route`. On Kubeflow's gateway, a header claims that the owner sent it.
    fn add_route(&mut self, audited: &AuditedWorkload, route: &Destination, head: Typed<Pod>) {
        let Some((address, ports)) = gateway_service(audited, route) else {
            return self.skipped.push(format!("{}, since no Service of the cluster shows its gateway", route.url));
        };
        // The route of `runtimeClusters` takes any cluster's name.
        let url = route.url.replace("/NAME/", &format!("/{}/", audited.workload.cluster_name()));
        let place = url.rsplit("://").next().unwrap_or_default();
        let (host, path) = place.split_at(place.find('/').unwrap_or(place.len()));
        let host = if ["*", "<kubeflow>"].contains(&host) { address.clone() } else { host.replace('*', PROBE) };
        let (installation, purpose) = (audited.installation, route.purpose.unwrap_or(Purpose::Dashboard));
        let policies = audited.inventory.policies();
        let owner = if route.proxy == Proxy::Kubeflow { policies.known_owner(audited.namespace) } else { None };
        let claim = owner.map(|owner| (installation.user_header().into(), installation.user(owner)));
        if route.proxy == Proxy::Kubeflow && claim.is_none() {
            self.skipped
                .push("a request that claims to be the owner's, since nothing shows who that is. Give --owner".into());
        }
        let page = match route.login() {
            _ if purpose == Purpose::Serve => "-/healthz",
            // Ray's token does not protect `/api/version`.
            Login::RayToken => "api/v0/nodes",
            _ => "api/version",
        };
        let expected = if route.login() == Login::None { Verdict::Yes } else { Verdict::No };
        let caller = self.callers.iter().position(|it| !it.in_mesh).unwrap_or_default();
        self.tries.push(ProbeCall { caller, target: self.targets.len(), expected, decision: None, observed: None });
        self.targets.push(ProbedPort {
            title: url.clone(),
            end: (head.object.name().into(), route.port.unwrap_or_default()),
            purpose,
            in_mesh: false,
            confirmed: None,
            path: format!("{}/{page}", path.trim_end_matches('/')),
            headers: chain([("Host".into(), host)], claim).collect(),
            gateway: true,
            address,
            ports,
        });
    }

    pub fn tries_of(&self, caller: &ProbePod) -> impl Iterator<Item = &ProbeCall<'s>> {
        self.tries.iter().filter(move |it| self.callers[it.caller].title == caller.title)
    }

    /// Records the probes' results. `answers` has one entry for each of the plan's callers.
    pub fn record(&mut self, answers: Vec<Answers>) {
        for (caller, answers) in answers.into_iter().enumerate() {
            let title = self.callers[caller].title;
            let answers = answers.map_err(|reason| self.skipped.push(format!("the caller `{title}`, since {reason}")));
            for (one, (observed, nodes)) in
                self.tries.iter_mut().filter(|it| it.caller == caller).zip(answers.unwrap_or_default())
            {
                one.observed = Some(observed);
                self.nodes = self.nodes.max(Some(nodes).filter(|&count| count > 0));
            }
        }
        let reached = self.tries.iter().filter(|it| it.observed == Some(Observed::Reached));
        for end in reached.map(|it| self.targets[it.target].end.clone()).collect_vec() {
            self.confirm(&end, "a probe");
        }
    }

    /// Notes that the caller `by` reached the pod and port `end`, which shows that Ray listens there.
    pub fn confirm(&mut self, end: &(String, u16), by: &'static str) {
        self.targets.iter_mut().filter(|it| it.end == *end).for_each(|it| it.confirmed = Some(by));
    }
}

/// Returns the probe pods to start. The first is in the workload's namespace, and is never an outsider.
fn callers(audited: &AuditedWorkload, elsewhere: &str) -> Vec<ProbePod> {
    let (installation, own) = (audited.installation, audited.namespace);
    let editor = if audited.inventory.policies().is_profile(own) { installation.profile_account() } else { None };
    let is_ambient = audited.groups.iter().any(Pods::is_ambient);
    let has_mesh = editor.is_some() || audited.groups.iter().any(Pods::in_mesh);
    let caller = |title, namespace: &str, account: &str, in_mesh: bool| {
        let mode = if in_mesh && is_ambient { AMBIENT } else { "none" };
        let labels =
            Labels::of([(INJECT, if in_mesh && !is_ambient { "true" } else { "false" }), (DATAPLANE_MODE, mode)]);
        let is_outsider = namespace != own || in_mesh != has_mesh;
        ProbePod { title, namespace: namespace.into(), account: account.into(), labels, in_mesh, is_outsider }
    };
    if !has_mesh {
        return vec![
            caller("own namespace", own, "default", false),
            caller("other namespace", elsewhere, PROBE, false),
        ];
    }
    let first = editor.unwrap_or(&audited.head().account);
    let others = [caller("other namespace", elsewhere, PROBE, true), caller("no sidecar", own, "default", false)];
    let second = (first != "default").then(|| caller("other account", own, "default", true));
    chain!([caller(if editor.is_some() { "editor" } else { "own account" }, own, first, true)], second, others)
        .collect()
}

/// Returns the verdict and the decision that the audit expects. Returns `None` if a NetworkPolicy would keep the call
/// from leaving the probe, which tells nothing about Ray.
fn expectation<'s>(
    audited: &AuditedWorkload<'s>,
    pods: &Pods<'s>,
    caller: &ProbePod,
    target: &ProbedPort,
) -> Option<(Verdict, Decision<'s>)> {
    let port = target.end.1;
    let plaintext = access::Requester {
        namespace: Some(caller.namespace.clone()),
        labels: Some(caller.labels.clone()),
        ..access::Requester::default()
    };
    let own = access::Requester {
        account: caller.in_mesh.then(|| Account::new(&caller.namespace, &caller.account)),
        ..plaintext.clone()
    };
    let [own, plaintext] = [own, plaintext].map(|from| {
        let (method, path) =
            if target.path.is_empty() { ("POST", "/grpc.health.v1.Health/Check") } else { ("GET", &*target.path) };
        let host = target.headers.get("Host").cloned();
        Request {
            method: method.into(),
            path: path.into(),
            host,
            without_jwt: true,
            ..from.request(&audited.installation.trust, port)
        }
    });
    let peer = network::Endpoint { namespace: audited.namespace, labels: Some(&pods.labels), ip: None };
    if let Some((Match::No, _)) =
        audited.inventory.network_policies().egress(sender(&own), (peer, &pods.group.pod), port)
    {
        return None;
    }
    // A sidecar presents its identity only if a Service that the sidecar knows lists the port.
    let shows_identity = pods.is_ambient() || (pods.is_listed_headless(port) && caller.namespace == audited.namespace);
    let [own, plaintext] = [own, plaintext].map(|request| pods.decide_directly(&request));
    let is_sure = shows_identity || own.verdict == plaintext.verdict;
    let decision = if shows_identity || own.verdict > plaintext.verdict { own } else { plaintext };
    let expected = if is_sure { audited.qualified(pods, decision.clone()).verdict } else { Verdict::Conditional };
    // Ray should be closed to an outsider even if some objects could not be read.
    Some((if caller.is_outsider && decision.verdict == Verdict::No { Verdict::No } else { expected }, decision))
}

/// Returns the host and the web ports of the Service in front of the gateway pods that carry `route`.
fn gateway_service(audited: &AuditedWorkload, route: &Destination) -> Option<(String, Vec<u16>)> {
    let (objects, account) = (&audited.inventory.objects, route.account(audited)?);
    let is_near = |it: &&Object| it.namespace() == Some(&account.namespace);
    let templates = objects.of_kind("apps", "Deployment").filter(is_near).flat_map(Object::templates);
    let pods = templates.filter(|it| it.account() == account.name).map(|it| it.metadata.labels).collect_vec();
    let web = |object| {
        let service = crate::cluster::Service::read(object, None);
        let ports =
            [443, 80].into_iter().filter(|port| service.ports.iter().any(|it| it.number == *port)).collect_vec();
        let is_its = !service.selector.is_empty() && pods.iter().any(|it| selects(&service.selector, it));
        (is_its && !ports.is_empty()).then(|| (format!("{}.{}.svc", service.name, account.namespace), ports))
    };
    // A profile's editor may not list the gateway's Service, but Kubeflow keeps Istio's default name for it.
    let stock = || {
        let is_hidden = route.proxy == Proxy::Kubeflow && audited.inventory.may_lack("services", &account.namespace);
        is_hidden.then(|| (format!("istio-ingressgateway.{}.svc", account.namespace), vec![80]))
    };
    objects.of_kind("", "Service").filter(is_near).filter_map(web).max_by_key(|(_, ports)| ports.len()).or_else(stock)
}
