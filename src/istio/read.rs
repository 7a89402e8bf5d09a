//! Reads an AuthorizationPolicy as istiod compiles it, and notes what its webhook or the API server would refuse.

use super::{Action, Attribute, Author, Clause, Policy, Rule, Target};
use crate::config::address_block;
use crate::json::Json;
use crate::krm::{Field, Resource, as_text, each, labels};

const SPEC: [&str; 6] = ["selector", "targetRef", "targetRefs", "action", "provider", "rules"];

/// Each field, its negation, and what they test.
type Fields = [(&'static str, &'static str, Attribute)];

const SOURCE: &Fields = &[
    ("principals", "notPrincipals", Attribute::Principal),
    ("namespaces", "notNamespaces", Attribute::Namespace),
    ("serviceAccounts", "notServiceAccounts", Attribute::Account),
    ("trustDomains", "notTrustDomains", Attribute::TrustDomain),
    ("requestPrincipals", "notRequestPrincipals", Attribute::Jwt(None)),
    ("ipBlocks", "notIpBlocks", Attribute::SourceIp),
    ("remoteIpBlocks", "notRemoteIpBlocks", Attribute::RemoteIp),
];

const OPERATION: &Fields = &[
    ("ports", "notPorts", Attribute::Port),
    ("hosts", "notHosts", Attribute::Host),
    ("methods", "notMethods", Attribute::Method),
    ("paths", "notPaths", Attribute::Path),
];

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

/// `targetRef` counts only without `targetRefs`.
fn targets(resource: Resource) -> Vec<Target> {
    let spec = &resource.value["spec"];
    let single = Some(&spec["targetRef"]).filter(|target| !target.is_null() && spec["targetRefs"][0].is_null());
    let targets = each(&spec["targetRefs"]).chain(single).map(|target| {
        let [group, kind, name] = ["group", "kind", "name"].map(|key| as_text(&target[key]).unwrap_or_default());
        match (group.as_str(), kind.as_str()) {
            ("" | "core", "Service") => Target::Service(name),
            ("gateway.networking.k8s.io", "Gateway") => Target::Gateway(name),
            ("gateway.networking.k8s.io", "GatewayClass") if name == WAYPOINT_CLASS => Target::Waypoints,
            _ => Target::Other,
        }
    });
    targets.collect()
}

impl Policy {
    pub fn read(resource: Resource) -> Self {
        let (spec, at) = (&resource.value["spec"], Field::new("spec"));
        let mut reader = Reader::default();
        reader.keys(spec, &at, &SPEC);
        reader.keys(&spec["selector"], &at.key("selector"), &["matchLabels"]);
        let action = as_text(&spec["action"]).map_or(Ok(Action::Allow), |text| text.parse()).unwrap_or_else(|_| {
            reader.flaws.push((at.key("action"), "write one of: ALLOW, DENY, CUSTOM, AUDIT".into()));
            Action::Audit
        });
        reader.allows = action == Action::Allow;
        let rules = reader.list(&spec["rules"], &at.key("rules"), Reader::rule);
        let dry_run = as_text(&resource.value["metadata"]["annotations"]["istio.io/dry-run"]);
        Self {
            subject: resource.subject(),
            namespace: resource.namespace().map(Into::into),
            author: Author::User,
            action,
            dry_run: dry_run.is_some_and(|text| ["1", "t", "T", "true", "True", "TRUE"].contains(&text.as_str())),
            selector: labels(&spec["selector"]["matchLabels"]),
            targets: targets(resource),
            provider: as_text(&spec["provider"]["name"]).unwrap_or_default(),
            rules,
            flaws: reader.flaws,
        }
    }
}

#[derive(Default)]
struct Reader {
    allows: bool,
    /// The rule at hand is one that Istio leaves out.
    skipped: bool,
    flaws: Vec<(Field, String)>,
}

impl Reader {
    /// A field that Istio does not know restricts nothing: the API server refuses it or drops it.
    fn keys(&mut self, value: &Json, at: &Field, known: &[&str]) {
        match value {
            Json::Null => {}
            Json::Object(fields) => {
                for key in fields.keys().filter(|key| !known.contains(&key.as_str())) {
                    let message = format!("Istio has no such field, so it limits nothing. Use {}", known.join(", "));
                    self.flaws.push((at.key(key), message));
                }
            }
            _ => self.flaws.push((at.clone(), "write a mapping here".into())),
        }
    }

