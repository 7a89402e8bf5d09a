# A RayService with two applications, each published to other callers. docs/guides/publish-a-model.md explains it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: team-a
resources:
- rayservice.yaml
transformers:
- ray-access.yaml
