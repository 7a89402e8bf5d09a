# raygate render -n a
{apiVersion: ray.io/v1, kind: RayCluster, metadata: {name: demo}, spec: {rayVersion: 2.52.0, managedBy: kueue.x-k8s.io/multikueue, headGroupSpec: {template: {spec: {containers: [{name: ray, image: "rayproject/ray:2.52.0"}]}}}}}
