# The Hugging Face cache. The first pod that needs a model downloads it, under a file lock.
# Without storage that several nodes can mount, add components/pod-model-cache.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: models
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 10Gi}
