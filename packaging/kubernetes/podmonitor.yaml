# scripts/manifests makes this file from the chart in packaging/helm.
# For the Prometheus Operator. It needs the labels that your Prometheus's podMonitorSelector asks for.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: ttcensus
  labels:
    app.kubernetes.io/name: ttcensus
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/name: ttcensus
  podMetricsEndpoints:
    - port: metrics
      path: /metrics
      interval: 15s
      # Counters belong to the node and outlive the agent's pod, so its name and address must not be in their labels.
      # The namespace stays, since the Operator routes alerts by it.
      relabelings:
        - action: replace
          sourceLabels: [__meta_kubernetes_pod_node_name]
          targetLabel: instance
        - action: labeldrop
          regex: pod|container
