# Scales the busy workers by the wait of their oldest job. It needs KEDA and Prometheus.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [scaled-objects.yaml]
patches:
  - target: {kind: ScaledObject}
    patch: |
      - op: add
        path: /spec/triggers/0/metadata/serverAddress
        value: http://prometheus-operated.monitoring.svc:9090
      # An error keeps the replicas as they are, where a missing value would count as no wait.
      - op: add
        path: /spec/triggers/0/metadata/ignoreNullValues
        value: "false"
      # A new worker needs minutes to load, and the queue stays old meanwhile.
      - op: add
        path: /spec/advanced
        value:
          horizontalPodAutoscalerConfig:
            behavior:
              scaleUp:
                policies: [{type: Pods, value: 2, periodSeconds: 180}]
              scaleDown:
                stabilizationWindowSeconds: 900
                policies: [{type: Pods, value: 1, periodSeconds: 300}]
