apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: bayesd
spec:
  maxUnavailable: 1
  # A replica that is not ready serves no one, and should not hold up a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: bayesd
