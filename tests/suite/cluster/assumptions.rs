//! What raygate takes the installation to be: from where it learns each part, and for which namespace that holds.

use serde_json::Value;

use crate::support::audit::*;
use crate::support::*;

/// A distribution that differs from stock Kubeflow in every setting that raygate reads.
const DISTRIBUTION: &str = r#"
{apiVersion: apps/v1, kind: Deployment, metadata: {name: istiod, namespace: mesh}, spec: {template: {metadata: {labels: {app: istiod}},
  spec: {containers: [{image: "istio/pilot:1.29.2-distroless"}]}}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: istio, namespace: mesh},
  data: {mesh: "rootNamespace: mesh-root\ntrustDomain: lab.example\ntrustDomainAliases: [old.example]"}}
---
{apiVersion: networking.istio.io/v1, kind: Sidecar, metadata: {name: default, namespace: mesh-root}, spec: {egress: [{hosts: ["./*"]}]}}
---
{apiVersion: networking.istio.io/v1, kind: Gateway, metadata: {name: kubeflow-gateway, namespace: kubeflow}, spec: {selector: {app: front}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: front, namespace: edge}, spec: {template: {metadata: {labels: {app: front}},
  spec: {serviceAccountName: front}}}}
---
{apiVersion: security.istio.io/v1, kind: RequestAuthentication, metadata: {name: login, namespace: edge},
  spec: {selector: {matchLabels: {app: front}}, jwtRules: [{outputClaimToHeaders: [{claim: email, header: X-Lab-User}]}]}}
