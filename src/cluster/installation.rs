//! The platform that is in the cluster before any manifest is applied. It is resolved once from the assumptions.

use std::collections::HashMap;
use std::rc::Rc;
use std::str::FromStr;

use itertools::{Itertools, chain};

use super::{Assumption, AssumptionKey, AssumptionSource, Conflict, Notes, Tenants};
use crate::config::{Account, EDITOR, Platform, Version, text_matches};
use crate::istio::TrustDomains;
use crate::ray::{KUBEFLOW_KUBERAY, LATEST_KUBERAY};

pub struct Installation {
    /// The assumptions in force, one for each subject.
    pub assumptions: Vec<Assumption>,
    pub platform: Platform,
    /// The namespace whose policies hold for the whole mesh.
    pub root_namespace: String,
    pub trust: TrustDomains,
    /// The oldest version of Istio that will run the output.
    pub istio: Version,
    /// The KubeRay operator's account.
    pub operator: Option<Account>,
    /// KubeRay's version, if it is known.
    pub kuberay: Option<Version>,
    /// The account of Istio's default gateway. On Kubeflow every logged-in user arrives as this account, so a grant to
    /// it admits them all.
    pub gateway: Account,
    /// The tenants' namespaces, whose objects are not trusted to describe the installation.
    pub tenants: Tenants,
    /// The settings on which objects of the input disagree, and which no flag or RayAccess decides.
    pub conflicts: Vec<Conflict>,
    /// The installation for each namespace in which raygate's own notes add assumptions.
    scoped: HashMap<String, Rc<Self>>,
}

impl Installation {
    /// Resolves `assumptions` and `notes`. Each note holds for its own namespace alone.
    pub fn new(assumptions: &[Assumption], notes: &Notes) -> Self {
        let assumptions = [assumptions, &notes.of_mesh()].concat();
        let mut alike = HashMap::new();
        let scoped =
            notes.0.iter().filter(|(_, notes)| notes.iter().any(|note| !note.is_empty())).map(|(&namespace, notes)| {
                let said =
                    notes.iter().flat_map(|note| Notes::parse(note)).filter(|it| !Notes::OF_MESH.contains(&it.key));
                let resolve = || Rc::new(Self::resolve(said.chain(assumptions.clone()).collect()));
                (namespace.into(), Rc::clone(alike.entry(notes).or_insert_with(resolve)))
            });
        Self { scoped: scoped.collect(), ..Self::resolve(assumptions) }
    }

    fn resolve(mut assumptions: Vec<Assumption>) -> Self {
        fn first<T: FromStr>(assumptions: &[Assumption], key: AssumptionKey) -> Option<T> {
            assumptions.iter().filter(|it| it.key == key).min()?.value.parse().ok()
        }
        let platform = first(&assumptions, AssumptionKey::Platform).unwrap_or_default();
        assumptions.extend(chain(
            [AssumptionSource::Stock.says(AssumptionKey::Platform, platform)],
            Assumption::stock(platform),
        ));
        let of_kubeflow = [
            AssumptionKey::Waypoint,
            AssumptionKey::KubeflowGateway,
            AssumptionKey::UserHeader,
            AssumptionKey::UserPrefix,
            AssumptionKey::LoginOpenPaths,
            AssumptionKey::SessionCookie,
            AssumptionKey::Issuer,
            AssumptionKey::JwksUri,
            AssumptionKey::GroupsClaim,
            AssumptionKey::Owner,
        ];
        assumptions.retain(|it| platform == Platform::Kubeflow || !of_kubeflow.contains(&it.key));
        let assumptions = assumptions.into_iter().sorted().unique_by(Assumption::subject).collect_vec();
        let text = |key| first(&assumptions, key).unwrap_or_else(|| Assumption::fallback(key).to_owned());
        let gateway = text(AssumptionKey::GatewayAccount);
        let (namespace, name) = gateway.split_once('/').unwrap_or_default();
        Self {
            platform,
            root_namespace: text(AssumptionKey::RootNamespace),
            trust: TrustDomains::new(
                &text(AssumptionKey::TrustDomain).split_whitespace().map(Into::into).collect_vec(),
            ),
            istio: text(AssumptionKey::Istio).parse().unwrap_or(Version(1, 25, 0)),
            operator: first(&assumptions, AssumptionKey::Operator),
            kuberay: first(&assumptions, AssumptionKey::Kuberay),
            gateway: Account::new(namespace, name),
            tenants: Tenants::default(),
            conflicts: Vec::new(),
            scoped: HashMap::new(),
            assumptions,
        }
    }

