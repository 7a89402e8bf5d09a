# The node has few processors, and KubeRay's own containers ask for half of one. So whatever a container asks for, it
# requests a hundredth. KubeRay has read the original by then. No image is pulled either, since no registry can be reached.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: small-cpu-requests}
spec:
  reinvocationPolicy: Never
  matchConstraints:
    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [istio-system, kubeflow]}
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
  mutations:
  - patchType: ApplyConfiguration
    applyConfiguration:
      expression: >-
        Object{spec: Object.spec{containers: object.spec.containers.map(c, Object.spec.containers{
          name: c.name, imagePullPolicy: "Never", resources: Object.spec.containers.resources{requests: {"cpu": "10m"}}})}}
  - patchType: ApplyConfiguration
    applyConfiguration:
      expression: >-
        !has(object.spec.initContainers) ? Object{} :
        Object{spec: Object.spec{initContainers: object.spec.initContainers.map(c, Object.spec.initContainers{
          name: c.name, imagePullPolicy: "Never", resources: Object.spec.initContainers.resources{requests: {"cpu": "10m"}}})}}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: {name: small-cpu-requests}
spec: {policyName: small-cpu-requests}
