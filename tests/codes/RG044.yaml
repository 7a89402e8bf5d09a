# raygate render -n a
{apiVersion: ray.io/v1, kind: RayCluster, metadata: {name: demo}, spec: {rayVersion: 2.52.0, headGroupSpec: {template: {spec: {containers: [{name: ray, image: "rayproject/ray:2.52.0"}]}}}}}
---
{apiVersion: networking.istio.io/v1alpha3, kind: EnvoyFilter, metadata: {name: no-smtp, namespace: istio-system}, spec: {configPatches: [{applyTo: FILTER_CHAIN, match: {context: SIDECAR_OUTBOUND}, patch: {operation: ADD, value: {filter_chain_match: {destination_port: 25}}}}]}}
