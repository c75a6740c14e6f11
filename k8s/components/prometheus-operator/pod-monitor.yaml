# Not a ServiceMonitor, whose own label "service" would displace that of the queue metrics.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: omos
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: omos}
  jobLabel: app.kubernetes.io/name
  podMetricsEndpoints:
    - port: http
      interval: 15s
      relabelings:
        - sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component]
          targetLabel: component
