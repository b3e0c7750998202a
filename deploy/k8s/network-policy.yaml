apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: bayesd
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: bayesd
  # Egress has no rules: the server calls nothing, not even DNS.
  policyTypes: [Ingress, Egress]
  ingress:
    - ports:
        - {port: http, protocol: TCP}
      from:
        # Labelled pods of this namespace. Kustomize would add bayesd's own label to a matchLabels here.
        - podSelector:
            matchExpressions:
              - {key: bayesd-client, operator: In, values: ["true"]}
        # Every pod of a labelled namespace, such as Prometheus's or an ingress controller's.
        - namespaceSelector:
            matchLabels:
              bayesd-client: "true"
