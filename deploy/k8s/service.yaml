apiVersion: v1
kind: Service
metadata:
  name: bayesd
spec:
  selector:
    app.kubernetes.io/name: bayesd
  ports:
    - {name: http, port: 80, targetPort: http}
