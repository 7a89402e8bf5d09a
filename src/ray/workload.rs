//! A RayCluster, RayService, RayJob or RayCronJob, read into one model.

use super::spec::{self, ClusterSpec, GroupSpec, JobSpec, Metadata, ServeSpec};
use super::{Group, Kind, Pod, Port, Role};
use crate::config::{Endpoint, ExternalCluster, names};
use crate::json::{Json, literal};
use crate::krm::annotations::INSERTED;
use crate::krm::{Field, Labels, Place, Resource, Subject, labels};
use crate::report::{Code, Report};
use crate::yaml::truth;

const MAX_GROUPS: usize = 1000;
/// The value of `spec.managedBy` under which KubeRay runs the workload in this Kubernetes cluster.
pub const KUBERAY_CONTROLLER: &str = "ray.io/kuberay-operator";

/// Where a workload's manifest is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ManifestSource {
    InInput,
    /// The workload is named in `clusters`, so raygate cannot see or edit its manifest.
    Elsewhere,
    /// The workload stands for the clusters that are created later, which get its edits at admission.
    AtRuntime,
    /// The workload is an object of any kind whose pods run `ray start`. Only the audit reads such workloads.
    WithoutKubeRay,
}

#[derive(Clone, Debug)]
pub struct Workload {
    /// The workload's index among the workloads of its inventory.
    pub position: usize,
    pub kind: Kind,
    pub name: String,
    /// Whether the workload has only a `generateName`, which `name` then holds without its last hyphen.
    pub random_name: bool,
    pub namespace: Option<String>,
    pub subject: Subject,
    /// The workload's annotations, without raygate's record of edits.
    pub annotations: Labels,
    /// This is `None` for a RayJob that runs on another workload's cluster.
    pub cluster: Option<Cluster>,
    pub job: Option<Box<Job>>,
    pub serve: ServeSpec,
    /// The `managedBy` field, if it names a controller other than KubeRay. That is usually MultiKueue.
    pub managed_by_other: Option<Field>,
    /// The Kueue LocalQueue that the workload is submitted to.
    pub queue: Option<String>,
    /// The RayClusters that KubeRay has made for the workload, the active one first. Only a live cluster shows them.
    pub running_clusters: Vec<String>,
    /// The workload's pods. Only a dump of a live cluster shows them.
    pub running_pods: Vec<RunningPod>,
    /// Whether the workload's status holds something that the operator can only have learned from the dashboard.
    pub has_answered_operator: bool,
    pub defined: ManifestSource,
    /// Whether the RayAccess that is being run manages this workload.
    pub managed: bool,
}

#[derive(Clone, Debug)]
pub struct RunningPod {
    pub name: String,
    pub is_head: bool,
    /// The name of the group that represents this pod, and the pods like it, in the audit.
    pub judged_as: String,
    /// The first field in which the pod differs from its template.
    pub differs: Option<Field>,
}

#[derive(Clone, Debug)]
pub struct Cluster {
    pub field: Field,
    pub head: Group,
    pub workers: Vec<Group>,
    /// The head's spec, without the template and the parameters, which `head` holds.
    pub head_spec: Box<GroupSpec>,
    /// The cluster's spec, without its groups.
    pub spec: ClusterSpec,
    /// The port on which Serve's gRPC proxy listens, if the proxy runs.
    pub(super) serve_grpc_port: u16,
    /// The cluster's whole spec, for comparing two versions of it.
    pub(super) manifest: Json,
}

#[derive(Clone, Debug)]
pub struct Job {
    pub field: Field,
    /// Whether KubeRay submits from a pod of its own.
    pub has_submitter: bool,
    /// Whether KubeRay submits from a container that it adds to the head pod.
    pub submits_from_head: bool,
    /// The user's `submitterPodTemplate`. It is `None` if KubeRay uses its default template, or no submitter pod.
    pub submitter: Option<Pod>,
    /// The RayCluster that `clusterSelector` names.
    pub target: Option<String>,
    /// Whether `shutdownAfterJobFinishes` is set, so that KubeRay deletes the cluster after the job.
    pub shuts_down: bool,
}

impl Workload {
    pub fn of(resource: Resource, kind: Kind, namespace: &str, report: &mut Report) -> Option<Self> {
        Self::read(kind, resource.value, resource.subject(), Some(namespace), report)
    }

