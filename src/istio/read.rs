//! Reads an AuthorizationPolicy as istiod compiles it, and notes what its webhook or the API server would refuse.

use super::{Action, Attribute, Author, Clause, Policy, Rule, TargetRef};
use crate::config::address_block;
use crate::json::Text;
use crate::k8s::security::{self, AuthorizationPolicy, Condition, Operation, Source};
use crate::k8s::{LeftOver, Object, Read, Reference, gateway_api};
use crate::krm::Field;

/// A field and its negation, such as `ports` and `notPorts`, each with its values, and the attribute that both test.
type Pair<'p> = ([(&'static str, &'p [Text]); 2], Attribute);

fn source_fields(it: &Source) -> [Pair<'_>; 7] {
    [
        ([("principals", &it.principals), ("notPrincipals", &it.not_principals)], Attribute::Principal),
        ([("namespaces", &it.namespaces), ("notNamespaces", &it.not_namespaces)], Attribute::Namespace),
        (
            [("serviceAccounts", &it.service_accounts), ("notServiceAccounts", &it.not_service_accounts)],
            Attribute::Account,
        ),
        ([("trustDomains", &it.trust_domains), ("notTrustDomains", &it.not_trust_domains)], Attribute::TrustDomain),
        (
            [("requestPrincipals", &it.request_principals), ("notRequestPrincipals", &it.not_request_principals)],
            Attribute::Jwt(None),
        ),
        ([("ipBlocks", &it.ip_blocks), ("notIpBlocks", &it.not_ip_blocks)], Attribute::SourceIp),
        (
            [("remoteIpBlocks", &it.remote_ip_blocks), ("notRemoteIpBlocks", &it.not_remote_ip_blocks)],
            Attribute::RemoteIp,
        ),
    ]
}

fn operation_fields(it: &Operation) -> [Pair<'_>; 4] {
    [
        ([("ports", &it.ports), ("notPorts", &it.not_ports)], Attribute::Port),
        ([("hosts", &it.hosts), ("notHosts", &it.not_hosts)], Attribute::Host),
        ([("methods", &it.methods), ("notMethods", &it.not_methods)], Attribute::Method),
        ([("paths", &it.paths), ("notPaths", &it.not_paths)], Attribute::Path),
    ]
}

fn condition_attribute(key: &str) -> Option<Attribute> {
    let bracketed = |prefix| key.strip_prefix(prefix)?.strip_prefix('[')?.strip_suffix(']').filter(|n| !n.is_empty());
    Some(match key {
        "source.principal" => Attribute::Principal,
        "source.namespace" => Attribute::Namespace,
        "source.serviceAccount" => Attribute::Account,
        "source.trustDomain" => Attribute::TrustDomain,
        "source.ip" => Attribute::SourceIp,
        "remote.ip" => Attribute::RemoteIp,
        "destination.ip" => Attribute::DestinationIp,
        "destination.port" => Attribute::Port,
        "connection.sni" => Attribute::Sni,
        "request.auth.principal" => Attribute::Jwt(None),
        "request.auth.audiences" | "request.auth.presenter" => Attribute::Jwt(Some(key.into())),
        _ if bracketed("request.auth.claims").is_some() => Attribute::Jwt(Some(key.into())),
        _ if key.starts_with("experimental.envoy.filters.") => Attribute::Metadata(key.into()),
        _ => Attribute::Header(bracketed("request.headers")?.to_ascii_lowercase()),
    })
}

pub const WAYPOINT_CLASS: &str = "istio-waypoint";

fn target(reference: &Reference) -> TargetRef {
    let name = reference.name.to_string();
    match reference.kind_or("", "") {
        ("" | "core", "Service") => TargetRef::Service(name),
        (gateway_api::GROUP, "Gateway") => TargetRef::Gateway(name),
        (gateway_api::GROUP, "GatewayClass") if name == WAYPOINT_CLASS => TargetRef::Waypoints,
        _ => TargetRef::Other,
    }
}

impl Policy {
    /// Reads an AuthorizationPolicy. The author is always `Author::User` here, and the caller corrects it.
    pub fn read(object: &Object) -> Self {
        let Read { spec, left_over } = object.read::<AuthorizationPolicy>();
        let unknown = left_over.iter().find(|it| it.fault.is_none()).map(|it| it.field.clone());
        // The API server refuses a field that Istio does not know, or drops it.
        let flaw = |LeftOver { field, fault }| {
            (
                field,
                fault.unwrap_or_else(|| {
                    "Istio has no such field here, so it limits nothing. Correct its name or its indentation".into()
                }),
            )
        };
        let mut reader = PolicyReader { flaws: left_over.into_iter().map(flaw).collect(), ..PolicyReader::default() };
        let action = spec.action.map_or(Ok(Action::Allow), |text| text.parse()).unwrap_or_else(|_| {
            reader.flaws.push((Field::new("spec.action"), "write one of: ALLOW, DENY, CUSTOM, AUDIT".into()));
            Action::Audit
        });
        reader.is_allow_policy = action == Action::Allow;
        let rules = reader.list(&spec.rules, &Field::new("spec.rules"), PolicyReader::rule);
        // `targetRef` counts only without `targetRefs`.
        let targets = if spec.target_refs.is_empty() { spec.target_ref.as_slice() } else { &spec.target_refs };
        let here = object.namespace();
        for reference in targets.iter().filter(|it| {
            it.namespace.as_deref().is_some_and(|there| !there.is_empty() && here.is_some_and(|here| here != there))
        }) {
            let message =
                format!("istiod refuses a target of another namespace. Put the policy beside {}", reference.name);
            reader.flaws.push((Field::new("spec.targetRefs"), message));
        }
        let dry_run = object.annotation_as_text("istio.io/dry-run");
        Self {
            subject: object.subject(),
            namespace: here.map(Into::into),
            author: Author::User,
            action,
            dry_run: dry_run.is_some_and(|text| ["1", "t", "T", "true", "True", "TRUE"].contains(&text.as_str())),
            targets: targets.iter().map(target).collect(),
            selector: spec.selector.match_labels,
            provider: spec.provider.name.to_string(),
            rules,
            flaws: reader.flaws,
            unknown,
        }
    }
}

