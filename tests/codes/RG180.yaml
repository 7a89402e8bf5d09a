# tail -n +2 > dump; echo 'case $1$2 in api*) printf "%s\n" pods rayclusters.ray.io services;; getpods) echo "{\"items\": []}";; *) cat dump; echo "cannot list resource \"services\" in API group \"\"" >&2; exit 1;; esac' | sed '1i#!/bin/sh' > kubectl; chmod +x kubectl; PATH=.:$PATH raygate check --live
{"items": [{"apiVersion": "ray.io/v1", "kind": "RayCluster", "metadata": {"name": "demo", "namespace": "a"},
  "spec": {"headGroupSpec": {"template": {"metadata": {"labels": {"sidecar.istio.io/inject": "true"}}, "spec": {"containers": [{"name": "ray", "image": "rayproject/ray:2.52.0"}]}}}}}]}