    /// Reads `value`. `namespace` is the namespace that the workload will be deployed to, if that is known.
    pub fn read(
        kind: Kind,
        value: &Json,
        subject: Subject,
        namespace: Option<&str>,
        report: &mut Report,
    ) -> Option<Self> {
        let Metadata { name, generate_name, namespace: own, mut annotations, labels: own_labels, .. } =
            spec::read(value, &subject.at("metadata"), report)?;
        annotations.remove(INSERTED);
        let place = subject.at("metadata.name");
        let random_name = name.is_empty();
        let name = if random_name { generate_name.trim_end_matches('-').to_owned() } else { name };
        report.check(Code::InvalidWorkload, &place, names::service(&name, kind.longest_name()))?;
        if !own.is_empty() {
            report.check(Code::InvalidWorkload, &subject.at("metadata.namespace"), names::namespace(&own))?;
        }
        let job = match kind.job_spec(value) {
            Some(field) => Some(Box::new(Job::read(value, field, &subject, report)?)),
            None => None,
        };
        let serve: ServeSpec =
            if kind == Kind::Service { spec::read(value, &subject.at("spec"), report)? } else { ServeSpec::default() };
        if let Some(fault) = serve.config().err().filter(|fault| fault.exceeds_limit) {
            report.add(Code::InvalidInput, &subject.at("spec.serveConfigV2"), fault.to_string());
            return None;
        }
        let mut cluster = None;
        if job.as_ref().is_none_or(|job| job.target.is_none()) {
            // A RayCronJob passes on the annotations of its template, and none of its own.
            let of_template = labels(&value["spec"]["jobTemplate"]["metadata"]["annotations"]);
            let inherited = if kind == Kind::CronJob { &of_template } else { &annotations };
            let read = cluster.insert(Cluster::read(value, kind.cluster_spec(value), inherited, &subject, report)?);
            let number = read.head.port(Role::Serve).or(serve.http_port()).unwrap_or(8000);
            // A port with a name such as `serve-http` is Serve's HTTP port if it has that port's number.
            let groups = std::iter::once(&mut read.head).chain(&mut read.workers);
            for port in groups.flat_map(|group| &mut group.ports) {
                if (port.role, port.number) == (Role::ServeExtra, number) {
                    port.role = Role::Serve;
                }
            }
            if kind == Kind::Service && read.head.port(Role::Serve).is_none() {
                read.head.ports.push(Port { role: Role::Serve, number, field: None });
            }
            if let Some(number) = serve.grpc_port() {
                read.serve_grpc_port = number;
                for group in std::iter::once(&mut read.head).chain(&mut read.workers) {
                    if !group.ports.iter().any(|port| (port.role, port.number) == (Role::ServeExtra, number)) {
                        group.ports.push(Port { role: Role::ServeExtra, number, field: None });
                    }
                }
            }
        }
        let namespace = namespace.map(Into::into);
        let managed_by = kind.job_spec(value).unwrap_or_else(|| Field::new("spec")).key("managedBy");
        let is_other = managed_by.of(value).as_str().is_some_and(|name| !name.is_empty() && name != KUBERAY_CONTROLLER);
        Some(Self {
            managed_by_other: is_other.then_some(managed_by),
            queue: own_labels.get("kueue.x-k8s.io/queue-name").map(Into::into),
            position: 0,
            kind,
            name,
            random_name,
            namespace,
            subject,
            annotations,
            cluster,
            job,
            serve,
            running_clusters: Vec::new(),
            running_pods: Vec::new(),
            has_answered_operator: has_dashboard_status(value),
            defined: ManifestSource::InInput,
            managed: true,
        })
    }

    /// Makes a workload for a cluster that is defined elsewhere. It has KubeRay's defaults, except the dashboard port.
    pub fn external(
        entry: &ExternalCluster,
        subject: Subject,
        namespace: Option<&str>,
        report: &mut Report,
    ) -> Option<Self> {
        let port = entry.dashboard_port.unwrap_or(8265);
        let ports = [("dashboard", port), ("gcs-server", 6379), ("client", 10001)];
        let ports = ports.map(|(name, port)| literal!({"name": name, "containerPort": port}));
        let template = literal!({"spec": {"containers": [{"ports": ports}]}});
        let head = literal!({"rayStartParams": {"dashboard-port": port}, "template": template});
        let value = literal!({"metadata": {"name": entry.name}, "spec": {"headGroupSpec": head}});
        Some(Self {
            defined: ManifestSource::Elsewhere,
            ..Self::read(Kind::Cluster, &value, subject, namespace, report)?
        })
    }

    pub fn at(&self, field: &Field) -> Place {
        self.subject.field(field)
    }

    pub fn is_external(&self) -> bool {
        self.defined == ManifestSource::Elsewhere
    }

    pub fn is_runtime(&self) -> bool {
        self.defined == ManifestSource::AtRuntime
    }

    pub fn has_kuberay(&self) -> bool {
        self.defined != ManifestSource::WithoutKubeRay
    }

