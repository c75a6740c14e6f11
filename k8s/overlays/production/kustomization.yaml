# Two or more of every OMoS service, on a PostgreSQL that you run and back up elsewhere.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: omos

resources: [../../base]
components:
  # Without these two, an Ingress takes their place.
  - ../../components/gateway-api
  - ../../components/envoy-gateway
  - ../../components/redis
  - ../../components/prometheus-operator
  - ../../components/keda

images:
  - {name: omos, newName: omos, newTag: local}

# KEDA sets the other four. Without it, list them here.
replicas:
  - {name: gateway, count: 3}
  - {name: handoff, count: 2}

configMapGenerator:
  - name: omos-settings
    behavior: merge
    literals:
      - OMOS_PUBLIC_URL=https://omos.example.org
      - OMOS_REGIONS=augsburg,lkaugsburg

patches:
  # Only for an Ingress. The Gateway takes its host name from OMOS_PUBLIC_URL.
  - target: {kind: Ingress}
    patch: |
      - {op: replace, path: /spec/rules/0/host, value: omos.example.org}
      - {op: replace, path: /spec/tls/0/hosts/0, value: omos.example.org}
