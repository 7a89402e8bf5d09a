# Hooks for pre-commit, which docs/guides/gitops.md shows in use. Each takes its folders from `args`, since a policy and
# the workload that it opens are often in two files, of which only one has changed.
- id: raygate-check
  name: raygate check
  description: Fails if the manifests open Ray to anyone who should not run code there. Builds raygate with cargo.
  entry: raygate check
  args: [.]
  language: rust
  files: (?i)\.(ya?ml|json)$
  pass_filenames: false
- id: raygate-check-system
  name: raygate check
  description: The same, with the raygate on the PATH.
  entry: raygate check
  args: [.]
  language: system
  files: (?i)\.(ya?ml|json)$
  pass_filenames: false
