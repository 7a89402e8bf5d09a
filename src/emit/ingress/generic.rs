//! Any other controller: the portable fields of an Ingress, and the user's annotations.

use super::IngressWriter;
use crate::cluster::Inventory;
use crate::config::Config;
use crate::plan::{Abilities, Controller, Route};
use crate::report::{Code, Report};

pub struct Generic;

impl Controller for Generic {
    fn abilities(&self) -> Abilities {
        Abilities {
            strips_prefix: Err(
                "Give it a host of its own, or use pathType: ImplementationSpecific with your controller's rewrite \
                 annotation",
            ),
            forwards_auth: Err("Give your controller's own annotations and say mode `annotations`"),
            carries_grpc: Err(
                "Set ingress.controller to nginx, traefik, alb or istio, or submit jobs through the dashboard",
            ),
            removes_authorization: false,
        }
    }

    fn check(&self, routes: &[&Route], config: &Config, _: &Inventory, report: &mut Report) {
        if config.class.is_none() && !routes.is_empty() {
            let message = "with no class the cluster's default controller takes the Ingress, and on GKE that makes a \
                           public balancer. Name the class";
            report.add(Code::RouteAtRisk, &config.at("ingress.className"), message);
        }
    }
}

impl IngressWriter for Generic {}
