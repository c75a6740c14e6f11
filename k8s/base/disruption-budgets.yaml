# maxUnavailable, because minAvailable would stop a single replica's node from being drained.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: omos, app.kubernetes.io/component: gateway}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: translator
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: omos, app.kubernetes.io/component: translator}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: retriever
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: omos, app.kubernetes.io/component: retriever}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: reader
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: omos, app.kubernetes.io/component: reader}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: handoff
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: omos, app.kubernetes.io/component: handoff}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: letters
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: omos, app.kubernetes.io/component: letters}
