apiVersion: 1
providers:
  - name: ttcensus
    folder: ttcensus
    type: file
    options:
      path: /etc/grafana/dashboards
