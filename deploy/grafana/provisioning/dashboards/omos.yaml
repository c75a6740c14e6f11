apiVersion: 1
providers:
  - name: OMoS
    folder: OMoS
    type: file
    options: {path: /etc/grafana/dashboards}
