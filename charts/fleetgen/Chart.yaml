apiVersion: v2
name: fleetgen
description: Generates objects in many clusters from one policy, and keeps them in sync
type: application
version: 0.3.0
appVersion: 0.3.0
kubeVersion: ">=1.30.0-0"
