# For Compose. Rules and dashboards rely on the labels job="omos" and component.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: omos
    # A service's name resolves to all its replicas.
    dns_sd_configs:
      - {type: A, port: 8000, names: [gateway]}
      - {type: A, port: 8001, names: [translator, retriever, reader, letters, handoff]}
    relabel_configs:
      - {source_labels: [__meta_dns_name], target_label: component}
