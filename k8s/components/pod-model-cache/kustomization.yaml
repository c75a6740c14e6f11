# For clusters without ReadWriteMany storage: each new pod downloads its own model.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - patch: |
      $patch: delete
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: models}
  - target: {kind: Deployment, name: translator|retriever|reader}
    patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: any}
      spec:
        template:
          spec:
            volumes: [{name: models, persistentVolumeClaim: null, emptyDir: {}}]
  - patch: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: replay}
      spec:
        jobTemplate:
          spec:
            template:
              spec:
                volumes: [{name: models, persistentVolumeClaim: null, emptyDir: {}}]
