//! Finds the proxy that serves an Entrance, and the login that Kubeflow's gateway or another Istio gateway puts in
//! front of all its routes.

use std::rc::Rc;

use super::gateway_api::ParentGateway;
use super::istio::Proxies;
use super::{Entrance, EntranceBackend, EntranceReader, Parent, Path, PathKind, Proxy};
use crate::cluster::{AUTHORIZATION, AssumptionKey, FALLBACK_NAMESPACE, Installation};
use crate::config::{ControllerName, Implementation, literal_part};
use crate::k8s::Reference;
use crate::model::{Caller, Demand, Guard, Login};

impl EntranceReader<'_> {
    /// Sets the Entrance's proxy and caller and, on Kubeflow's or another Istio gateway, replaces its guard.
    pub(super) fn find_proxy(&self, entrance: &mut Entrance) {
        let here = entrance.place.subject.namespace.as_deref().or(self.inventory.namespace);
        let installation = self.inventory.installation.of(Some(here.unwrap_or(FALLBACK_NAMESPACE)));
        entrance.proxy = entrance.parent.proxy(installation);
        if let (Proxy::Kubeflow, Parent::Gateway(namespace, name)) = (entrance.proxy, &entrance.parent) {
            // Kubeflow's login consists of Istio policies, so a Gateway of the same name under another implementation
            // has no login.
            let reference = Reference { namespace: namespace.clone(), name: name.clone(), ..Reference::default() };
            let gateway = ParentGateway::of(self.inventory, here, &reference, None);
            if gateway.object.is_some() && gateway.implementation != Some(Implementation::Istio) {
                entrance.proxy = Proxy::Gateway;
            }
        }
        if matches!(entrance.backend, EntranceBackend::None) {
            return;
        }
        let is_istios = entrance.proxy == Proxy::Controller(ControllerName::Istio)
            || matches!((&entrance.parent, entrance.proxy), (Parent::IstioGateway(..), Proxy::Gateway));
        if entrance.proxy == Proxy::Kubeflow {
            (entrance.guard, entrance.caller) =
                (self.istio.shared_guard(self.kubeflow_login(entrance, installation)), None);
        } else if is_istios {
            let proxies = self.proxies(&entrance.parent, here);
            entrance.guard = self.istio.shared_guard(proxies.login(entrance, installation));
            entrance.caller = proxies.account.clone().map(|it| Rc::new(it.into()));
        }
        if entrance.caller.is_none() {
            entrance.caller = self.istio.usual_caller(entrance.proxy.account(installation).map(Caller::from));
        }
    }

    fn kubeflow_login(&self, entrance: &Entrance, installation: &Installation) -> Guard {
        let unknown = |reason: &str| Demand::Unread(reason.into(), String::new()).into();
        if entrance.paths.iter().any(|path| installation.skips_login(&path.text)) {
            return Guard::open();
        }
        let covers_open_path = |path: &Path| {
            let mut open = installation.all(AssumptionKey::LoginOpenPaths).flat_map(str::split_whitespace);
            path.kind != PathKind::Exact
                && open.any(|it| {
                    it.starts_with('*') || literal_part(it).to_lowercase().starts_with(&path.start().to_lowercase())
                })
        };
        if entrance.rewrite != super::Rewrite::None && entrance.paths.iter().any(covers_open_path) {
            return unknown("what the route's rewrite makes of the paths on which Kubeflow asks for no login");
        }
        let proxies =
            self.proxies(&entrance.parent, entrance.place.subject.namespace.as_deref().or(self.inventory.namespace));
        if let Some(unknown) = &proxies.policies.unknown {
            return unknown.clone();
        }
        // Manifests seldom hold Kubeflow's login, but a running cluster does.
        let is_shown =
            proxies.policies.has_login() || !self.inventory.may_lack(AUTHORIZATION, &installation.gateway.namespace);
        if is_shown && !proxies.requires_login(entrance) {
            return unknown("a login at Kubeflow's gateway, whose policies ask for none here");
        }
        Guard::of_kind(Login::Kubeflow)
    }
}

impl Proxies<'_> {
    /// Whether the gateway's policies keep a caller with no login from the route's backend.
    fn requires_login(&self, entrance: &Entrance) -> bool {
        // A route for `/` is judged at `/api`. It also takes Kubeflow's open paths, but Ray serves none of those.
        let telling = |path: &Path| if path.start().len() > 1 { Path::from(path.start()) } else { "/api".into() };
        let paths: Vec<_> = entrance.paths.iter().map(telling).collect();
        self.policies.guard(&entrance.hosts, &paths, &[]).login() > Login::Unverified
    }
}
