apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-tgi
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: omos}
    matchExpressions:
      - key: app.kubernetes.io/component
        operator: In
        values: [translator, reader, replay]
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: tgi}
      ports: [{port: 8080}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tgi
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: tgi}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: omos}
      ports: [{port: 8080}]
  # For the download of its model.
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}, {port: 443}]
