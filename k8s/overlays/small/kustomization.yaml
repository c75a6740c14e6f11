# One of everything on a single node, with its own PostgreSQL and Redis.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: omos

resources: [../../base]
components:
  # Without these two, an Ingress takes their place.
  - ../../components/gateway-api
  - ../../components/envoy-gateway
  - ../../components/postgres
  - ../../components/redis

images:
  - {name: omos, newName: omos, newTag: local}

configMapGenerator:
  - name: omos-settings
    behavior: merge
    literals:
      - OMOS_PUBLIC_URL=https://omos.example.org
      - OMOS_REGIONS=augsburg

patches:
  # Only for an Ingress. The Gateway takes its host name from OMOS_PUBLIC_URL.
  - target: {kind: Ingress}
    patch: |
      - {op: replace, path: /spec/rules/0/host, value: omos.example.org}
      - {op: replace, path: /spec/tls/0/hosts/0, value: omos.example.org}
  - target: {kind: PersistentVolumeClaim, name: models}
    patch: |
      - {op: replace, path: /spec/accessModes, value: [ReadWriteOnce]}
  # A small node has no room for a second copy of a model. Questions wait during an update.
  - target: {kind: Deployment, name: translator|retriever|reader}
    patch: |
      - {op: replace, path: /spec/strategy/rollingUpdate, value: {maxUnavailable: 1, maxSurge: 0}}
      - {op: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 500m}
  - target: {kind: Deployment, name: letters}
    patch: |
      - {op: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 50m}
