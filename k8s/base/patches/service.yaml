# What the gateway and the workers share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    spec:
      terminationGracePeriodSeconds: 40
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: omos}
          # Spreads the replicas of one release of one service.
          matchLabelKeys: [pod-template-hash]
      containers:
        - name: omos
          env:
            - name: OMOS_REDIS_URL
              valueFrom:
                secretKeyRef: {name: omos-stores, key: redis-url}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
