# Gauges and repairs come from Postgres and are the same on every process, hence max(). Other counters are summed.
groups:
  - name: ringtrue
    rules:
      - alert: RingtrueOrphanOrGhost
        expr: max by (kind) (increase(ringtrue_repairs_total{kind=~"orphan|ghost"}[10m])) > 0
        labels: { severity: warning }
        annotations:
          summary: 'A call was repaired as {{ $labels.kind }}. See "ringtrue repairs".'

      - alert: RingtrueWebhooksMissing
        expr: >
          (sum(increase(ringtrue_webhooks_total{type=~"call.answered|call.hangup"}[5m])) or vector(0))
          < 0.5 * (sum(increase(ringtrue_dials_total{result="accepted"}[5m])) >= 4)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Answered and hangup webhooks are below half of dials. Check that Telnyx reaches the relay.

      - alert: RingtrueForwardingLag
        expr: max(ringtrue_forwarding_lag_seconds) > 30
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: Stored webhooks are not taking effect. Check Temporal and the workers.

      - alert: RingtrueReconciliationOverdue
        expr: max(ringtrue_reconciliation_age_seconds) > 180
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No reconciliation has succeeded for 3 minutes. "ringtrue status" shows which check fails.

      - alert: RingtrueDialingHeld
        expr: max(ringtrue_dialing_held) == 1
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Dialing is held back by trouble at the carrier. "ringtrue status" says which.

      - alert: RingtrueDown
        expr: absent(ringtrue_channels_in_use)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No Ringtrue process is answering with its database.
