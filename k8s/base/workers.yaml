# No replica counts, here or for the gateway: applying one would undo an autoscaler's work.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: translator
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: omos, app.kubernetes.io/component: translator}
  template:
    metadata:
      labels: {app.kubernetes.io/component: translator}
    spec:
      containers:
        - name: omos
          args: [worker, translator, --host, 0.0.0.0, --port, "8001"]
          resources:
            # For the local model. With remote back ends alone, the handoff's figures will do.
            requests: {cpu: "2", memory: 1Gi}
            limits: {memory: 5Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: retriever
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: omos, app.kubernetes.io/component: retriever}
  template:
    metadata:
      labels: {app.kubernetes.io/component: retriever}
    spec:
      containers:
        - name: omos
          args: [worker, retriever, --host, 0.0.0.0, --port, "8001"]
          resources:
            requests: {cpu: "1", memory: 768Mi}
            limits: {memory: 3Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: reader
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: omos, app.kubernetes.io/component: reader}
  template:
    metadata:
      labels: {app.kubernetes.io/component: reader}
    spec:
      containers:
        - name: omos
          args: [worker, reader, --host, 0.0.0.0, --port, "8001"]
          resources:
            requests: {cpu: "2", memory: 768Mi}
            limits: {memory: 3Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: handoff
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: omos, app.kubernetes.io/component: handoff}
  template:
    metadata:
      labels: {app.kubernetes.io/component: handoff}
    spec:
      containers:
        - name: omos
          args: [worker, handoff, --host, 0.0.0.0, --port, "8001"]
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 768Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: letters
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: omos, app.kubernetes.io/component: letters}
  template:
    metadata:
      labels: {app.kubernetes.io/component: letters}
    spec:
      containers:
        - name: omos
          args: [worker, letters, --host, 0.0.0.0, --port, "8001"]
          resources:
            requests: {cpu: "1", memory: 512Mi}
            # Opening a page and recognising its text may take 1 GB each.
            limits: {memory: 2560Mi}
