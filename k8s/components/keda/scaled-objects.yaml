# Every gateway reports the same age, hence max. An age is not shared out among replicas, hence Value.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: translator
spec:
  scaleTargetRef: {name: translator}
  minReplicaCount: 2
  maxReplicaCount: 6
  triggers:
    - type: prometheus
      metricType: Value
      metadata:
        query: max(avg_over_time(omos_queue_age_seconds{service="translator"}[1m]))
        threshold: "3"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: retriever
spec:
  scaleTargetRef: {name: retriever}
  minReplicaCount: 2
  maxReplicaCount: 4
  triggers:
    - type: prometheus
      metricType: Value
      metadata:
        query: max(avg_over_time(omos_queue_age_seconds{service="retriever"}[1m]))
        threshold: "3"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: reader
spec:
  scaleTargetRef: {name: reader}
  minReplicaCount: 2
  maxReplicaCount: 10
  triggers:
    - type: prometheus
      metricType: Value
      metadata:
        query: max(avg_over_time(omos_queue_age_seconds{service="reader"}[1m]))
        threshold: "3"
---
# Every gateway reports the same age, hence max. An age is not shared out among replicas, hence Value.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: letters
spec:
  scaleTargetRef: {name: letters}
  minReplicaCount: 2
  maxReplicaCount: 6
  triggers:
    - type: prometheus
      metricType: Value
      metadata:
        query: max(avg_over_time(omos_queue_age_seconds{service="letters"}[1m]))
        # One page takes several seconds.
        threshold: "10"
