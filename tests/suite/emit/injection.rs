//! No value from a workload or a configuration adds a YAML key, a shell command or a controller's directive.

use serde_json::{Value, json};

use crate::support::kuberay::pods;
use crate::support::*;

/// Each would add the word `smuggled` as a key, a command or a directive, if it were pasted as it is.
const TEXTS: [&str; 9] = [
    "x\nsmuggled: true",
    "x\n---\nsmuggled: true",
    "x\", smuggled: \"y",
    "x'}, smuggled: {y: '",
    "x\u{2028}smuggled: true",
    "x$(echo smuggled)",
    "x;smuggled on;",
    "x`) || smuggled(`",
    "x-smuggled\\",
];

/// The pointer of every string below `value`.
fn strings(value: &Value, at: String, found: &mut Vec<String>) {
    match value {
        Value::String(_) => found.push(at),
        Value::Array(items) => items.iter().enumerate().for_each(|(i, item)| strings(item, format!("{at}/{i}"), found)),
        Value::Object(map) => map.iter().for_each(|(k, v)| strings(v, format!("{at}/{}", k.replace('/', "~1")), found)),
        _ => {}
    }
}

#[test]
fn any_text_in_any_field_is_refused_or_stays_data() {
    let mut workload = yaml(JOB);
    workload["metadata"] = json!({"name": "train", "namespace": "a", "annotations": {"raygate.fn/path": "/own"}});
    let cluster = &mut workload["spec"]["rayClusterSpec"];
    cluster["headGroupSpec"]["ingressOptions"] =
        json!({"host": "own.example.com", "pathType": "ImplementationSpecific"});
    cluster["headGroupSpec"]["template"]["spec"]["serviceAccountName"] = json!("runner");
    let (mut refused, mut kept) = (0, 0);
    for controller in ["nginx", "traefik"] {
        let config = yaml(&access(
            "x",
            &format!(
                "replaces: [old], mesh: {{clusterDomain: corp.local}}, kubeflowGateway: {{gateway: k/kubeflow-gateway, path: /ray/x}}, \
                 access: {{serviceAccountName: s, principals: [cluster.local/ns/b/sa/c], operator: o/p, metricsFrom: [m/p]}}, \
                 ingress: {{controller: {controller}, className: own, annotations: {{note: text}}, tls: [{{secretName: s}}], \
                 auth: {{url: 'http://login/a', signIn: 'http://login/b'}}, source: {{trusted: true, serviceAccount: n/a}}, \
                 hosts: [{{host: h.example.com, paths: [{{path: /p}}, {{path: /q, serviceName: other, servicePort: web}}]}}]}}"
            ),
        ));
        let list = json!({"kind": "ResourceList", "items": [workload], "functionConfig": config});
        let mut fields = Vec::new();
        strings(&list, String::new(), &mut fields);
        assert!(raygate::run_function(stream(std::slice::from_ref(&list)).as_bytes(), None).success);

        for (field, text) in fields.iter().flat_map(|field| TEXTS.map(|text| (field, text))) {
            let mut list = list.clone();
            let value = list.pointer_mut(field).unwrap();
            *value = json!(format!("{}{text}", value.as_str().unwrap()));
            let out = raygate::run_function(stream(&[list]).as_bytes(), None);
            assert!(out.stderr.lines().all(|line| line.starts_with("raygate: ")), "{}", out.stderr);
            if !out.success {
                refused += 1;
                continue;
            }
            kept += 1;
            let out = yaml(std::str::from_utf8(&out.stdout).unwrap());
            let mut places = Vec::new();
            strings(&out["items"], "/items".into(), &mut places);
            assert!(places.iter().all(|place| !place.contains("smuggled")), "{field} {text:?}");
            for place in
                places.iter().filter(|place| out.pointer(place).unwrap().as_str().unwrap().contains("smuggled"))
            {
                let item = &out["items"][place.split('/').nth(2).unwrap().parse::<usize>().unwrap()];
                // In the workload it is the user's own. Elsewhere only these fields are plain data to their reader.
                let is_data = place.ends_with("/annotations/note") || place.contains("/spec/forwardAuth/");
                assert!(
                    is_data || item["metadata"]["name"] == "train" || field.contains("/kind"),
                    "{field} {text:?} is in {place}"
                );
            }
            let edited =
                each(&out["items"]).filter(|item| item["kind"] == "RayJob" && item["apiVersion"] == "ray.io/v1");
            for pod in edited.flat_map(pods).filter(|_| !field.contains("rayStartParams")) {
                assert!(!pod.group["rayStartParams"].to_string().contains("smuggled"), "{field} {text:?}");
            }
        }
    }
    assert!(refused > 300 && kept > 50, "{refused} {kept}");
}
