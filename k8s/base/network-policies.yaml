apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: deny-by-default
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
---
# By port alone, since a node's DNS cache and a managed database are not pods.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-dns-and-stores
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: omos}
  policyTypes: [Egress]
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - ports: [{port: 5432}, {port: 6379}, {port: 6380}]
---
# The CMS, translators, an LLM, webhooks, model and dataset downloads.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-other-services
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: omos}
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: NotIn, values: [letters, migrate, retention]}
  policyTypes: [Egress]
  egress:
    # Public addresses only, which leaves out the cloud's metadata service and your own network.
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock: {cidr: "2000::/3"}
      ports: [{port: 443}]
    - to:
        - namespaceSelector:
            matchLabels: {omos-backend: "true"}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-mail
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: omos, app.kubernetes.io/component: handoff}
  policyTypes: [Egress]
  egress:
    - ports: [{port: 25}, {port: 465}, {port: 587}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: from-ingress
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: omos, app.kubernetes.io/component: gateway}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {omos-ingress: "true"}
      ports: [{port: http}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: from-monitoring
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: omos}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {omos-monitoring: "true"}
      ports: [{port: http}]
