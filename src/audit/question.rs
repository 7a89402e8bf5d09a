//! Answers `can-reach`, which asks whether one request gets to one workload.

use anyhow::{Result, bail};
use itertools::{Itertools, chain};

use crate::access::{Access, AuditedWorkload, Pods, Requester, RouteVerdicts, Visitor, WaypointHop, in_plaintext};
use crate::cluster::{FALLBACK_NAMESPACE, Injection, Inventory};
use crate::config::Endpoint;
use crate::istio::{Author, DecidedBy, Decision, Protocol, Request, Verdict};
use crate::model::Login;
use crate::ray::{Role, Workload};

pub struct Question {
    pub from: Requester,
    /// For a caller who comes by a route, this lists the user and then their groups, or is empty without a login.
    pub login: Option<Vec<String>>,
    /// The target, as `[KIND/][NAMESPACE/]NAME[/head|/worker|/GROUP]`.
    pub to: String,
    pub port: Port,
    /// Without a path the question is about `/` or, on Serve's port, about the path with the best verdict.
    pub path: Option<String>,
    pub method: String,
    pub headers: Vec<(String, String)>,
}

#[derive(Clone, Copy)]
pub enum Port {
    Number(u16),
    Of(Role),
}

/// Parses `--port`, which is a number or the name of one of Ray's ports.
pub fn port(text: &str) -> Result<Port> {
    let named = [
        ("dashboard", Role::Dashboard),
        ("gcs", Role::Gcs),
        ("client", Role::Client),
        ("serve", Role::Serve),
        ("agent", Role::AgentHttp),
        ("metrics", Role::Metrics),
    ];
    match (named.iter().find(|(name, _)| *name == text), text.parse()) {
        (Some(&(_, role)), _) => Ok(Port::Of(role)),
        (_, Ok(number @ 1..)) => Ok(Port::Number(number)),
        _ => bail!("write a number from 1 to 65535, or one of {}", named.map(|(name, _)| name).join(", ")),
    }
}

impl Question {
    /// Returns the number of the port in question. If `pods` lack a port of that name, the head's number is used.
    fn port(&self, audited: &AuditedWorkload, pods: &Pods) -> u16 {
        match self.port {
            Port::Number(number) => number,
            Port::Of(role) => pods
                .group
                .port(role)
                .or(audited.cluster.head.port(role))
                .unwrap_or(audited.cluster.port(Endpoint::Serve)),
        }
    }
    /// Returns the verdict, and the text that gives it with its reason.
    /// An error means that the question is wrong, not the manifests.
    pub fn answer(&self, inventory: &Inventory) -> Result<(Verdict, String)> {
        let (workload, wanted) = self.target(inventory)?;
        let Some(audited) = Access::new(inventory).of(workload) else {
            bail!("{} has no pods of its own. Ask about the RayCluster that it selects", workload.subject)
        };
        let paths = match &self.path {
            Some(path) => vec![path.as_str()],
            None if self.port(&audited, audited.head()) == audited.cluster.port(Endpoint::Serve) => {
                audited.serve_paths()
            }
            None => vec!["/"],
        };
        let ask = |path| match &self.login {
            Some(names) => Ok((self.answer_by_route(&audited, names, path), path)),
            None => self.answer_directly(&audited, wanted, path).map(|answer| (answer, path)),
        };
        let answers: Vec<_> = paths.into_iter().map(ask).try_collect()?;
        let Some(((verdict, mut lines), path)) =
            answers.into_iter().min_by_key(|((verdict, _), _)| std::cmp::Reverse(*verdict))
        else {
            bail!("there is no path to ask about")
        };
        lines.extend(
            (self.path.is_none() && path != "/").then(|| format!("note: this is the answer for --path {path}")),
        );
        Ok((verdict, chain([verdict.to_string()], lines).map(|line| crate::report::printable(&line) + "\n").collect()))
    }

