# No image is published: build-image makes this one locally. The catalog's URLs and contacts are for publishing.
image: raygate
version: 0.3.1
description: Gives Ray workloads their routes, Istio policy and mesh plumbing, in any Kubeflow profile.
tags:
- mutator
- ray
- istio
- kubeflow
license: Apache-2.0