#[derive(Default)]
struct PolicyReader {
    is_allow_policy: bool,
    /// Whether Istio leaves out the rule that is being read.
    skipped: bool,
    flaws: Vec<(Field, String)>,
}

impl PolicyReader {
    fn list<I, T>(&mut self, items: &[I], at: &Field, mut read: impl FnMut(&mut Self, &I, &Field) -> T) -> Vec<T> {
        items.iter().enumerate().map(|(index, item)| read(self, item, &at.index(index))).collect()
    }

    fn rule(&mut self, rule: &security::Rule, at: &Field) -> Rule {
        let from = self.list(&rule.from, &at.key("from"), |this, from, at| this.source(&from.source, at));
        let to = self
            .list(&rule.to, &at.key("to"), |this, to, at| this.part(at, "operation", &operation_fields(&to.operation)));
        let when = self.list(&rule.when, &at.key("when"), Self::condition).concat();
        Rule { from, to, when, skipped: std::mem::take(&mut self.skipped) }
    }

    fn source(&mut self, source: &Source, at: &Field) -> Vec<Clause> {
        let clauses = self.part(at, "source", &source_fields(source));
        let has = |attribute| clauses.iter().any(|clause| clause.attribute == attribute);
        if has(Attribute::Account) && (has(Attribute::Principal) || has(Attribute::Namespace)) {
            let message = "istiod refuses accounts beside principals or namespaces. Give each a source of its own";
            self.flaws.push((at.key("source"), message.into()));
        }
        clauses
    }

    /// Reads the source or the operation under the key `name` of the list element `entry`.
    fn part(&mut self, entry: &Field, name: &str, pairs: &[Pair]) -> Vec<Clause> {
        let at = entry.key(name);
        let clauses = pairs.iter().map(|pair| self.clauses(&at, pair)).collect::<Vec<_>>().concat();
        if clauses.is_empty() && !self.flaws.iter().any(|(field, _)| field.0.starts_with(&entry.0)) {
            self.flaws.push((at, format!("an empty {name} matches every request, and istiod refuses it. Fill it in")));
        }
        clauses
    }

    fn condition(&mut self, Condition { key, values, not_values }: &Condition, at: &Field) -> Vec<Clause> {
        let Some(attribute) = condition_attribute(key) else {
            let message = "Istio knows no such attribute, and leaves the whole rule out. Correct the key";
            self.flaws.push((at.key("key"), message.into()));
            self.skipped = true;
            return Vec::new();
        };
        if values.is_empty() && not_values.is_empty() {
            self.flaws.push((at.clone(), "this condition limits nothing. Give it `values` or `notValues`".into()));
        }
        self.clauses(at, &([("values", values), ("notValues", not_values)], attribute))
    }

    fn clauses(&mut self, at: &Field, (lists, attribute): &Pair) -> Vec<Clause> {
        let mut clauses = Vec::new();
        for (&(key, written), negated) in
            lists.iter().zip([false, true]).filter(|((_, written), _)| !written.is_empty())
        {
            let field = at.key(key);
            let values =
                written.iter().enumerate().filter_map(|(index, text)| self.value(text, (&field, index), attribute));
            let mut values: Vec<_> = values.collect();
            // Only later releases of Istio ignore a method's case, so raygate takes the reading that admits more.
            if *attribute == Attribute::Method && self.is_allow_policy != negated {
                values = values.iter().map(|method| method.to_ascii_uppercase()).collect();
            }
            if *attribute == Attribute::Account && values.len() > 16 {
                self.flaws.push((field.clone(), "istiod refuses more than 16 accounts. Split the source".into()));
            }
            clauses.extend((!values.is_empty()).then(|| Clause {
                attribute: attribute.clone(),
                negated,
                values,
                field,
            }));
        }
        clauses
    }

    /// Returns `None` for a value that Istio cannot compile. Istio then drops the whole rule of an ALLOW policy, and
    /// only the value under any other action.
    fn value(&mut self, text: &str, (list, index): (&Field, usize), attribute: &Attribute) -> Option<String> {
        let fix = match attribute {
            Attribute::Port if text.parse::<u16>().is_err() => "Istio takes no range. List each port, up to 65535",
            Attribute::SourceIp | Attribute::RemoteIp | Attribute::DestinationIp if address_block(text).is_none() => {
                "Write an address or a CIDR block"
            }
            _ if text.is_empty() => "Write text here",
            _ => return Some(text.into()),
        };
        self.flaws.push((list.index(index), format!("{text:?} matches no request, and istiod refuses it. {fix}")));
        self.skipped |= self.is_allow_policy;
        None
    }
}
