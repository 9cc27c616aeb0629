apiVersion: 1
providers:
  - {name: Castline, type: file, options: {path: /dashboards}}
