# One PostgreSQL server, with no replica and no backup of its own.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [postgres.yaml]