---
{apiVersion: security.istio.io/v1, kind: AuthorizationPolicy, metadata: {name: login, namespace: edge},
  spec: {selector: {matchLabels: {app: front}}, action: CUSTOM, provider: {name: p}, rules: [{to: [{operation: {notPaths: [/public/*]}}]}]}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: profiles-config-abc, namespace: kubeflow}, data: {USERID_HEADER: x-lab-user, USERID_PREFIX: "lab:"}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: oauth2-proxy-abc, namespace: login}, data: {cfg: "provider = \"oidc\"\ncookie_name = \"lab.session\""}}
"#;
const FIELDS: &str =
    "kubeflow: {userHeader: X-Lab-User, userPrefix: 'lab:', sessionCookie: lab.session, gatewayAccount: edge/front}";
const ANA: &str = "access: {grants: [{role: run, users: [ana]}]}";

/// The value and the source.
fn assumed(input: &str, flags: &str, name: &str) -> (String, String) {
    let explained: Value =
        serde_json::from_str(&command(&format!("explain -o json {flags}"), input).ok().stdout).unwrap();
    let found = each(&explained["assumptions"]).find(|it| it["name"] == name).unwrap_or_else(|| panic!("no {name}"));
    (found["value"].as_str().unwrap().into(), found["source"].as_str().unwrap().into())
}

#[test]
fn explain_lists_what_the_input_shows() {
    let out = render_a(&joined(&[CLUSTER, DISTRIBUTION]), "").says(&[]).stdout;
    check(&out, "").are(&[]);
    for (name, value, source) in [
        ("istio", "1.29.2", "Deployment mesh/istiod"),
        ("rootNamespace", "mesh-root", "ConfigMap mesh/istio"),
        ("trustDomain", "lab.example old.example", "ConfigMap mesh/istio"),
        ("sidecar", "./*", "Sidecar mesh-root/default"),
        ("gatewayAccount", "edge/front", "Deployment edge/front"),
        ("userHeader", "x-lab-user", "RequestAuthentication edge/login"),
        ("userPrefix", "lab:", "ConfigMap kubeflow/profiles-config-abc"),
        ("loginOpenPaths", "/public/*", "AuthorizationPolicy edge/login"),
        ("sessionCookie", "oauth2_proxy_kubeflow lab.session", "ConfigMap login/oauth2-proxy-abc"),
        ("operator", "kubeflow/kuberay-operator", "default"),
    ] {
        assert_eq!(assumed(&out, "", name), (value.into(), source.into()));
    }
    assert!(command("explain", &out).stdout.contains("gatewayAccount: edge/front (by Deployment edge/front)"));
}

#[test]
fn a_user_is_known_by_this_gateway_and_its_header_whether_the_input_or_the_ray_access_names_them() {
    let learned = render_a(&joined(&[CLUSTER, DISTRIBUTION]), ANA).says(&[]).objects();
    let is_ours = |it: &Value| it["metadata"]["namespace"] == "a";
    let learned = stream(&learned.into_iter().filter(is_ours).collect::<Vec<_>>());
    // The output alone is judged, so its note has to carry what `render` knew.
    for out in [learned, render_a(CLUSTER, &format!("{FIELDS}, {ANA}")).says(&[]).stdout] {
        check(&out, "").are(&[]);
        let asks = |from, header| verdict(&out, &format!("--to demo --port 8265 --from {from} --header {header}"));
        assert_ne!(asks("edge/front", "x-lab-user=lab:ana"), "no");
        assert_eq!(asks("edge/front", "x-lab-user=lab:owner@example.com"), "yes");
        assert_eq!(asks("edge/front", "x-lab-user=ana"), "no");
        assert_eq!(asks("edge/front", "kubeflow-userid=lab:ana"), "no");
        assert_eq!(asks(crate::support::istio::GATEWAY, "x-lab-user=lab:ana"), "no");
        assert!(out.contains("^lab%.session_?") && out.contains("/edge/sa/front"), "{out}");
    }
    render_a(&joined(&[CLUSTER, DISTRIBUTION]), "access: {principals: [edge/front]}").fails("RG023", "gateway");
    render_a(&joined(&[CLUSTER, DISTRIBUTION]), "kubeflowGateway: {path: '/public/{name}'}").fails("RG058", "/public");
    for bad in ["userHeader: 'a b'", "sessionCookie: \"x') or ('\"", "userPrefix: '*'", "gatewayAccount: front"] {
        render_a(CLUSTER, &format!("kubeflow: {{{bad}}}")).fails("RG003", "spec.kubeflow.");
    }
}

#[test]
fn a_flag_wins_over_a_ray_access_that_over_an_object_and_that_over_a_note() {
    let noted = render_a(CLUSTER, "kubeflow: {userHeader: noted}").ok().stdout;
    let header = |parts: &[&str]| assumed(&joined(parts), "-n a", "userHeader").0;
    assert_eq!(header(&[CLUSTER]), "kubeflow-userid");
    assert_eq!(header(&[&noted]), "noted");
    assert_eq!(header(&[&noted, DISTRIBUTION]), "x-lab-user");
    assert_eq!(header(&[&noted, DISTRIBUTION, &access("x", "kubeflow: {userHeader: written}")]), "written");
    assert_eq!(assumed(&joined(&[&noted, DISTRIBUTION]), "--root-namespace given", "rootNamespace").0, "given");
    // Where tenants write the manifests, those have no say.
    let out = render_a(&joined(&[CLUSTER, DISTRIBUTION]), &format!("workloadOverrides: false, {ANA}")).ok();
    assert!(out.get("AuthorizationPolicy", "demo-ray").to_string().contains("request.headers[kubeflow-userid]"));
}

#[test]
fn a_note_holds_for_its_own_namespace_alone() {
    let mine = render_a(CLUSTER, "").ok().stdout;
    let route = "{apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: r, namespace: a}, \
                 spec: {gateways: [edge/kubeflow-gateway], http: [{route: [{destination: {host: demo-dashboard}}]}]}}\n";
    let grant = policy(
        "ci",
        "selector: {matchLabels: {ray.io/cluster: demo}}, rules: [{from: [{source: {serviceAccounts: [ci/runner]}}]}]",
    );
    let theirs = "namespace: b, kubeflowGateway: {gateway: edge/kubeflow-gateway}, access: {operator: ci/runner}";
    for other in [String::new(), render(CLUSTER, theirs).ok().stdout] {
        check(&joined(&[&mine, route, &grant, &other]), "-n a").are(&["RG059", "RG074"]);
    }
}

fn operator(namespace: &str, version: &str) -> String {
    format!(
        "{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: op, namespace: '{namespace}'}}, spec: {{template: \
         {{metadata: {{labels: {{app.kubernetes.io/component: kuberay-operator}}}}, \
         spec: {{serviceAccountName: op, containers: [{{image: 'kuberay/operator:v{version}'}}]}}}}}}}}\n"
    )
}

fn profile(name: &str) -> String {
    format!("{{apiVersion: kubeflow.org/v1, kind: Profile, metadata: {{name: {name}}}}}\n")
}

#[test]
fn a_tenants_deployment_is_not_the_operator() {
    let admits = |rest: &str, spec| {
        render_a(&joined(&[JOB, &operator("b", "1.7.0"), rest]), spec).ok().stdout.contains("ns/b/sa/op")
    };
    assert!(admits(&profile("c"), ""));
    let signs = [
        profile("b"),
        "{apiVersion: v1, kind: Namespace, metadata: {name: b, labels: {app.kubernetes.io/part-of: kubeflow-profile}}}\n".into(),
        "{apiVersion: security.istio.io/v1, kind: AuthorizationPolicy, metadata: {name: ns-owner-access-istio, namespace: b}}\n".into(),
        with(CLUSTER, &[("/metadata/namespace", "b")]),
    ];
    for sign in &signs {
        assert!(!admits(sign, ""), "{sign}");
        assert!(!admits(sign, "ingress: {enabled: false, source: {serviceAccount: b/proxy}}"), "{sign}");
        let input = joined(&[JOB, &operator("b", "1.7.0"), sign]);
        assert_eq!(assumed(&input, "-n a", "operator").1, "default");
        let named = joined(&[&input, &access("x", "access: {operator: b/op}")]);
        assert_eq!(assumed(&named, "-n a", "kuberay").0, "1.7.0");
    }
    assert!(!admits(&profile("c"), "profiles: {names: [a, b]}"));
    let of_others = access("other", "selector: {matchLabels: {x: z}}, profiles: {names: [b]}");
    let own = with(JOB, &[("/metadata/namespace", "a")]);
    let both = joined(&[&own, &operator("b", "1.7.0"), &access("own", ""), &of_others]);
    assert!(!command("render", &both).ok().stdout.contains("ns/b/sa/op"));
    for namespace in ["a", ""] {
        assert!(!render_a(&joined(&[JOB, &operator(namespace, "1.7.0")]), "").ok().stdout.contains("kuberay="));
    }
}

#[test]
fn nothing_of_a_distribution_is_learned_from_profiles() {
    let profiles = ["mesh", "mesh-root", "edge", "kubeflow", "login"].map(profile).join("---\n");
    let input = joined(&[CLUSTER, DISTRIBUTION, &profiles]);
    for name in
        ["istio", "rootNamespace", "trustDomain", "gatewayAccount", "userHeader", "loginOpenPaths", "sessionCookie"]
    {
        assert_eq!(assumed(&input, "-n a", name).1, "default", "{name}");
    }
}

#[test]
fn envoy_gateway_is_not_in_a_profile_unless_the_ray_access_says_so() {
    let spec = |namespace: &str| {
        format!(
            "platform: none, ingress: {{enabled: false}}, httpRoute: {{implementation: envoyGateway, \
             parentRefs: [{{name: edge, namespace: {namespace}}}], host: r.example.com, auth: {{mode: none}}}}"
        )
    };
    let controller = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: envoy-gateway, namespace: b}}\n";
    let input = joined(&[CLUSTER, controller, &profile("b")]);
    let admits = |out: &Out| out.get("NetworkPolicy", "demo-ray").to_string().contains(r#"metadata.name":"b""#);
    assert!(!admits(&render_a(&input, &spec("gateways")).ok()));
    let named = render_a(&input, &spec("b")).ok();
    assert!(admits(&named));
    assert_eq!(assumed(&named.stdout, "-n a", "envoyGateway").0, "b");
}

#[test]
fn of_two_objects_that_disagree_neither_is_believed() {
    let input = joined(&[JOB, &operator("one", "1.7.0"), &operator("two", "1.3.2")]);
    let out = render_a(&input, "").ok();
    for words in ["RG125", "Deployment one/op", "Deployment two/op", "access.operator"] {
        assert!(out.stderr.contains(words), "{}", out.stderr);
    }
    assert!(!out.stdout.contains("/sa/op\n") && !out.stdout.contains("kuberay="), "{}", out.stdout);
    assert!(command("check", &out.stdout).stdout.contains("RG125"));
    let settled = render_a(&input, "access: {operator: two/op}").ok();
    assert!(!settled.stderr.contains("RG125") && settled.stdout.contains("kuberay=1.3.2"), "{}", settled.stderr);

    let istiod = DISTRIBUTION.split("---").next().unwrap().replace("name: istiod", "name: canary");
    let revisions = joined(&[CLUSTER, DISTRIBUTION, &istiod.replace("1.29.2", "1.28.0")]);
    assert_eq!(assumed(&render_a(&revisions, "").says(&[]).stdout, "", "istio").0, "1.28.0");
    let elsewhere = joined(&[CLUSTER, DISTRIBUTION, &istiod.replace("namespace: mesh", "namespace: other")]);
    assert!(command("check -n a", &elsewhere).stdout.contains("RG125"));
    assert!(!command("check -n a --root-namespace mesh", &elsewhere).stdout.contains("RG125"));
}
