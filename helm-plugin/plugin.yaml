# Helm 4 takes a post-renderer only as a plugin. This one runs the raygate on the PATH: see docs/guides/gitops.md.
apiVersion: v1
type: postrenderer/v1
name: raygate
version: 0.3.1
runtime: subprocess
runtimeConfig:
  platformCommand:
  - command: raygate
    args: [render, --annotate-warnings]
