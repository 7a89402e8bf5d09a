# The operator, where Kubeflow puts it. Unlike Kubeflow's it adds the init container wait-gcs-ready, as KubeRay's own does.
apiVersion: v1
kind: ServiceAccount
metadata: {name: kuberay-operator, namespace: kubeflow}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: kuberay-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kuberay-operator}
subjects:
- {kind: ServiceAccount, name: kuberay-operator, namespace: kubeflow}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: kuberay-operator, namespace: kubeflow}
spec:
  # Without leader election, two must never run at once.
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: kuberay-operator}
  template:
    metadata:
      labels: {app.kubernetes.io/name: kuberay-operator, app.kubernetes.io/component: kuberay-operator}
    spec:
      serviceAccountName: kuberay-operator
      containers:
      - name: kuberay-operator
        image: raygate.test/kuberay-operator:test
        args: ["--feature-gates=RayCronJob=true,RayClusterNetworkPolicy=true"]
        resources:
          requests: {cpu: 50m}
