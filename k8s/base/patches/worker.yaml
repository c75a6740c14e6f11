apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  # A first start downloads a model and indexes the guides.
  progressDeadlineSeconds: 3600
  template:
    spec:
      containers:
        - name: omos
          ports: [{name: http, containerPort: 8001}]
          # /healthz is 200 while models load, so no slow download or index gets a worker killed.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 120
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
