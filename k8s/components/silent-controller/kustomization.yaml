# For an ingress controller that allows no snippets, and whose own error log is switched off.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: Ingress}
    patch: |
      - {op: remove, path: /metadata/annotations/nginx.ingress.kubernetes.io~1configuration-snippet}
