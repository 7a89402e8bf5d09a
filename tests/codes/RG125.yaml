# raygate render -n a
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo}
spec:
  headGroupSpec:
    template: {spec: {containers: [{name: ray-head, image: 'rayproject/ray:2.52.0'}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: kuberay-operator, namespace: kubeflow}
spec:
  template:
    metadata: {labels: {app.kubernetes.io/component: kuberay-operator}}
    spec: {serviceAccountName: kuberay-operator}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: kuberay-operator, namespace: ray-system}
spec:
  template:
    metadata: {labels: {app.kubernetes.io/component: kuberay-operator}}
    spec: {serviceAccountName: kuberay-operator}
