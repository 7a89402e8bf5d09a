//! Writes Ingresses for any other controller, with only the portable fields and the user's annotations.

use super::Gateway;
use crate::model::{Input, Risk, Route};

pub const GENERIC: Gateway = Gateway {
    strips_prefix: Err(
        "Give it a host of its own, or use pathType: ImplementationSpecific with your controller's rewrite \
                 annotation",
    ),
    other_logins: "Give your controller's own annotations and say mode `annotations`",
    carries_grpc: Err("Set ingress.controller to nginx, traefik, alb or istio, or submit jobs through the dashboard"),
    risks,
    ..Gateway::PLAIN
};

fn risks(_: &[&Route], input: &Input) -> Vec<Risk> {
    let message = "with no class the cluster's default controller takes the Ingress, and on GKE that makes a public \
                   balancer. Name the class";
    Vec::from_iter(input.config.class.is_none().then(|| Risk::new(input.config.at("ingress.className"), message)))
}
