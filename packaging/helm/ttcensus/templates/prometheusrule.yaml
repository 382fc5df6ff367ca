{{- if .Values.prometheusRule.enabled }}
{{- $groups := list }}
{{- range $path, $_ := .Files.Glob "rules/*.yml" }}
{{- $groups = concat $groups ($.Files.Get $path | fromYaml).groups }}
{{- else }}
{{- fail "the chart has no rules: its folder \"rules\" is a link, so copy the chart with \"cp -rL\" or \"helm package\"" }}
{{- end -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "ttcensus.name" . }}
  labels: {{- include "ttcensus.labels" (list . .Values.prometheusRule.labels) | nindent 4 }}
spec:
  groups: {{- toYaml $groups | nindent 4 }}
{{- end }}
