# scripts/manifests makes this file from the chart in packaging/helm.
# The namespace must allow hostPID and hostPath, which is the Pod Security level "privileged".
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: ttcensus
  labels:
    app.kubernetes.io/name: ttcensus
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: ttcensus
  updateStrategy:
    type: RollingUpdate
    rollingUpdate:
      # A second agent on a node's segment folder refuses to start.
      maxSurge: 0
      maxUnavailable: 10%
  template:
    metadata:
      labels:
        app.kubernetes.io/name: ttcensus
    spec:
      # The driver names only those holders of a card that are in the reader's PID namespace.
      hostPID: true
      automountServiceAccountToken: false
      # A Service named ttcensus would add variables that begin with TTCENSUS_.
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/arch: amd64
        kubernetes.io/os: linux
      tolerations:
        - effect: NoSchedule
          operator: Exists
      securityContext:
        seccompProfile:
          type: RuntimeDefault
      initContainers:
        # Every user's decode writes to the folder, and its owner may remove their ended segments.
        - name: segment-folder
          image: ttcensus:0.1.0
          command: [install, -d, -m, "1777", -o, "10400", -g, "10400", /host/shm/ttcensus]
          securityContext:
            runAsUser: 0
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
              add: [CHOWN, FOWNER]
          volumeMounts:
            - name: shm
              mountPath: /host/shm
        # The kubelet makes the folder for root.
        - name: state-folder
          image: ttcensus:0.1.0
          command: [install, -d, -m, "700", -o, "10400", -g, "10400", /var/lib/ttcensus]
          securityContext:
            runAsUser: 0
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
              add: [CHOWN, FOWNER]
          volumeMounts:
            - name: state
              mountPath: /var/lib/ttcensus
      containers:
        - name: agent
          image: ttcensus:0.1.0
          args:
            - serve
          env:
            - name: TTCENSUS_HOST_NAME
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
            - name: TTCENSUS_LISTEN
              value: ":10400"
            - name: TTCENSUS_DIR
              value: /host/shm/ttcensus
            - name: TTCENSUS_STATE_DIR
              value: /var/lib/ttcensus
          ports:
            - name: metrics
              containerPort: 10400
          readinessProbe:
            httpGet:
              path: /-/ready
              port: metrics
            timeoutSeconds: 5
          livenessProbe:
            httpGet:
              path: /-/healthy
              port: metrics
            initialDelaySeconds: 30
            timeoutSeconds: 5
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 20m
              memory: 128Mi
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
      volumes:
        # Not the segment folder alone: a mount of it would go stale if the folder were removed and made again.
        - name: shm
          hostPath:
            path: /dev/shm
            type: Directory
        - name: state
          hostPath:
            path: "/var/lib/ttcensus"
            type: DirectoryOrCreate
        - name: tmp
          emptyDir:
            sizeLimit: 64Mi
