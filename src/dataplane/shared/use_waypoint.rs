//! Sets the label that sends the callers of a Service through a waypoint, or through none.

use std::collections::BTreeSet;

use itertools::{Itertools, chain};

use super::PlannedCluster;
use crate::cluster::waypoints::{INGRESS_USES_WAYPOINT, NO_WAYPOINT, USE_WAYPOINT};
use crate::krm::Labels;
use crate::model::{Edit, Service};
use crate::ray::Kind;
use crate::report::{Code, Report};

/// A Service's name, and the pods' port behind each of the Service's ports.
pub type ServicePorts = (String, Vec<(u16, u16)>);

/// Sends the Services for the pods' `ports` through the waypoint `name`, and all others through none.
pub struct UseWaypoint<'n> {
    pub name: &'n str,
    pub ports: BTreeSet<u16>,
}

impl UseWaypoint<'_> {
    fn labels(&self, is_carried: bool) -> Labels {
        let name = (USE_WAYPOINT, if is_carried { self.name } else { NO_WAYPOINT });
        Labels::of(chain([name], is_carried.then_some((INGRESS_USES_WAYPOINT, "true"))))
    }

    /// Replaces the labels of raygate's `service`, and returns its name and ports if it goes through the waypoint.
    pub fn label_own(&self, service: &mut Service) -> Option<ServicePorts> {
        let ports: Vec<_> = service.ports.iter().map(|port| (port.number, port.number)).collect();
        let is_carried = ports.iter().any(|(_, target)| self.ports.contains(target));
        service.labels = self.labels(is_carried);
        is_carried.then(|| (service.meta.name.clone(), ports))
    }

    /// Returns the edits that label KubeRay's Services which have a ClusterIP and accept labels. Also returns each such
    /// Service, with whether it goes through the waypoint.
    pub fn label_kuberay_services(
        &self,
        planned: &PlannedCluster,
        report: &mut Report,
    ) -> (Vec<Edit>, Vec<(ServicePorts, bool)>) {
        let (workload, version) = (planned.workload, planned.input.installation.assumed_kuberay());
        let serve = if workload.kind == Kind::Service { workload.serve_service(version) } else { None };
        // The head Service never uses the waypoint, since workers find GCS through it.
        let head = workload.random_head_service().or_else(|| workload.head_service(version));
        let (mut edits, mut labelled) = (Vec::new(), Vec::new());
        for (service, may_carry) in chain(serve.zip(Some(true)), head.zip(Some(false))).filter(|(it, _)| !it.headless) {
            let ports = service.ports.iter().map(|&(_, number, target)| (number, target)).collect_vec();
            let is_carried = may_carry && ports.iter().any(|(_, target)| self.ports.contains(target));
            for (key, value) in self.labels(is_carried) {
                let field = service.field.join("metadata.labels").key(&key);
                match service.labels.get(&key) {
                    None => edits.push(Edit::Set(field, value.as_str().into())),
                    Some(own) if value == own => {}
                    Some(_) => {
                        let message =
                            format!("the policies hold only if this is \"{value}\". Remove it, and raygate sets it");
                        report.add(Code::ModeConflict, &workload.at(&field), message);
                    }
                }
            }
            labelled.push(((service.name, ports), is_carried));
        }
        (edits, labelled)
    }
}