    pub fn kind_name(&self) -> &str {
        if self.has_kuberay() { self.kind.name() } else { &self.subject.kind }
    }

    /// Returns `Kind/name`.
    pub fn reference(&self) -> String {
        format!("{}/{}", self.kind_name(), self.name)
    }

    /// Whether the workload's pods carry its name without raygate's help. All other clusters are named at random.
    pub fn names_its_cluster(&self) -> bool {
        self.kind == Kind::Cluster && !self.random_name
    }

    /// Returns the key of the pod label whose value is the workload's name.
    pub fn pod_label(&self) -> &'static str {
        match self.kind {
            _ if self.is_runtime() => super::RUNTIME_LABEL,
            _ if self.names_its_cluster() => "ray.io/cluster",
            kind => kind.template_label(),
        }
    }

    /// Returns the labels that select the workload's Ray pods, and no others.
    pub fn selector(&self) -> Labels {
        Labels::of([(self.pod_label(), &*self.name)])
    }

    pub fn head_selector(&self) -> Labels {
        Labels::of([(self.pod_label(), &*self.name), ("ray.io/node-type", "head")])
    }

    pub fn groups(&self) -> impl Iterator<Item = &Group> {
        self.cluster.iter().flat_map(|cluster| std::iter::once(&cluster.head).chain(&cluster.workers))
    }

    /// Returns the name of the workload's RayCluster, with `xxxxx` for a random suffix that is not known yet.
    pub fn cluster_name(&self) -> String {
        let predicted = || if self.names_its_cluster() { self.name.clone() } else { format!("{}-xxxxx", self.name) };
        self.running_clusters.first().cloned().unwrap_or_else(predicted)
    }

    /// The labels of a group's pods, as the manifest stands.
    pub fn pod_labels(&self, group: &Group) -> Labels {
        if !self.has_kuberay() {
            return group.pod.labels.clone();
        }
        let (cluster, node_type) = (self.cluster_name(), if group.is_head { "head" } else { "worker" });
        let identifier = format!("{cluster}-{node_type}");
        let serves = (self.kind == Kind::Service).then_some(("ray.io/serve", "true"));
        let defaults = [("ray.io/is-ray-node", "yes"), ("ray.io/identifier", &identifier)].into_iter().chain(serves);
        let own = group.pod.labels.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        let fixed = [("ray.io/cluster", &*cluster), ("ray.io/node-type", node_type), ("ray.io/group", &group.name)];
        // A running pod keeps its real labels. During an upgrade, they name either of a RayService's two clusters.
        let fixed =
            fixed.into_iter().filter(|(key, _)| group.pod.has_sidecar.is_none() || !group.pod.labels.contains_key(key));
        defaults.chain(APP_LABELS).chain(own).chain(fixed).collect()
    }

    /// The labels by which KubeRay's own NetworkPolicy knows the submitter of this job.
    pub fn submitter_origin(&self) -> Labels {
        Labels::of([("ray.io/originated-from-cr-name", &*self.name), ("ray.io/originated-from-crd", "RayJob")])
    }

    /// If no other pod can reach `endpoint`, returns the reason and the field that causes it.
    pub fn unreachable(&self, endpoint: Endpoint) -> Option<(&'static str, Field)> {
        const LOCAL: &str = "listens on loopback only";
        let (head, is_local) =
            (&self.cluster.as_ref()?.head, |host: &str| ["127.0.0.1", "localhost", "::1"].contains(&host));
        if endpoint == Endpoint::Serve {
            let (config, field) = (self.serve.config().ok()?, Field::new("spec.serveConfigV2"));
            if config["proxy_location"] == "Disabled" {
                return Some(("has no proxy, since `proxy_location` is Disabled", field));
            }
            return is_local(config["http_options"]["host"].as_str()?).then_some((LOCAL, field));
        }
        let off = head.setting("include-dashboard").filter(|(value, _)| truth(value) == Some(false));
        let local = head.setting("dashboard-host").filter(|(host, _)| is_local(host));
        // `ray start` binds the dashboard to loopback by default, whereas KubeRay binds it to every address.
        let by_default = (!self.has_kuberay() && !head.command_has("dashboard-host")).then(|| head.pod.main_field());
        off.map(|(_, field)| ("is switched off", field))
            .or(local.map(|(_, field)| field).or(by_default).map(|field| (LOCAL, field)))
    }

    /// The account of a group's pods, as the manifest stands.
    pub fn account(&self, group: &Group) -> String {
        let autoscales = self.cluster.as_ref().is_some_and(|cluster| cluster.spec.enable_in_tree_autoscaling);
        match group.pod.spec.service_account_name.as_str() {
            "" if group.is_head && autoscales => super::shortened(&self.cluster_name()),
            name if group.is_head && autoscales => super::shortened(name),
            _ => group.pod.account().unwrap_or("default").into(),
        }
    }
}

