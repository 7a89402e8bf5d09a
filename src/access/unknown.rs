//! Objects that may lead to Ray from outside the cluster, and that raygate cannot read as an Entrance.

use std::collections::{HashMap, HashSet};

use itertools::chain;

use crate::cluster::{Cause, Effect, Inventory, Service, Unknown, pod_settings};
use crate::gateways::{Entrances, is_harmless_annotation, is_route};
use crate::json::Text;
use crate::k8s::core::ConfigMap;
use crate::k8s::istio::ServiceEntry;
use crate::k8s::{self, Object, in_cluster, may_share};
use crate::krm::{Field, Labels};
use crate::ray::Workload;

/// An annotation with one of these words may make another controller publish its Service.
const PUBLISHING_WORDS: [&str; 8] = ["expose", "export", "proxy", "ingress", "funnel", "tunnel", "global", "/config"];

/// The unreadable objects that name a Service, keyed by the Service's name. Each entry also holds its namespace.
pub(super) struct UnknownsByService(HashMap<Text, Vec<(Option<Text>, Unknown)>>);

impl UnknownsByService {
    pub fn read(inventory: &Inventory, entrances: &Entrances) -> Self {
        let (objects, mut found) = (&inventory.objects, HashMap::<_, Vec<_>>::new());
        let names: HashSet<_> = inventory.services().all.iter().map(|it| it.name.as_str()).collect();
        // Each word may be a name, a host name or a URL. A `ray://` URL is a client's setting, and publishes nothing.
        let mut add = |text: &str, here: Option<&str>, unknown: &dyn Fn(Effect) -> Unknown| {
            let words = text
                .split(|c: char| c.is_whitespace() || "\"',;=(){}[]".contains(c))
                .filter(|word| !word.starts_with("ray://"));
            for word in words {
                let host = word.rsplit("://").next().and_then(|rest| rest.rsplit('@').next()?.split([':', '/']).next());
                let Some((there, name)) = host.and_then(in_cluster).filter(|(_, name)| !name.is_empty()) else {
                    continue;
                };
                let (there, name) = objects.behind_aliases(there.or(here), name);
                if names.contains(name) {
                    found
                        .entry(name.into())
                        .or_default()
                        .push((there.map(Into::into), unknown(Effect::Route(word.into()))));
                }
            }
        };
        let mut scan = |object: &Object, field: &Field, cause| {
            // A file in a ConfigMap may configure a proxy or a tunnel. A single line is only a client's address.
            let is_map = object.is_a::<ConfigMap>();
            object.texts(field, |at, text| {
                if !is_map || text.trim().contains('\n') {
                    add(text, object.namespace(), &|effect| Unknown::new(object, at, cause, effect));
                }
            });
            // A ServiceExport names its Service only through its own name.
            if cause == Cause::Kind && object.kind().ends_with("Export") {
                add(object.name(), object.namespace(), &|effect| {
                    Unknown::new(object, &Field::new("metadata.name"), cause, effect)
                });
            }
        };
        let runs_ray: HashSet<_> =
            inventory.workloads.iter().filter(|it| !it.has_kuberay()).map(|it| &it.subject).collect();
        for object in objects.iter() {
            if object.is_a::<ConfigMap>() {
                scan(object, &Field::new("data"), Cause::Kind);
            } else if object.is_a::<ServiceEntry>() {
                scan(object, &Field::new("spec.endpoints"), Cause::Field);
            } else if object.is_foreign() && !runs_ray.contains(&object.subject()) {
                scan(object, &Field::default(), Cause::Kind);
            }
        }
        inventory
            .local
            .iter()
            .filter(|it| is_route(it) || it.is_foreign() && it.kind().ends_with("Policy"))
            .for_each(|it| scan(it, &Field::new("spec"), Cause::Local));
        entrances.left_over.iter().for_each(|(object, field)| scan(object, field, Cause::Field));

        // A route to a program that calls Ray may lead on to Ray.
        for object in objects.iter().filter(|it| it.group() == "apps" && !runs_ray.contains(&it.subject())) {
            let here = object.namespace().or(inventory.namespace);
            for pod in object.templates().filter(|pod| is_published(inventory, entrances, here, &pod.metadata.labels)) {
                let (commands, values) = pod_settings(inventory, object, &pod);
                let mounted =
                    pod.spec.volumes.iter().filter_map(|it| objects.get::<ConfigMap>(here, &it.config_map.name));
                // A file of several lines was scanned with its ConfigMap.
                let lines = mounted.flat_map(|it| it.spec().data.values()).filter(|it| !it.trim().contains('\n'));
                for text in chain!(&commands, &values, lines) {
                    add(text, here, &|effect| {
                        Unknown::new(object, &Field::new("spec.template"), Cause::Program, effect)
                    });
                }
            }
        }
        Self(found)
    }

    /// Returns the unread objects and annotations that may lead to `service`, which selects the pods of `workload`.
    pub fn of(&self, workload: &Workload, service: &Service) -> Vec<Unknown> {
        let named = self.0.get(service.name.as_str()).into_iter().flatten();
        let named = named
            .filter(|(there, _)| may_share(there.as_deref(), workload.namespace.as_deref()))
            .map(|(_, it)| it.clone());
        let annotations = service.annotations();
        let publishing = annotations.iter().filter(|(key, value)| {
            !is_harmless_annotation(key)
                && !key.contains("ingress.kubernetes.io/")
                && *value != "false"
                // This annotation of Istio only says which sidecars see the Service.
                && *key != "networking.istio.io/exportTo"
                && PUBLISHING_WORDS.iter().any(|word| key.contains(word))
        });
        let annotated = publishing.map(|(key, value)| Unknown {
            place: service
                .object
                .as_ref()
                .map_or_else(|| workload.subject.at(""), |it| it.place("metadata.annotations").key(key)),
            cause: Cause::Annotation,
            effect: Effect::Route(service.name.as_str().into()),
            content: k8s::Opaque::from(serde_json::json!([key, value])),
        });
        named.chain(annotated).collect()
    }
}

/// Whether an Entrance without a proven login leads to pods with these labels.
fn is_published(inventory: &Inventory, entrances: &Entrances, namespace: Option<&str>, pods: &Labels) -> bool {
    let here = namespace.unwrap_or(crate::cluster::FALLBACK_NAMESPACE);
    let services = inventory.services().selecting(&[Some(here), None], pods).into_iter();
    services.flat_map(|it| entrances.to_service(here, &it.name)).any(|it| it.login() <= crate::model::Login::Unverified)
}