    fn list<T>(&mut self, value: &Json, at: &Field, mut read: impl FnMut(&mut Self, &Json, &Field) -> T) -> Vec<T> {
        match value {
            Json::Null => Vec::new(),
            Json::Array(items) => items.iter().enumerate().map(|(i, item)| read(self, item, &at.index(i))).collect(),
            single => {
                self.flaws.push((at.clone(), "write a list here".into()));
                vec![read(self, single, at)]
            }
        }
    }

    fn rule(&mut self, rule: &Json, at: &Field) -> Rule {
        self.keys(rule, at, &["from", "to", "when"]);
        let from = self.list(&rule["from"], &at.key("from"), Self::source);
        let to = self.list(&rule["to"], &at.key("to"), |this, to, at| this.part(to, at, "operation", OPERATION));
        let when = self.list(&rule["when"], &at.key("when"), Self::condition).concat();
        Rule { from, to, when, skipped: std::mem::take(&mut self.skipped) }
    }

    fn source(&mut self, from: &Json, at: &Field) -> Vec<Clause> {
        let clauses = self.part(from, at, "source", SOURCE);
        let has = |attribute| clauses.iter().any(|clause| clause.attribute == attribute);
        if has(Attribute::Account) && (has(Attribute::Principal) || has(Attribute::Namespace)) {
            let message = "istiod refuses accounts beside principals or namespaces. Give each a source of its own";
            self.flaws.push((at.key("source"), message.into()));
        }
        clauses
    }

    /// A source or an operation.
    fn part(&mut self, entry: &Json, at: &Field, name: &str, fields: &Fields) -> Vec<Clause> {
        let flaws_before = self.flaws.len();
        self.keys(entry, at, &[name]);
        let (part, at) = (&entry[name], at.key(name));
        self.keys(part, &at, &fields.iter().flat_map(|(is, is_not, _)| [*is, *is_not]).collect::<Vec<_>>());
        let clauses: Vec<_> = fields
            .iter()
            .flat_map(|(is, is_not, attribute)| self.clauses(part, &at, [is, is_not], attribute))
            .collect();
        if clauses.is_empty() && self.flaws.len() == flaws_before {
            self.flaws.push((at, format!("an empty {name} matches every request, and istiod refuses it. Fill it in")));
        }
        clauses
    }

    fn condition(&mut self, condition: &Json, at: &Field) -> Vec<Clause> {
        self.keys(condition, at, &["key", "values", "notValues"]);
        let Some(attribute) = condition["key"].as_str().and_then(condition_attribute) else {
            let message = "Istio knows no such attribute, and leaves the whole rule out. Correct the key";
            self.flaws.push((at.key("key"), message.into()));
            self.skipped = true;
            return Vec::new();
        };
        if condition["values"][0].is_null() && condition["notValues"][0].is_null() {
            self.flaws.push((at.clone(), "this condition limits nothing. Give it `values` or `notValues`".into()));
        }
        self.clauses(condition, at, ["values", "notValues"], &attribute)
    }

    fn clauses(&mut self, parent: &Json, at: &Field, keys: [&str; 2], attribute: &Attribute) -> Vec<Clause> {
        let mut clauses = Vec::new();
        for (key, negated) in keys.into_iter().zip([false, true]).filter(|(key, _)| !parent[key].is_null()) {
            let field = at.key(key);
            let values = self.list(&parent[key], &field, |this, value, at| this.value(value, at, attribute));
            let mut values: Vec<_> = values.into_iter().flatten().collect();
            // Only the later releases of Istio ignore a method's case, so the reading that admits more counts.
            if *attribute == Attribute::Method && self.allows != negated {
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

    /// A value that Istio cannot compile costs an ALLOW the whole rule, and any other action that value alone.
    fn value(&mut self, value: &Json, at: &Field, attribute: &Attribute) -> Option<String> {
        let text = as_text(value).unwrap_or_default();
        let fix = match attribute {
            Attribute::Port if text.parse::<u16>().is_err() => "Istio takes no range. List each port, up to 65535",
            Attribute::SourceIp | Attribute::RemoteIp | Attribute::DestinationIp if address_block(&text).is_none() => {
                "Write an address or a CIDR block"
            }
            _ if text.is_empty() => "Write text here",
            _ => return Some(text),
        };
        self.flaws.push((at.clone(), format!("{value} matches no request, and istiod refuses it. {fix}")));
        self.skipped |= self.allows;
        None
    }
}
