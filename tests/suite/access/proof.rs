//! Closed needs a proof: a small change ends that proof, and every command gives the same answer.

use serde_json::{Value, json};

use crate::support::audit::*;
use crate::support::*;

const FLAGS: &str = "-n a --platform none";

fn all_cases() -> Vec<String> {
    let vendors = [
        ("istio", logins::istio("a", "edge")),
        ("traefik", logins::traefik("a", "edge")),
        ("eg", logins::envoy_gateway("a", "edge")),
    ];
    let of_vendor = |(class, cases): (_, Vec<logins::Case>)| {
        cases.into_iter().map(move |it| logins::gateway(class, "edge") + &it.objects)
    };
    vendors.into_iter().flat_map(of_vendor).collect()
}

/// The login of each URL, and then `unknown` if some object is.
fn explained(objects: &str) -> Vec<String> {
    let workload =
        yaml(&command(&format!("explain -o json {FLAGS}"), &format!("{objects}{CLUSTER}")).stdout)["workloads"][0]
            .take();
    let logins = each(&workload["routes"]).map(|it| it["login"].as_str().unwrap().to_owned());
    logins.chain(each(&workload["unknown"]).map(|_| "unknown".into())).collect()
}

#[test]
fn the_commands_agree_on_each_route() {
    let (folder, mut seen) = (tempfile::tempdir().unwrap(), std::collections::BTreeSet::new());
    let before = write(folder.path(), "before.yaml", CLUSTER);
    for objects in all_cases() {
        let (input, login) = (format!("{objects}{CLUSTER}"), explained(&objects).remove(0));
        let findings = check(&input, FLAGS);
        let finding = findings.codes().into_iter().find(|code| ["RG059", "RG088"].contains(code));
        let answer = verdict(&input, &format!("--from anonymous --to demo --port 8265 {FLAGS}"));
        let agrees = match &*login {
            "none" => finding == Some("RG059") && answer != "no",
            "unverified" => finding == Some("RG088") && answer == "conditional",
            _ => finding.is_none() && answer == "no",
        };
        assert!(agrees, "{login}, {finding:?} and {answer} of {objects}");
        let gain = command(&format!("diff {} - {FLAGS}", before.display()), &input);
        assert!(answer == "no" || gain.status == 1, "{}\n{objects}", gain.stdout);
        seen.insert(login);
    }
    assert_eq!(Vec::from_iter(seen), ["controller", "none", "unverified"]);
}

#[test]
fn every_command_shows_an_opening_of_a_policy() {
    let folder = tempfile::tempdir().unwrap();
    let (rendered, empty) = (render_a(CLUSTER, "").ok().stdout, write(folder.path(), "empty.yaml", ""));
    for (rule, from, who) in [
        ("from: [source: {namespaces: [b]}]", "b/runner", "callers of the namespace b"),
        ("from: [source: {principals: [cluster.local/ns/b/sa/runner]}]", "b/runner", "b/runner"),
        ("to: [operation: {ports: ['8265']}]", "plaintext", "plaintext callers"),
    ] {
        let input = joined(&[
            &rendered,
            &policy("mine", &format!("selector: {{matchLabels: {{ray.io/cluster: demo}}}}, rules: [{{{rule}}}]")),
        ]);
        assert!(check(&input, "-n a").0.iter().any(|it| it["message"].as_str().unwrap().contains(who)), "{rule}");
        // It is conditional where Kubeflow hides the Service from the caller, which can undo that by itself.
        assert_ne!(verdict(&input, &format!("-n a --from {from} --to demo --port 8265")), "no");
        assert!(command("explain -n a", &input).stdout.contains("mine"), "{rule}");
        assert!(command(&format!("diff {} - -n a", empty.display()), &input).stdout.contains(who), "{rule}");
    }
}

/// The pointer of each text and of each mapping at or below `at`.
fn pointers(value: &Value, at: String, found: &mut Vec<String>) {
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(key, it)| pointers(it, format!("{at}/{}", key.replace('/', "~1")), found))
        }
        Value::Array(items) => {
            return items.iter().enumerate().for_each(|(index, it)| pointers(it, format!("{at}/{index}"), found));
        }
        Value::String(_) => {}
        _ => return,
    }
    found.push(at);
}

