apiVersion: apps/v1
kind: Deployment
metadata:
  name: bayesd
spec:
  # No replicas: the autoscaler owns the count, which each apply would otherwise reset.
  strategy:
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}
  selector:
    matchLabels:
      app.kubernetes.io/name: bayesd
  template:
    metadata:
      labels:
        app.kubernetes.io/name: bayesd
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
    spec:
      automountServiceAccountToken: false
      # A Service named bayesd would otherwise inject variables that begin with BAYESD_.
      enableServiceLinks: false
      # Longer than the drain delay and the server's grace period (70 s) together.
      terminationGracePeriodSeconds: 80
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: bayesd
      containers:
        - name: bayesd
          image: bayesd
          env:
            # Time for the cluster to stop routing here before the listener closes.
            - {name: BAYESD_DRAIN_DELAY, value: 5s}
          ports:
            - {name: http, containerPort: 8080}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
          # The server admits work by its limits, so the requests guarantee all of them.
          # Requests may reserve 55% of the memory: 1.18 GB, enough for a million rows of ten columns.
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {cpu: "2", memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