    /// Answers for a caller inside the cluster. `wanted` names the group of pods, and is empty for the head.
    fn answer_directly(&self, audited: &AuditedWorkload, wanted: &str, path: &str) -> Result<(Verdict, Vec<String>)> {
        let groups = || audited.groups.iter();
        let asked = groups().filter(|pods| match wanted {
            "" => std::ptr::eq(*pods, audited.head()),
            _ => pods.name() == wanted || wanted == if pods.group.is_head { "head" } else { "worker" },
        });
        let asked = asked.map(|pods| (pods, self.request(audited, pods, path))).collect_vec();
        // If several worker groups match, the answer is that of the most open group.
        let decisions = asked.iter().map(|(pods, request)| (*pods, request, audited.answer(pods, request)));
        let Some((pods, request, decision)) =
            decisions.min_by_key(|(.., decision)| std::cmp::Reverse(decision.verdict))
        else {
            let known: Vec<_> = groups().map(Pods::name).collect();
            bail!("{} has no pods called {wanted:?}. It has: {}", audited.workload.subject, known.join(", "))
        };
        Ok((decision.verdict, chain([reason(&decision)], notes(audited, pods, request, &decision)).collect()))
    }

    fn request(&self, audited: &AuditedWorkload, pods: &Pods, path: &str) -> Request {
        let mut request = self.from.request(&audited.installation.trust, self.port(audited, pods));
        (request.method, request.path) = (self.method.clone(), path.into());
        for (name, value) in &self.headers {
            request.set_header(name, value.clone());
        }
        request
    }

    /// Returns the verdict and its lines of text for a visitor from outside, whose user and groups are `names`.
    fn answer_by_route(&self, audited: &AuditedWorkload, names: &[String], path: &str) -> (Verdict, Vec<String>) {
        let request = &self.request(audited, audited.head(), path);
        let (verdict, best, unknown) = audited.answer_from_outside(request.port, &Visitor { names, request });
        let lines = best.map_or_else(
            || vec![format!("no route leads to port {}", request.port)],
            |(to, RouteVerdicts { carries, login, at_pod, .. })| {
                let ways = to.guard.describe_alternatives().join("; or with ");
                let why = match (login, to.login()) {
                    _ if carries == Verdict::No => {
                        return vec![format!("no route leads to {path} on port {}", request.port)];
                    }
                    _ if carries == Verdict::Conditional && login != Verdict::No => {
                        format!("leads to {path} only if its controller passes on a path that it has not resolved")
                    }
                    (_, Login::None) => "has no login".into(),
                    (Verdict::No, _) => format!("refuses this caller. It passes those with {ways}"),
                    (Verdict::Conditional, _) => format!("passes this caller only with {ways}"),
                    (Verdict::Yes, _) => "passes this caller".into(),
                };
                chain(
                    [format!("{} {why}", to.url)],
                    (login != Verdict::No).then(|| format!("at the pod: {}", reason(&at_pod))),
                )
                .collect()
            },
        );
        (verdict, chain(lines, unknown.map(|it| format!("depends on {it}"))).collect())
    }

    /// Resolves `to` into a workload and the name of its group of pods, which is empty if `to` names none.
    fn target<'s>(&'s self, inventory: &'s Inventory) -> Result<(&'s Workload, &'s str)> {
        // A kind has a capital letter, and a workload's name has none.
        let typed = self.to.split_once('/').filter(|(kind, _)| kind.contains(char::is_uppercase));
        let (kind, rest) = typed.map_or((None, self.to.as_str()), |(kind, rest)| (Some(kind), rest));
        let named = |namespace: Option<&str>, rest: &'s str| {
            let (name, pods) = rest.split_once('/').unwrap_or((rest, ""));
            let fits = |it: &&Workload| {
                let is_named = (it.name == name && kind.is_none_or(|kind| kind == it.kind_name()))
                    || it.running_clusters.iter().any(|child| child == name);
                is_named
                    && inventory.asks_about(it)
                    && namespace.is_none_or(|there| it.namespace.as_deref() == Some(there))
            };
            (inventory.workloads.iter().filter(fits).collect_vec(), name, pods)
        };
        // The first part is a namespace, unless it names a workload that has the pods which the second part names.
        let placed = rest
            .split_once('/')
            .map(|(namespace, rest)| named(Some(namespace), rest))
            .filter(|(found, ..)| !found.is_empty());
        let plain = named(None, rest);
        let has_pods = |it: &&Workload| {
            ["", "head", "worker"].contains(&plain.2) || it.groups().any(|group| group.name == plain.2)
        };
        let is_plain = plain.0.iter().any(has_pods);
        let (mut found, name, pods) = if is_plain { plain } else { placed.unwrap_or(plain) };
        if found.iter().any(|workload| workload.namespace.as_deref() == inventory.namespace) {
            found.retain(|workload| workload.namespace.as_deref() == inventory.namespace);
        }
        let listed = |workloads: &mut dyn Iterator<Item = &Workload>| {
            workloads.take(20).map(|workload| workload.subject.to_string()).join(", ")
        };
        match found[..] {
            [workload] => Ok((workload, pods)),
            [] if inventory.workloads.is_empty() => bail!("the input holds no Ray workload. Add its manifest"),
            [] => bail!("--to names no workload of the input, which has: {}", listed(&mut inventory.workloads.iter())),
            _ => bail!(
                "--to fits {}. Choose with --namespace, or write NAMESPACE/{name} or KIND/{name}",
                listed(&mut found.into_iter())
            ),
        }
    }
}