/// The cluster to which the Services of this running RayService lead.
pub fn active_cluster(service: Resource<'_>) -> Option<&str> {
    service.value["status"]["activeServiceStatus"]["rayClusterName"].as_str()
}

/// Whether the status of `workload` holds something that the operator can only have learned from the dashboard.
pub fn has_answered_operator(workload: Resource) -> bool {
    has_dashboard_status(workload.value)
}

fn has_dashboard_status(workload: &Json) -> bool {
    let status = &workload["status"];
    let has_applications = |key: &str| status[key]["applicationStatuses"].entries().next().is_some();
    status["jobStatus"].as_str().is_some_and(|it| !it.is_empty())
        || has_applications("activeServiceStatus")
        || has_applications("pendingServiceStatus")
}

/// KubeRay gives a pod these labels unless its template sets them.
const APP_LABELS: [(&str, &str); 2] =
    [("app.kubernetes.io/name", "kuberay"), ("app.kubernetes.io/created-by", "kuberay-operator")];

impl Cluster {
    fn read(value: &Json, field: Field, annotations: &Labels, subject: &Subject, report: &mut Report) -> Option<Self> {
        if field.of(value)["workerGroupSpecs"].as_array().is_some_and(|groups| groups.len() > MAX_GROUPS) {
            let message = format!("there are more than {MAX_GROUPS} worker groups. Split the cluster");
            report.add(Code::TooMany, &subject.field(&field.key("workerGroupSpecs")), message);
            return None;
        }
        let mut spec: ClusterSpec = spec::read(value, &subject.field(&field), report)?;
        let head_field = field.key("headGroupSpec");
        let Some(mut head_spec) = spec.head_group_spec.take() else {
            report.add(Code::InvalidWorkload, &subject.field(&head_field), "the cluster has no head. Add this field");
            return None;
        };
        let head = Group::new(&mut head_spec, head_field, true, annotations, subject, report);
        let workers: Vec<_> = (std::mem::take(&mut spec.worker_group_specs).iter_mut().enumerate())
            .map(|(i, group)| {
                Group::new(group, field.key("workerGroupSpecs").index(i), false, annotations, subject, report)
            })
            .collect();
        let (head, mut workers) = (head?, workers.into_iter().collect::<Option<Vec<_>>>()?);
        workers.shrink_to_fit();
        let serve_grpc_port = head.pod.named_port("serve-grpc").unwrap_or(spec::SERVE_GRPC_PORT);
        Some(Self { manifest: field.of(value).clone(), field, head, workers, head_spec, spec, serve_grpc_port })
    }

    /// The port on which the head serves `endpoint`.
    pub fn port(&self, endpoint: Endpoint) -> u16 {
        if endpoint == Endpoint::ServeGrpc {
            return self.serve_grpc_port;
        }
        // Only Serve can be missing: a cluster need not declare it.
        self.head.port(Role::from(endpoint)).unwrap_or(8000)
    }
}

impl From<Endpoint> for Role {
    fn from(endpoint: Endpoint) -> Self {
        match endpoint {
            Endpoint::Dashboard => Self::Dashboard,
            Endpoint::Serve => Self::Serve,
            Endpoint::ServeGrpc => Self::ServeExtra,
            Endpoint::Client => Self::Client,
        }
    }
}

impl Job {
    pub(super) fn read(value: &Json, field: Field, subject: &Subject, report: &mut Report) -> Option<Self> {
        let spec: JobSpec = spec::read(value, &subject.field(&field), report)?;
        let target = spec.cluster_selector.get("ray.io/cluster").map(String::from);
        if target.is_none() && !spec.cluster_selector.is_empty() {
            let message = "KubeRay finds the cluster by the key `ray.io/cluster` alone. Add that key";
            report.add(Code::InvalidWorkload, &subject.field(&field.key("clusterSelector")), message);
            return None;
        }
        let has_submitter = ["", "K8sJobMode"].contains(&spec.submission_mode.as_str());
        let submitter = match spec.submitter_pod_template {
            Some(template) if has_submitter => {
                Some(Pod::new(template, field.key("submitterPodTemplate"), subject, report)?)
            }
            _ => None,
        };
        let submits_from_head = spec.submission_mode == "SidecarMode";
        Some(Self {
            field,
            has_submitter,
            submits_from_head,
            submitter,
            target,
            shuts_down: spec.shutdown_after_job_finishes,
        })
    }
}
