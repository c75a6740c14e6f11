apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: omos

resources:
  - namespace.yaml
  - gateway.yaml
  - workers.yaml
  - jobs.yaml
  - model-cache.yaml
  - ingress.yaml
  - disruption-budgets.yaml
  - network-policies.yaml

labels:
  - pairs: {app.kubernetes.io/name: omos}
    includeSelectors: false
    includeTemplates: true

# Their names carry a hash, so a changed setting replaces the pods.
configMapGenerator:
  # Components set theirs here: in omos-settings they would overwrite the overlay's.
  - name: omos-defaults
  - name: omos-settings
    literals:
      - OMOS_PUBLIC_URL=https://omos.example.org
      # Network policies admit only the ingress and Prometheus, whose addresses are in these.
      - OMOS_TRUSTED_PROXIES=10.0.0.0/8,100.64.0.0/10,172.16.0.0/12,192.168.0.0/16

# The files above hold what differs between the pods, and these what they share.
patches:
  - path: patches/pod.yaml
    target: {kind: Deployment|Job}
  - path: patches/scheduled-pod.yaml
    target: {kind: CronJob}
  - path: patches/service.yaml
    target: {kind: Deployment}
  - path: patches/worker.yaml
    target: {kind: Deployment, name: translator|retriever|reader|handoff|letters}
  - path: patches/models.yaml
    target: {kind: Deployment, name: translator|retriever|reader}
