# What Kubeflow's profile controller makes for a profile. make-profile fills in its name.
apiVersion: v1
kind: Namespace
metadata:
  name: PROFILE
  labels: {istio-injection: enabled, app.kubernetes.io/part-of: kubeflow-profile}
  annotations: {owner: PROFILE@example.com}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: default-editor, namespace: PROFILE}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: default-viewer, namespace: PROFILE}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: default-editor, namespace: PROFILE}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
subjects:
- {kind: ServiceAccount, name: default-editor, namespace: PROFILE}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: default-viewer, namespace: PROFILE}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects:
- {kind: ServiceAccount, name: default-viewer, namespace: PROFILE}
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata: {name: ns-owner-access-istio, namespace: PROFILE}
spec:
  rules:
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
        - cluster.local/ns/kubeflow/sa/ml-pipeline-ui
    when:
    - key: request.headers[kubeflow-userid]
      values: [PROFILE@example.com]
  - when:
    - key: source.namespace
      values: [PROFILE]
  - to:
    - operation:
        paths: [/healthz, /metrics, /wait-for-drain]
  - from:
    - source:
        principals: [cluster.local/ns/kubeflow/sa/notebook-controller-service-account]
    to:
    - operation:
        methods: [GET]
        paths: ["*/api/kernels"]
