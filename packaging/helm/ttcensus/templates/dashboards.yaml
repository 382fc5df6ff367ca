{{- $dashboards := .Values.dashboards }}
{{- if $dashboards.enabled }}
{{- range $path, $_ := .Files.Glob "dashboards/*.json" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "ttcensus.name" $ }}-dashboard-{{ base $path | trimPrefix "ttcensus-" | trimSuffix ".json" }}
  {{- with $dashboards.namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "ttcensus.labels" (list $ $dashboards.labels) | nindent 4 }}
  {{- with $dashboards.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
data:
  {{ base $path }}: | {{- $.Files.Get $path | trimSuffix "\n" | nindent 4 }}
{{- else }}
{{- fail "the chart has no dashboards: its folder \"dashboards\" is a link, so copy the chart with \"cp -rL\" or \"helm package\"" }}
{{- end }}
{{- end }}