    /// Returns the installation with the notes of `namespace` applied.
    pub fn of(&self, namespace: Option<&str>) -> &Self {
        namespace.and_then(|name| self.scoped.get(name)).map_or(self, Rc::as_ref)
    }

    pub fn all(&self, key: AssumptionKey) -> impl Iterator<Item = &str> {
        self.assumptions.iter().filter(move |it| it.key == key).map(|it| it.value.as_str())
    }

    pub fn get(&self, key: AssumptionKey) -> Option<&str> {
        self.all(key).next()
    }

    pub fn source(&self, key: AssumptionKey) -> Option<&AssumptionSource> {
        self.assumptions.iter().find(|it| it.key == key).map(|it| &it.source)
    }

    /// Returns how the installation differs from stock Kubeflow, as the annotation value that [`Notes`] reads.
    pub fn note(&self) -> Option<String> {
        let stock = chain(
            [AssumptionSource::Stock.says(AssumptionKey::Platform, Platform::default())],
            Assumption::stock(self.platform),
        );
        let stock = stock.map(|it| (it.key, it.value)).collect_vec();
        let noted = self.assumptions.iter().filter(|it| it.is_noted() && !stock.contains(&(it.key, it.value.clone())));
        Some(noted.map(|it| format!("{}={}", it.key, it.value)).join(",")).filter(|note| !note.is_empty())
    }

    pub fn has_mesh(&self) -> bool {
        self.platform != Platform::None
    }

    pub fn is_kubeflow(&self) -> bool {
        self.platform == Platform::Kubeflow
    }

    /// Returns the account of Kubeflow's gateway, or `None` on any other platform.
    pub fn login_gateway(&self) -> Option<&Account> {
        self.is_kubeflow().then_some(&self.gateway)
    }

    /// Returns the lower-case name of the header in which the gateway names the logged-in user.
    pub fn user_header(&self) -> &str {
        self.get(AssumptionKey::UserHeader).unwrap_or(Assumption::fallback(AssumptionKey::UserHeader))
    }

    /// Returns the value that the user header has for `login`.
    pub fn user(&self, login: &str) -> String {
        let prefix = self.get(AssumptionKey::UserPrefix).unwrap_or_default();
        [prefix, login.strip_prefix(prefix).unwrap_or(login)].concat()
    }

    /// The claim that lists a user's groups.
    pub fn groups_claim(&self) -> &str {
        self.get(AssumptionKey::GroupsClaim).unwrap_or("groups")
    }

    /// Whether the gateway asks for no login on this path of a route, and so passes on whichever user the caller names.
    pub fn skips_login(&self, path: &str) -> bool {
        let mut open = self.all(AssumptionKey::LoginOpenPaths).flat_map(str::split_whitespace);
        open.any(|open| text_matches(open, path.trim_start_matches('^')))
    }

    /// Returns the waypoint that Kubeflow makes for a profile in the ambient mesh. The profile's policy is attached to
    /// it.
    pub fn kubeflow_waypoint(&self, profile: Option<&str>) -> Option<&str> {
        self.of(profile).get(AssumptionKey::Waypoint)
    }

    /// Returns the ServiceAccount that a profile's notebooks run as, or `None` on any platform but Kubeflow.
    pub fn profile_account(&self) -> Option<&'static str> {
        self.is_kubeflow().then_some(EDITOR)
    }

    /// KubeRay's version or, where that is not known, the one that the platform ships.
    pub fn assumed_kuberay(&self) -> Version {
        self.kuberay.unwrap_or(if self.is_kubeflow() { KUBEFLOW_KUBERAY } else { LATEST_KUBERAY })
    }

    /// Whether KubeRay may be `version` or later.
    pub fn may_have_kuberay(&self, version: Version) -> bool {
        self.kuberay.is_none_or(|own| own >= version)
    }
}
