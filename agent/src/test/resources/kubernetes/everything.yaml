# Every value, away from its default. The password is "correct horse".
image: {repository: "registry.example:5000/ops/ttcensus", tag: "1.10", pullPolicy: Always}
imagePullSecrets: [{name: registry}]
nodeSelector: {example.com/tenstorrent: "true"}
tolerations: [{key: cards, operator: Exists}]
affinity:
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: Exists}]}]
priorityClassName: monitoring
podLabels: {team: "no", app.kubernetes.io/name: other}
podAnnotations: {note: "a: {{ b }} # c"}
maxUnavailable: 2
resources: {requests: {cpu: 0.1}, limits: {memory: 2Gi}}
port: 9400
statePath: /srv/census
options: {max-series: 1000000, retain: 0, fit-window: 10m, old-driver-sensors: true}
extraEnv: [{name: OTEL_SDK_DISABLED, value: "true"}]
tls: {secretName: server, requireClientCert: true}
basicAuthUsers: {prometheus: "$2b$04$.XSvueIfQIU.VNJPD48QmeJOGtAtLc25ZUP2JVQQ2ZUM1oZOEs7PC"}
podMonitor:
  enabled: true
  labels: {release: stack}
  interval: 1s
  serverName: server.example
  caSecretName: trust
  clientCertSecretName: client
  basicAuthSecretName: login
prometheusRule: {enabled: true, labels: {release: stack}}
dashboards: {enabled: true, namespace: default, labels: {team: ops}, annotations: {grafana_folder: ttcensus}}
