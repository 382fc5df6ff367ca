{{/* It always has "ttcensus" in it. A release's name has at most 53 characters, so this fits a label. */}}
{{- define "ttcensus.name" -}}
{{ .Release.Name }}{{ if not (contains "ttcensus" .Release.Name) }}-ttcensus{{ end }}
{{- end }}

{{/*
A DaemonSet's selector cannot change, so the release "ttcensus" uses the same one as the plain manifests, and can take
them over. Every other release has its own value, so that none selects another's pods. It is also Prometheus's job name.
*/}}
{{- define "ttcensus.selector" -}}
app.kubernetes.io/name: {{ include "ttcensus.name" . }}
{{- end }}

{{/* Takes the root context and the user's labels. */}}
{{- define "ttcensus.labels" -}}
{{- $ours := include "ttcensus.selector" (first .) | fromYaml }}
{{- merge $ours (last . | default dict) | toYaml }}
{{- end }}

{{- define "ttcensus.image" -}}
image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | toYaml }}
{{- with .Values.image.pullPolicy }}
imagePullPolicy: {{ . }}
{{- end }}
{{- end }}

{{/* What --web.config.file reads. Empty without TLS and passwords. */}}
{{- define "ttcensus.webConfig" -}}
{{- /* Checked here, since a schema error would print the value, which may be a password. */}}
{{- range $user, $hash := .Values.basicAuthUsers }}
{{- if not (regexMatch `^\$2[aby]\$(0[4-9]|[12]\d|3[01])\$[./A-Za-z0-9]{53}$` $hash) }}
{{- fail (printf "basicAuthUsers.%s is not a bcrypt hash: give what follows the colon in the output of: htpasswd -nBC 10 ''" $user) }}
{{- end }}
{{- end }}
{{- if .Values.tls.secretName -}}
tls_server_config:
  cert_file: ../tls/tls.crt
  key_file: ../tls/tls.key
  {{- if .Values.tls.requireClientCert }}
  client_auth_type: RequireAndVerifyClientCert
  client_ca_file: ../tls/ca.crt
  {{- end }}
{{ else if .Values.tls.requireClientCert }}
{{- fail "tls.requireClientCert needs TLS: set tls.secretName to a Secret with tls.crt, tls.key and ca.crt" }}
{{- end }}
{{- with .Values.basicAuthUsers -}}
basic_auth_users: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{/*
The name has a hash of the content. Otherwise a running agent would start to require passwords while its pod still has
the old health probes, and the agents on all nodes would be killed at once.
*/}}
{{- define "ttcensus.webConfigName" -}}
{{ include "ttcensus.name" . }}-web-{{ include "ttcensus.webConfig" . | sha256sum | trunc 10 }}
{{- end }}

{{/*
Takes the root context and a path. The kubelet has no certificate to show, and could send only a password that anyone
who may see the pod can read. If either is required, the probe is a TCP connection.
*/}}
{{- define "ttcensus.probe" -}}
{{- $values := (first .).Values }}
{{- if or $values.basicAuthUsers $values.tls.requireClientCert -}}
tcpSocket:
  port: metrics
{{- else -}}
httpGet:
  path: {{ last . }}
  port: metrics
  {{- if $values.tls.secretName }}
  scheme: HTTPS
  {{- end }}
{{- end }}
{{- end }}

{{- define "ttcensus.folderMaker" -}}
securityContext:
  runAsUser: 0
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
    add: [CHOWN, FOWNER]
{{- end }}
