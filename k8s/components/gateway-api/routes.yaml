# A Gateway and a class of its own: the API cannot switch a shared proxy's logs off for one route.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: omos
spec:
  gatewayClassName: omos
  listeners:
    - name: https
      protocol: HTTPS
      port: 443
      hostname: omos.example.org
      tls:
        mode: Terminate
        certificateRefs: [{name: omos-tls}]
    - name: http
      protocol: HTTP
      port: 80
      hostname: omos.example.org
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: omos
spec:
  parentRefs: [{name: omos, sectionName: https}]
  rules:
    # Only what is listed is public. /metrics, the probes and the CMS's routes are not.
    - matches:
        - path: {type: Exact, value: /}
        - path: {type: PathPrefix, value: /answers}
        - path: {type: PathPrefix, value: /api}
        - path: {type: PathPrefix, value: /inbox}
        - path: {type: Exact, value: /letters.json}
        - path: {type: PathPrefix, value: /mail}
        - path: {type: Exact, value: /notes.webmanifest}
        - path: {type: PathPrefix, value: /static}
      backendRefs: [{name: gateway, port: 80}]
      # Live updates are responses that never end, and Envoy would cut them after 15 seconds.
      timeouts: {request: 0s}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: to-https
spec:
  parentRefs: [{name: omos, sectionName: http}]
  rules:
    - filters:
        - type: RequestRedirect
          requestRedirect: {scheme: https, statusCode: 301}
