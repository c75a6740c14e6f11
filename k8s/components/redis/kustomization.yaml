# One Redis server. It carries only wake-ups, so losing it costs time and no message.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [redis.yaml]
