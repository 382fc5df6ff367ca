{{- with include "ttcensus.webConfig" . -}}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "ttcensus.webConfigName" $ }}
  labels: {{- include "ttcensus.selector" $ | nindent 4 }}
data:
  web.yml: {{ b64enc . }}
{{- end }}
