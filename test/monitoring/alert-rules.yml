rule_files: [../../deploy/prometheus/alerts.yml]
tests:
  - name: a healthy installation raises nothing
    interval: 1m
    input_series:
      - { series: 'ringtrue_dials_total{result="accepted"}', values: 0+60x20 }
      - { series: 'ringtrue_webhooks_total{type="call.hangup"}', values: 0+55x20 }
      - { series: 'ringtrue_repairs_total{kind="orphan"}', values: 3+0x20 }
      - { series: ringtrue_forwarding_lag_seconds, values: 1+0x20 }
      - { series: ringtrue_reconciliation_age_seconds, values: 50+0x20 }
      - { series: ringtrue_dialing_held, values: 0+0x20 }
      - { series: ringtrue_channels_in_use, values: 5+0x20 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 15m, exp_samples: [] }

  - name: each fault raises its alert, even with no webhook at all
    interval: 1m
    input_series:
      - { series: 'ringtrue_dials_total{result="accepted"}', values: 0+60x20 }
      - { series: 'ringtrue_repairs_total{kind="ghost"}', values: 0+0x10 1+0x10 }
      - { series: ringtrue_forwarding_lag_seconds, values: 0+60x20 }
      - { series: ringtrue_reconciliation_age_seconds, values: 0+60x20 }
      - { series: ringtrue_dialing_held, values: 1+0x20 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - { labels: '{alertname="RingtrueOrphanOrGhost"}', value: 1 }
          - { labels: '{alertname="RingtrueWebhooksMissing"}', value: 1 }
          - { labels: '{alertname="RingtrueForwardingLag"}', value: 1 }
          - { labels: '{alertname="RingtrueReconciliationOverdue"}', value: 1 }
          - { labels: '{alertname="RingtrueDialingHeld"}', value: 1 }
          - { labels: '{alertname="RingtrueDown"}', value: 1 }
