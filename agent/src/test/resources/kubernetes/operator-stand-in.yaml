# Stands in for the Prometheus Operator's custom resources, which no package holds. It has only the fields that are in
# use, and any other is refused. -Dttcensus.operatorCrds=DIR has the tests use the real ones.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: podmonitors.monitoring.coreos.com}
spec:
  group: monitoring.coreos.com
  scope: Namespaced
  names: {kind: PodMonitor, plural: podmonitors}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                jobLabel: &text {type: string}
                selector:
                  type: object
                  properties: {matchLabels: {type: object, additionalProperties: *text}}
                podMetricsEndpoints:
                  type: array
                  items:
                    type: object
                    properties:
                      port: *text
                      path: *text
                      interval: *text
                      scheme: {type: string, enum: [http, https]}
                      basicAuth:
                        type: object
                        properties:
                          username: &key {type: object, required: [key], properties: {name: *text, key: *text}}
                          password: *key
                      tlsConfig:
                        type: object
                        properties:
                          serverName: *text
                          ca: &source {type: object, properties: {secret: *key}}
                          cert: *source
                          keySecret: *key
                      relabelings:
                        type: array
                        items:
                          type: object
                          properties:
                            action: *text
                            sourceLabels: {type: array, items: *text}
                            targetLabel: *text
                            regex: *text
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: prometheusrules.monitoring.coreos.com}
spec:
  group: monitoring.coreos.com
  scope: Namespaced
  names: {kind: PrometheusRule, plural: prometheusrules}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                groups:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: &text {type: string}
                      interval: *text
                      rules:
                        type: array
                        items:
                          type: object
                          required: [expr]
                          properties:
                            alert: *text
                            record: *text
                            expr: {x-kubernetes-int-or-string: true}
                            for: *text
                            keep_firing_for: *text
                            labels: &texts {type: object, additionalProperties: *text}
                            annotations: *texts
