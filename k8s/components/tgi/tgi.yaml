apiVersion: apps/v1
kind: Deployment
metadata:
  name: tgi
spec:
  strategy: {type: Recreate}
  progressDeadlineSeconds: 3900
  selector:
    matchLabels: {app.kubernetes.io/name: tgi}
  template:
    metadata:
      labels: {app.kubernetes.io/name: tgi}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
      containers:
        - name: tgi
          # 3.1.1 is reported to keep its Python where only root can read it. Try before raising.
          image: ghcr.io/huggingface/text-generation-inference:3.0.1
          args: [--hostname, 0.0.0.0, --port, "8080", --usage-stats, "off"]
          ports: [{name: http, containerPort: 8080}]
          envFrom:
            - configMapRef: {name: tgi-settings}
          env:
            - {name: HF_HOME, value: /data}
            # The image has no such user, and torch and Triton ask for a name and a home.
            - {name: USER, value: tgi}
            - {name: HOME, value: /tmp}
            # More talkative levels can log prompts.
            - {name: LOG_LEVEL, value: warn}
            - name: HF_TOKEN
              valueFrom:
                secretKeyRef: {name: tgi-keys, key: hf-token, optional: true}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          resources:
            requests: {cpu: "2", memory: 16Gi}
            limits: {memory: 32Gi, nvidia.com/gpu: 1}
          startupProbe:
            httpGet: {path: /health, port: http}
            timeoutSeconds: 5
            failureThreshold: 360
          readinessProbe:
            httpGet: {path: /health, port: http}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /health, port: http}
            timeoutSeconds: 10
            failureThreshold: 12
          volumeMounts:
            - {name: models, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
            - {name: shared-memory, mountPath: /dev/shm}
      volumes:
        - name: models
          persistentVolumeClaim: {claimName: tgi-models}
        - {name: tmp, emptyDir: {}}
        - name: shared-memory
          emptyDir: {medium: Memory, sizeLimit: 1Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: tgi
spec:
  selector: {app.kubernetes.io/name: tgi}
  ports: [{name: http, port: 8080, targetPort: http}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: tgi-models
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 50Gi}
