apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: omos, app.kubernetes.io/component: gateway}
  template:
    metadata:
      labels: {app.kubernetes.io/component: gateway}
    spec:
      containers:
        - name: omos
          args: [gateway, --host, 0.0.0.0, --port, "8000"]
          ports: [{name: http, containerPort: 8000}]
          resources:
            requests: {cpu: 250m, memory: 384Mi}
            # It opens two uploaded files at once, each in at most 1 GB.
            limits: {memory: 3Gi}
          startupProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 120
          # Not /readyz: without its database a gateway must stay reachable, because its 503
          # carries the emergency numbers and that of the ingress does not.
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          lifecycle:
            # The ingress goes on sending for a moment after a pod is told to stop.
            preStop:
              sleep: {seconds: 10}
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  selector: {app.kubernetes.io/name: omos, app.kubernetes.io/component: gateway}
  ports: [{name: http, port: 80, targetPort: http}]
