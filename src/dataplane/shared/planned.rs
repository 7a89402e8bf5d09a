//! A cluster that is being planned, with all that does not depend on the mesh mode.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::cluster::NamespaceMode;
use crate::config::{Endpoint, ServicePort};
use crate::emit::OpenPaths;
use crate::krm::{Labels, Place};
use crate::model::{AppProtocol, Export, ExposedPort, Input, Owner, ProtectedPods, Route, Service, Via, naming};
use crate::ray::{Cluster, Kind, Role, Workload};
use crate::report::{Code, Report};

pub struct PlannedCluster<'a> {
    pub input: &'a Input<'a>,
    pub workload: &'a Workload,
    pub cluster: &'a Cluster,
    /// The routes that lead to the cluster.
    pub routes: &'a [&'a Route],
    /// The endpoints that accounts and pods call with no route, and whose ports the mesh must still know as HTTP.
    pub called: Vec<Endpoint>,
    /// The ports whose numbers are known.
    pub ports: BTreeMap<u16, Role>,
    pub protected: ProtectedPods,
}

impl PlannedCluster<'_> {
    pub fn ports_of(&self, wanted: impl Fn(Role) -> bool) -> impl Iterator<Item = u16> {
        self.ports.iter().filter(move |(_, role)| wanted(**role)).map(|(&port, _)| port)
    }

    /// Returns each endpoint to which a route or a grant leads, with the pods' port.
    pub fn targets(&self) -> impl Iterator<Item = (Endpoint, u16)> {
        let routed = self.routes.iter().filter_map(|route| Some((route.ray?.endpoint, route.ray?.port?)));
        routed.chain(self.called.iter().map(|&endpoint| (endpoint, self.cluster.port(endpoint))))
    }

    /// Returns a Service for each endpoint that a route or a grant needs one for, and for each of `further`. Its name
    /// sorts before the Services that list the port as TCP, on which no rule could read a path or the user header.
    pub fn endpoint_services(&self, further: &[Endpoint]) -> Vec<Service> {
        let ours = self.routes.iter().filter(|route| route.backend.owner == Owner::Raygate);
        // A RayService's callers use the operator's Serve Service, which follows an upgrade.
        let called = self
            .called
            .iter()
            .filter(|it| self.input.config.in_mesh() && (self.workload.kind != Kind::Service || !it.is_serve()));
        let endpoints = ours.clone().filter_map(|route| route.endpoint()).chain(called.chain(further).copied());
        let service = |endpoint: Endpoint| {
            // The head is the one node sure to run a Serve proxy.
            let mut selector = self.workload.head_selector();
            if self.workload.kind == Kind::Service && endpoint == Endpoint::ServeGrpc {
                // The operator gives this label to the pods whose proxy is up, on any node.
                selector = self.workload.selector();
                selector.set("ray.io/serve", "true");
            }
            let routes = ours.clone().filter(|route| route.endpoint() == Some(endpoint));
            let protocol = match routes.clone().any(|route| route.via == Via::HttpRoute) {
                _ if !endpoint.is_grpc() => AppProtocol::Http,
                true => AppProtocol::H2c,
                false => AppProtocol::Grpc,
            };
            let named = routes
                .clone()
                .find_map(|it| if let ServicePort::Name(name) = &it.backend.port { Some(&**name) } else { None });
            let name = named.unwrap_or(Role::from(endpoint).name()).into();
            Service {
                meta: self.protected.meta.named(naming::endpoint_service(self.workload, endpoint)),
                selector,
                headless: None,
                labels: Labels::new(),
                annotations: routes.flat_map(|route| route.service_annotations.clone()).collect(),
                ports: vec![ExposedPort { name, number: self.cluster.port(endpoint), protocol }],
            }
        };
        endpoints.unique().map(service).collect()
    }

    /// Returns a headless Service for all the pods, whose name ends in `role`. Each of `ports` is a number, with the
    /// start of the port's name and its protocol.
    pub fn headless(
        &self,
        role: &str,
        export: Export,
        ports: impl Iterator<Item = (u16, (&'static str, AppProtocol))>,
    ) -> Service {
        let listener =
            |(number, (name, protocol))| ExposedPort { name: format!("{name}-{number}").into(), number, protocol };
        let (meta, selector) = (naming::service_meta(self.workload, role), self.workload.selector());
        Service {
            meta,
            selector,
            headless: Some(export),
            labels: Labels::new(),
            annotations: Labels::new(),
            ports: ports.map(listener).collect(),
        }
    }

    /// Returns the ports that need special care in the DENY for Kubeflow's open paths, or `None` on another platform.
    /// `tcp` has the ports that a proxy does not read as HTTP.
    pub fn open_paths(&self, tcp: BTreeSet<u16>) -> Option<OpenPaths> {
        let others = self.workload.groups().flat_map(|group| &group.pod.spec.containers).flat_map(|it| &it.ports);
        let foreign: BTreeSet<_> = others.map(|port| port.container_port).collect();
        self.input
            .on_kubeflow()
            .then(|| OpenPaths { metrics: &self.ports_of(Role::is_metrics).collect() - &foreign, tcp })
    }

    /// Reports the label by which the workload's Namespace asks for another data plane.
    pub fn report_conflict(&self, label: impl Fn(&NamespaceMode) -> Option<&Place>, fix: &str, report: &mut Report) {
        if let Some(place) =
            label(&NamespaceMode::of(&self.input.inventory.objects, self.workload.namespace.as_deref()))
        {
            let mode = self.input.config.spec.mesh.mode.unwrap_or_default();
            let message = format!("this contradicts `mesh.mode: {mode}`. {fix}");
            report.add(Code::ModeConflict, place, message);
        }
    }
}
