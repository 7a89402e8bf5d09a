//! Writes Ingresses for Istio, which reads no annotation but the class.

use super::Gateway;
use super::ingress::{Balancer, Writer, check_wildcard_path};
use crate::model::{Input, Owner, Route, Via};
use crate::report::{Code, Report};

pub const ISTIO: Gateway = Gateway {
    strips_prefix: Err("Give it a host of its own, or use `kubeflowGateway` or `httpRoute` for a path"),
    other_logins: "Use `rayToken`, or put a CUSTOM AuthorizationPolicy on the gateway and say mode `none`",
    check,
    secrets_in: |_, input| {
        Ok(Some(
            Via::Ingress
                .source(input.config)
                .0
                .account()
                .unwrap_or_else(|| input.installation.gateway.clone())
                .namespace,
        ))
    },
    // The class goes into the annotation, since Kubeflow ships no IngressClass.
    objects: |routes, input| {
        Writer { class_is_annotation: true, balancer: Balancer::Shared, ..Writer::PLAIN }.objects(routes, input)
    },
    ..Gateway::PLAIN
};

fn check(routes: &[&Route], _: &Input, report: &mut Report) {
    for route in routes {
        check_wildcard_path(route, &["/*", ".*"], report);
        if route.is_grpc() && route.backend.owner != Owner::Raygate {
            let message = "KubeRay's Service marks Ray Client's port as TCP, so Istio would not speak gRPC to it. Use \
                           ingress.backend: dedicated on a RayCluster or RayJob";
            report.add(Code::Unsupported, &route.place, message);
        }
    }
}
