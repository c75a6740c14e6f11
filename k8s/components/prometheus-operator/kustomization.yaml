# Scraping, alerts and dashboards for the Prometheus operator and Grafana's sidecar.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - pod-monitor.yaml
  - rules.yaml
  - ../../../deploy/grafana
patches:
  # By default, kube-prometheus-stack reads only objects that bear the name of its Helm release.
  - target: {kind: PodMonitor|PrometheusRule}
    patch: |
      - op: add
        path: /metadata/labels
        value: {release: kube-prometheus-stack}
