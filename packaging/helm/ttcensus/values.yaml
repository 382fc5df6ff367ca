# docs/guides/kubernetes.md has examples. values.schema.json refuses any value that is not here.

# No image is published: build one from the Dockerfile and push it.
image:
  repository: ttcensus
  # If empty, it is the chart's appVersion.
  tag: ""
  # If empty, it is Kubernetes's default for the tag.
  pullPolicy: ""
imagePullSecrets: []

# Add a label of the nodes that have cards. Helm merges it with these two.
nodeSelector:
  kubernetes.io/os: linux
  kubernetes.io/arch: amd64
tolerations:
  - operator: Exists
    effect: NoSchedule
affinity: {}
priorityClassName: ""
podLabels: {}
podAnnotations: {}
# How many nodes an upgrade leaves without an agent at once. No count is lost meanwhile.
maxUnavailable: 10%

# The heap may grow to a quarter of the memory limit, which is 256 MiB here.
resources:
  requests:
    cpu: 20m
    memory: 128Mi
  limits:
    memory: 1Gi

port: 10400
# The node's folder for the history, which outlives the pod and a reboot.
statePath: /var/lib/ttcensus
# Options of "ttcensus serve", without their dashes: max-series, retain, history-age, history-size, fit-window and
# old-driver-sensors.
options: {}
# More variables, as a container's env has them. For example OTEL_EXPORTER_OTLP_ENDPOINT or TTCENSUS_JAVA_OPTS.
extraEnv: []

tls:
  # A Secret with tls.crt and tls.key. Naming one turns TLS on.
  secretName: ""
  # Whether a client must show a certificate that ca.crt of that Secret has signed.
  requireClientCert: false
# Each user's bcrypt hash, from: htpasswd -nBC 10 ''
basicAuthUsers: {}

# This and prometheusRule need the Prometheus Operator's custom resources.
podMonitor:
  enabled: false
  # What your Prometheus's podMonitorSelector asks for.
  labels: {}
  interval: 15s
  # With TLS: a name in the agents' certificate. Prometheus reaches them by address, and a pod's address is not in the certificate.
  serverName: ""
  # With TLS: a Secret whose ca.crt has signed that certificate. If empty, it is tls.secretName.
  caSecretName: ""
  # With tls.requireClientCert: a Secret with Prometheus's own tls.crt and tls.key.
  clientCertSecretName: ""
  # With basicAuthUsers: a Secret with Prometheus's username and password.
  basicAuthSecretName: ""

prometheusRule:
  enabled: false
  # What your Prometheus's ruleSelector asks for.
  labels: {}

# One ConfigMap for each dashboard, which Grafana's sidecar loads.
dashboards:
  enabled: false
  # Where the sidecar looks. If empty, it is the release's namespace.
  namespace: ""
  labels:
    grafana_dashboard: "1"
  annotations: {}
