apiVersion: 1
providers:
  - name: Ringtrue
    type: file
    options:
      path: /etc/grafana/dashboards
