apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata:
  name: ray-access
spec:
  labels: {example.com/owner: platform}
  profiles:
    names: [ads, audio, billing, climate, docs, forecast, fraud, genomics, maps, pricing,
            ranking, research, risk, robotics, search, speech, support, translate, video, vision]
  access:
    metricsFrom: [monitoring/prometheus]
    grants:
    - {role: view, users: ["lead-{namespace}@example.com"]}
    - {role: view, users: [auditor@example.com], profiles: [billing, fraud, pricing, risk]}
    - {role: view, users: [intern@example.com], profiles: [research]}
    - {role: run, users: [consultant@example.com], profiles: [climate, genomics]}
    - {role: run, accounts: [ci/runner], profiles: [ads, ranking, search]}
    - {role: serve, accounts: [shop/frontend], profiles: [pricing, search]}
    - {role: serve, users: [tester@example.com], profiles: [speech, translate]}
