# No image is published: build-image makes one under the tag that you give it.
image: raygate
description: Gives Ray workloads their routes, Istio policy and mesh plumbing, in any Kubeflow profile.
tags:
- mutator
- ray
- istio
- kubeflow
license: Apache-2.0
