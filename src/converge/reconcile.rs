//! The core: a configuration and an inventory in, objects and edits out. No YAML text comes in or goes out.

use super::generated;
use crate::cluster::{Installation, Inventory, Parent, Proxy};
use crate::config::Config;
use crate::emit::Object;
use crate::plan::{Edit, Input, Via};
use crate::report::Report;
use crate::{emit, plan};

pub struct Outcome {
    /// In the order in which they are best applied.
    pub objects: Vec<Object>,
    /// For each workload of the inventory.
    pub edits: Vec<Vec<Edit>>,
    pub report: Report,
}

pub fn reconcile(config: &Config, inventory: &Inventory) -> Outcome {
    let mut report = Report::default();
    let input = Input::new(config, inventory, emit::controller);
    let plan = plan::plan(&input, &mut report);
    let mut objects = emit::objects(&input, &plan, &mut report);
    let note = inventory.installation.note();
    for object in &mut objects {
        generated::mark(config, note.as_deref(), object, &inventory.workloads);
    }
    Outcome { objects, edits: plan.edits, report }
}

/// The installation that a RayAccess describes.
pub fn installation(config: &Config) -> Installation {
    let mut installation = Installation::new(config.spec.platform);
    (installation.operator, installation.kuberay) = (config.operator.clone(), config.kuberay);
    if let Some(kubeflow) = installation.kubeflow.as_mut().filter(|_| config.is_ambient()) {
        kubeflow.waypoint.clone_from(&config.spec.mesh.waypoint);
    }
    for controller in Via::ALL.map(|via| emit::controller(config, via)) {
        let behind_login = installation.kubeflow.is_some() && controller.is_kubeflows_gateway(config);
        for parent in controller.parents(config, None) {
            match parent {
                Parent::IngressClass(Some(class)) => {
                    let proxy = if behind_login { Proxy::Kubeflow } else { Proxy::Controller(config.controller) };
                    installation.add_ingress_class(class, proxy);
                }
                Parent::IstioGateway(namespace, name) | Parent::Gateway(namespace, name) if behind_login => {
                    installation
                        .add_kubeflow_gateway(&namespace.map_or(name.into(), |there| format!("{there}/{name}")));
                }
                _ => {}
            }
        }
    }
    installation
}
