apiVersion: apps/v1
kind: Deployment
metadata:
  name: reader
spec:
  # An extra pod would wait for ever for a GPU that the old one holds.
  strategy:
    rollingUpdate: {maxUnavailable: 1, maxSurge: 0}
  template:
    spec:
      tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
      containers:
        - name: omos
          image: omos-cuda:local
          # Questions that are read at the same time share a pass of the model.
          args: [worker, reader, --host, 0.0.0.0, --port, "8001", --threads, "8"]
          resources:
            requests: {memory: 3Gi}
            limits: {memory: 6Gi, nvidia.com/gpu: 1}
