# Every process also migrates at its start, under a lock, so nothing has to wait for this Job.
# It is the one place to watch a migration and read why it failed.
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
spec:
  # A Job cannot be changed, so it has to be gone before the next release is applied.
  ttlSecondsAfterFinished: 300
  template:
    metadata:
      labels: {app.kubernetes.io/component: migrate}
    spec:
      restartPolicy: Never
      containers:
        - name: omos
          args: [db, migrate]
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 512Mi}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: guide-sync
spec:
  schedule: "17 3 * * *"
  jobTemplate:
    spec:
      activeDeadlineSeconds: 7200
      template:
        metadata:
          labels: {app.kubernetes.io/component: guide-sync}
        spec:
          containers:
            - name: omos
              args: [guide, sync]
              resources:
                requests: {cpu: 250m, memory: 384Mi}
                limits: {memory: 1Gi}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: retention
spec:
  schedule: "47 3 * * *"
  jobTemplate:
    spec:
      activeDeadlineSeconds: 3600
      template:
        metadata:
          labels: {app.kubernetes.io/component: retention}
        spec:
          containers:
            - name: omos
              args: [db, expire]
              resources:
                requests: {cpu: 100m, memory: 256Mi}
                limits: {memory: 512Mi}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: replay
spec:
  schedule: "17 4 * * *"
  jobTemplate:
    spec:
      activeDeadlineSeconds: 7200
      template:
        metadata:
          labels: {app.kubernetes.io/component: replay}
        spec:
          containers:
            - name: omos
              args: [eval, reader, --json]
              env:
                - {name: OMOS_RECORD_EVALUATIONS, value: "true"}
                - {name: OMP_NUM_THREADS, value: "1"}
              resources:
                requests: {cpu: 500m, memory: 1536Mi}
                limits: {memory: 3Gi}
              volumeMounts: [{name: models, mountPath: /models}]
          volumes:
            - name: models
              persistentVolumeClaim: {claimName: models}