/// The end of `class:Kind:field`, without the positions in lists. A `+` stands for a field that is added there.
const HARMLESS: [&str; 6] = [
    // Nothing refers to these names.
    "Policy:metadata.name istio:HTTPRoute:metadata.name traefik:HTTPRoute:metadata.name Ingress:metadata.name \
     IngressRoute:metadata.name listeners.name istio:HTTPRoute:spec.rules.name traefik:HTTPRoute:spec.rules.name providers.name",
    // The Gateway then takes no route, or the API server refuses the object.
    "namespaces.from listeners.protocol routes.kind pathType",
    // These logins hold for the whole route, whatever its host and its path.
    "eg:HTTPRoute:spec.hostnames traefik:HTTPRoute:spec.hostnames Ingress:spec.rules.host paths.path routes.match",
    // These change who can log in, and not that everyone must.
    "providers.issuer remoteJWKS+ remoteJWKS.uri notRequestPrincipals basicAuth.secret",
    // Istio's policy decides before the route's filters act.
    "istio:HTTPRoute:spec.rules.filters.type urlRewrite.path+ urlRewrite.path.type replacePrefixMatch",
    // No controller reads an annotation without a prefix.
    "Ingress:metadata.annotations+",
];

#[test]
fn a_login_stays_proven_only_under_a_change_that_is_listed_as_harmless() {
    let mut random = fastrand::Rng::with_seed(30);
    let (mut stayed, mut ended) = (std::collections::BTreeSet::new(), 0);
    let (istio, traefik, envoy) =
        (logins::istio("a", "edge"), logins::traefik("a", "edge"), logins::envoy_gateway("a", "edge"));
    let proven = [
        ("istio", &istio[7]),
        ("traefik", &traefik[0]),
        ("traefik", &traefik[2]),
        ("traefik", &traefik[29]),
        ("eg", &envoy[20]),
    ];
    for (class, case) in proven {
        let gateway = case.objects.contains("HTTPRoute").then(|| logins::gateway(class, "edge"));
        let text = gateway.unwrap_or_default() + &case.objects;
        assert_eq!(explained(&text), ["controller"], "{text}");
        let objects = documents(&text).into_iter().filter(|it| !it.is_null()).collect::<Vec<_>>();
        for (index, object) in objects.iter().enumerate() {
            let mut all = vec!["/metadata/name".to_owned(), "/metadata/namespace".to_owned()];
            pointers(&object["spec"], "/spec".into(), &mut all);
            pointers(&object["metadata"]["annotations"], "/metadata/annotations".into(), &mut all);
            for pointer in all {
                let (mut changed, word) =
                    (objects.clone(), std::iter::repeat_with(|| random.lowercase()).take(8).collect::<String>());
                let Some(value) = changed[index].pointer_mut(&pointer) else { continue };
                let sign = if value.is_object() { "+" } else { "" };
                match value.as_str() {
                    Some(text) => *value = json!(if text.starts_with('/') { format!("/{word}") } else { word }),
                    None => value[word] = json!(true),
                }
                let logins = explained(&(stream(&changed) + "\n---\n"));
                if !logins.is_empty() && logins.iter().all(|it| it == "controller") {
                    let keys = pointer.split('/').skip(1).filter(|it| it.parse::<usize>().is_err()).collect::<Vec<_>>();
                    stayed.insert(format!("{class}:{}:{}{sign}", object["kind"].as_str().unwrap(), keys.join(".")));
                } else {
                    ended += 1;
                }
            }
        }
    }
    stayed.retain(|change| !HARMLESS.iter().flat_map(|it| it.split_whitespace()).any(|it| change.ends_with(it)));
    assert!(stayed.is_empty() && ended > 100, "{ended} ended the proof, and these did not: {stayed:#?}");
}

#[test]
fn ray_without_kuberay_is_judged_like_any_other() {
    let input = |command: &str, env: &str| {
        format!(
            "{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: plain}}, spec: {{template: {{metadata: {{labels: {{app: ray}}}}, \
             spec: {{containers: [{{name: main, image: 'rayproject/ray:2.52.0', command: [sh, -c, '{command}'], env: [{env}]}}]}}}}}}}}\n---\n\
             {{apiVersion: v1, kind: Service, metadata: {{name: plain}}, spec: {{type: LoadBalancer, selector: {{app: ray}}, ports: [port: 8265]}}}}"
        )
    };
    let start = "ray start --head --dashboard-host=0.0.0.0 --block";
    let is_error = |input: &str| command(&format!("check {FLAGS}"), input).status == 1;
    assert!(is_error(&input(start, "")));
    assert!(!is_error(&input(start, "{name: RAY_AUTH_MODE, value: token}")));
    assert!(!is_error(&input("sleep 1", "")));
    assert_eq!(verdict(&input(start, ""), &format!("--from anonymous --to plain --port 8265 {FLAGS}")), "yes");
}
