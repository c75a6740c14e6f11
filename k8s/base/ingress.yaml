# For clusters without the Gateway API. The overlays replace it with components/gateway-api.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: omos
  # For another controller, set the same things in its own way.
  annotations:
    # Live updates are responses that never end.
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    # Editors upload files of up to 20 MB.
    nginx.ingress.kubernetes.io/proxy-body-size: 21m
    # Some paths hold a credential, and addresses are personal data.
    nginx.ingress.kubernetes.io/enable-access-log: "false"
    # The error log quotes both whenever a gateway fails, and only a snippet switches it off.
    nginx.ingress.kubernetes.io/configuration-snippet: error_log /dev/null;
spec:
  tls:
    - hosts: [omos.example.org]
      secretName: omos-tls
  rules:
    - host: omos.example.org
      http:
        # Only what is listed is public. /metrics, the probes and the CMS's routes are not.
        paths:
          - {path: /, pathType: Exact, backend: &gateway {service: {name: gateway, port: {name: http}}}}
          - {path: /answers, pathType: Prefix, backend: *gateway}
          - {path: /api, pathType: Prefix, backend: *gateway}
          - {path: /inbox, pathType: Prefix, backend: *gateway}
          - {path: /letters.json, pathType: Exact, backend: *gateway}
          - {path: /mail, pathType: Prefix, backend: *gateway}
          - {path: /notes.webmanifest, pathType: Exact, backend: *gateway}
          - {path: /static, pathType: Prefix, backend: *gateway}
