apiVersion: v2
name: ray
description: A RayCluster whose routes and policy come from raygate as a post-renderer
version: 0.1.0
