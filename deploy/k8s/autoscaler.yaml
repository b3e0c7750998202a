apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: bayesd
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: bayesd}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    # The queue is short, so a replica needs idle cores to absorb a burst.
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
  behavior:
    scaleDown:
      # Fits come in bursts; shrinking between them would refuse the next one.
      stabilizationWindowSeconds: 600
      policies:
        - {type: Pods, value: 1, periodSeconds: 120}
