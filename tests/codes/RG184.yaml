# tail -n +2 > dump; echo 'case $1$2 in api*) printf "%s\n" pods rayclusters.ray.io;; getpods|get--raw) echo "{\"items\": []}";; *) cat dump;; esac' | sed '1i#!/bin/sh' > kubectl; chmod +x kubectl; PATH=.:$PATH raygate check --live
{"items": [{"apiVersion": "ray.io/v1", "kind": "RayCluster", "metadata": {"name": "demo", "namespace": "a"},
  "spec": {"headGroupSpec": {"template": {"spec": {"containers": [{"name": "ray", "image": "rayproject/ray:2.52.0"}]}}}}},
  {"apiVersion": "networking.k8s.io/v1", "kind": "Ingress", "metadata": {"name": "demo-ray", "namespace": "a", "annotations": {"raygate.fn/generated-by": "ray-access",
  "raygate.fn/generated-for": "RayCluster/demo", "raygate.fn/generated-with": "Ingress/demo-ray NetworkPolicy/demo-ray"}}}]}
