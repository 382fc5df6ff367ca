{{- $webConfig := include "ttcensus.webConfig" . -}}
# The namespace must allow hostPID and hostPath, which is the Pod Security level "privileged".
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ include "ttcensus.name" . }}
  labels: {{- include "ttcensus.selector" . | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "ttcensus.selector" . | nindent 6 }}
  updateStrategy:
    type: RollingUpdate
    rollingUpdate:
      # A second agent on a node's segment folder refuses to start.
      maxSurge: 0
      maxUnavailable: {{ .Values.maxUnavailable }}
  template:
    metadata:
      labels: {{- include "ttcensus.labels" (list . .Values.podLabels) | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      # The driver names only those holders of a card that are in the reader's PID namespace.
      hostPID: true
      automountServiceAccountToken: false
      # A Service named ttcensus would add variables that begin with TTCENSUS_.
      enableServiceLinks: false
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.nodeSelector }}
      nodeSelector: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.tolerations }}
      tolerations: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.affinity }}
      affinity: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
      securityContext:
        seccompProfile:
          type: RuntimeDefault
      initContainers:
        # Every user's decode writes to the folder, and its owner may remove their ended segments.
        - name: segment-folder
          {{- include "ttcensus.image" . | nindent 10 }}
          command: [install, -d, -m, "1777", -o, "10400", -g, "10400", /host/shm/ttcensus]
          {{- include "ttcensus.folderMaker" . | nindent 10 }}
          volumeMounts:
            - name: shm
              mountPath: /host/shm
        # The kubelet makes the folder for root.
        - name: state-folder
          {{- include "ttcensus.image" . | nindent 10 }}
          command: [install, -d, -m, "700", -o, "10400", -g, "10400", /var/lib/ttcensus]
          {{- include "ttcensus.folderMaker" . | nindent 10 }}
          volumeMounts:
            - name: state
              mountPath: /var/lib/ttcensus
      containers:
        - name: agent
          {{- include "ttcensus.image" . | nindent 10 }}
          args:
            - serve
            {{- range $name, $value := .Values.options }}
            {{- /* Helm reads a number as a float, and would write a million as 1e+06. */}}
            - {{ printf "--%s=%v" $name (kindIs "float64" $value | ternary (int64 $value) $value) | quote }}
            {{- end }}
            {{- if $webConfig }}
            - --web.config.file=/etc/ttcensus/web/web.yml
            {{- end }}
          env:
            - name: TTCENSUS_HOST_NAME
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
            - name: TTCENSUS_LISTEN
              value: ":{{ .Values.port }}"
            - name: TTCENSUS_DIR
              value: /host/shm/ttcensus
            - name: TTCENSUS_STATE_DIR
              value: /var/lib/ttcensus
            {{- range .Values.extraEnv }}
            {{- if has .name (list "TTCENSUS_LISTEN" "TTCENSUS_DIR" "TTCENSUS_WEB_CONFIG_FILE") }}
            {{- fail (printf "extraEnv sets %s, which the probes and mounts would not follow: remove it, and use port, tls or basicAuthUsers" .name) }}
            {{- end }}
            {{- end }}
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - name: metrics
              containerPort: {{ .Values.port }}
          readinessProbe:
            {{- include "ttcensus.probe" (list . "/-/ready") | nindent 12 }}
            timeoutSeconds: 5
          livenessProbe:
            {{- include "ttcensus.probe" (list . "/-/healthy") | nindent 12 }}
            initialDelaySeconds: 30
            timeoutSeconds: 5
          {{- with .Values.resources }}
          resources: {{- toYaml . | nindent 12 }}
          {{- end }}
          securityContext:
            runAsNonRoot: true
            runAsUser: 10400
            runAsGroup: 10400
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: shm
              mountPath: /host/shm
            - name: state
              mountPath: /var/lib/ttcensus
            - name: tmp
              mountPath: /tmp
            {{- if $webConfig }}
            - name: web
              mountPath: /etc/ttcensus/web
              readOnly: true
            {{- end }}
            {{- if .Values.tls.secretName }}
            - name: tls
              mountPath: /etc/ttcensus/tls
              readOnly: true
            {{- end }}
      volumes:
        # Not the segment folder alone: a mount of it would go stale if the folder were removed and made again.
        - name: shm
          hostPath:
            path: /dev/shm
            type: Directory
        - name: state
          hostPath:
            path: {{ quote .Values.statePath }}
            type: DirectoryOrCreate
        - name: tmp
          emptyDir:
            sizeLimit: 64Mi
        {{- if $webConfig }}
        - name: web
          secret:
            secretName: {{ include "ttcensus.webConfigName" . }}
        {{- end }}
        {{- with .Values.tls.secretName }}
        - name: tls
          secret:
            secretName: {{ quote . }}
        {{- end }}
