{{- $monitor := .Values.podMonitor }}
{{- if $monitor.enabled -}}
# For the Prometheus Operator. It needs the labels that your Prometheus's podMonitorSelector asks for.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "ttcensus.name" . }}
  labels: {{- include "ttcensus.labels" (list . $monitor.labels) | nindent 4 }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {{- include "ttcensus.selector" . | nindent 6 }}
  podMetricsEndpoints:
    - port: metrics
      path: /metrics
      interval: {{ $monitor.interval }}
      {{- if .Values.tls.secretName }}
      scheme: https
      tlsConfig:
        serverName: {{ $monitor.serverName | required "Prometheus could not verify the agents: set podMonitor.serverName to a name in the certificate of tls.secretName" | quote }}
        ca:
          secret: {name: {{ $monitor.caSecretName | default .Values.tls.secretName | quote }}, key: ca.crt}
        {{- if .Values.tls.requireClientCert }}
        {{- $secret := $monitor.clientCertSecretName | required "the agents would refuse Prometheus, because of tls.requireClientCert: set podMonitor.clientCertSecretName to a Secret with its tls.crt and tls.key" }}
        cert:
          secret: {name: {{ quote $secret }}, key: tls.crt}
        keySecret: {name: {{ quote $secret }}, key: tls.key}
        {{- end }}
      {{- end }}
      {{- if .Values.basicAuthUsers }}
      {{- $secret := $monitor.basicAuthSecretName | required "the agents would refuse Prometheus, because of basicAuthUsers: set podMonitor.basicAuthSecretName to a Secret with its username and password" }}
      basicAuth:
        username: {name: {{ quote $secret }}, key: username}
        password: {name: {{ quote $secret }}, key: password}
      {{- end }}
      # Counters belong to the node and outlive the agent's pod, so its name and address must not be in their labels.
      # The namespace stays, since the Operator routes alerts by it.
      relabelings:
        - action: replace
          sourceLabels: [__meta_kubernetes_pod_node_name]
          targetLabel: instance
        - action: labeldrop
          regex: pod|container
{{- end }}