fn is_by_kubeflow_policy(decision: &Decision) -> bool {
    matches!(decision.decided_by, DecidedBy::Rule(policy, _) if policy.author == Author::Kubeflow)
}

/// Describes the deciding rule, and what a conditional verdict depends on.
pub fn reason(decision: &Decision) -> String {
    let condition = decision.condition.as_ref().map(|condition| format!("; depends on {condition}"));
    format!(
        "{}{}{}",
        decision.decided_by,
        if is_by_kubeflow_policy(decision) { " (Kubeflow's)" } else { "" },
        condition.unwrap_or_default()
    )
}

/// Returns the `note:` lines that follow a verdict. Each gives an assumption behind `decision`, such as that
/// NetworkPolicy is enforced, or a fact that may surprise the user, such as that Ray does not answer on the port.
fn notes(audited: &AuditedWorkload, pods: &Pods, request: &Request, decision: &Decision) -> Vec<String> {
    let port = request.port;
    let mut notes = Vec::new();
    if audited.workload.subject.namespace.is_none() && audited.inventory.namespace.is_none() {
        notes.push(format!("the workload names no namespace, so it is taken to be in {FALLBACK_NAMESPACE}. Pass -n"));
    }
    notes.extend(
        audited.unreachable(port).map(|(state, field)| format!("Ray {state} there, by {field}, so nothing answers")),
    );
    if pods.proxy.is_some() && pods.injection == Injection::IfNamespaceAsks {
        notes.push("these pods have a sidecar only if their Namespace has the label istio-injection=enabled".into());
    }
    let as_http = pods.proxy.as_ref().map(|proxy| proxy.decide(request, Protocol::Http).verdict);
    if pods.protocol(port) == Protocol::Tcp && as_http > Some(decision.verdict) {
        notes.push(format!("a Service makes {port} a TCP port, where rules cannot read paths or headers"));
    }
    let as_plaintext = pods.decide(&in_plaintext(request)).verdict;
    if !pods.is_ambient() && audited.is_called_in_plaintext(pods, request) && as_plaintext > decision.verdict {
        notes.push(format!(
            "no Service lists {port}, so a sidecar calls it in plaintext, and that gets: {as_plaintext}"
        ));
    }
    let admits = |it: &&WaypointHop| it.own_decision(request).is_some_and(|own| own.verdict >= decision.verdict);
    if let Some(WaypointHop { waypoint, service, .. }) = pods.waypoints.iter().find(admits)
        && pods.decide_directly(request).verdict < decision.verdict
    {
        let called = service.map_or("the pod's address".into(), |service| format!("the Service {}", service.name));
        notes.push(format!("this holds only through the waypoint {}, for a call to {called}", waypoint.name));
    }
    if matches!(decision.decided_by, DecidedBy::Isolated(_) | DecidedBy::NoEgress(_)) {
        notes.push("this holds only if the cluster's network plugin enforces NetworkPolicy".into());
    }
    notes.into_iter().map(|note| format!("note: {note}")).collect()
}
