# A RayService whose application is routed, while its dashboard is not.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: team-a
resources:
- rayservice.yaml
transformers:
- ray-access.yaml
