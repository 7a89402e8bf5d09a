//! What KubeRay or Serve would make fail in a RayService, whatever raygate adds.

use crate::ray::{Kind, Role, Workload};
use crate::report::{Code, Report};

pub fn report(workload: &Workload, report: &mut Report) {
    let Some(cluster) = workload.cluster.as_ref().filter(|_| workload.kind == Kind::Service) else { return };
    if cluster.head_service_name().is_some() {
        let field = cluster.head.field.join("headService.metadata.name");
        let message = "KubeRay rejects a RayService that names its head Service, since two clusters run during an \
                       upgrade. Remove this, and use <name>-head-svc";
        report.add(Code::InvalidWorkload, &workload.subject.field(&field), message);
    }
    let Some(listening) = workload.serve.http_port() else { return };
    if listening != 8000 && cluster.head.pod.named_port("serve").is_none() {
        let message = format!(
            "Serve listens on {listening}, but KubeRay's Services and probes use 8000 unless a container port says \
             otherwise. Declare {{name: serve, containerPort: {listening}}} in each group, and on the head also \
             gcs-server, dashboard and client"
        );
        report.add(Code::ServePortMoved, &workload.subject.field(&cluster.head.pod.main_field().key("ports")), message);
    }
    let declared = workload.groups().flat_map(|group| &group.ports).filter(|port| port.role == Role::Serve);
    for (number, field) in declared.filter_map(|port| Some((port.number, port.field.as_ref()?))) {
        if number != listening {
            let message = format!(
                "Services, routes and probes lead to this port, {number}, but Serve listens on {listening}. Make it \
                 equal to http_options.port of serveConfigV2"
            );
            report.add(Code::ServePortMoved, &workload.subject.field(field), message);
        }
    }
}
