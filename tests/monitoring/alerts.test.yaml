# For `promtool test rules`.
rule_files: [../../charts/intent-controller/monitoring/alerts.yaml]
tests:
  - name: a takeover, a five-minute outage and a burst of work raise nothing
    interval: 1m
    input_series:
      - {series: 'intentctl_leader{shard="default", pod="a"}', values: 1x9 0x4 stale}
      - {series: 'intentctl_leader{shard="default", pod="b"}', values: 0x14 1x45}
      - {series: 'intentctl_watch_healthy{resource="intents"}', values: 1x9 0x4 1x45}
      - {series: 'intentctl_api_errors_total{code="0"}', values: 0x9 600+600x4 3000x45}
      - {series: intentctl_commit_lag_seconds, values: 0x9 60+60x4 0x45}
      - {series: intentctl_queue_depth, values: 0x9 2000x14 0x35}
      - {series: 'intentctl_blocked_intents{reason="AdmissionNotEnforced"}', values: 0x9 9x5 0x45}
      - {series: 'intentctl_blocked_intents{reason="PermissionDenied"}', values: 7x60}
      - {series: 'intentctl_notifications_total{receiver="a", outcome="Sent"}', values: 0+5x60}
      - {series: intentctl_pending_decisions, values: 40x60}
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[1h])
        eval_time: 1h
        exp_samples: []

  - name: nothing is scraped any more, which pages once
    interval: 1m
    input_series:
      - {series: 'intentctl_leader{shard="default"}', values: 1x4 stale}
    promql_expr_test:
      - expr: count by (alertname, severity) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="IntentctlDown", severity="critical"}', value: 1}

  - name: one shard has only standbys, and another no pod
    interval: 1m
    input_series:
      - {series: 'intentctl_leader{shard="default"}', values: 1x20}
      - {series: 'intentctl_leader{shard="east"}', values: 0x20}
      - {series: 'intentctl_leader{shard="west"}', values: 1x4 stale}
    promql_expr_test:
      - expr: count by (alertname, shard) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="IntentctlNoLeader", shard="east"}', value: 1}
          - {labels: '{alertname="IntentctlNoLeader", shard="west"}', value: 1}

  - name: every other lasting fault raises its alert, and none of them pages
    interval: 1m
    input_series:
      - {series: 'intentctl_leader{shard="default"}', values: 1x360}
      - {series: 'intentctl_watch_healthy{resource="intents"}', values: 0x360}
      - {series: 'intentctl_api_errors_total{code="403"}', values: 0+30x360}
      - {series: intentctl_commit_lag_seconds, values: 0+60x360}
      - {series: intentctl_queue_depth, values: 500x360}
      - {series: intentctl_internal_errors_total, values: 0x349 1x10}
      - {series: intentctl_plans_lost_total, values: 0x349 1x10}
      - {series: 'intentctl_blocked_intents{reason="InvalidPolicy"}', values: 1x360}
      - {series: 'intentctl_blocked_intents{reason="OutcomeUnknown"}', values: 1x360}
      - {series: intentctl_notify_file_invalid, values: 1x360}
      - {series: 'intentctl_notifications_total{receiver="a", outcome="Dropped"}', values: 0+1x360}
      - {series: intentctl_oldest_pending_decision_seconds, values: 80000+60x360}
      - {series: intentctl_pending_decisions, values: 0+1x360}
      - {series: 'intentctl_tasks_total{outcome="DeadLettered"}', values: 0x349 1x10}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing", severity!="critical"})
        eval_time: 6h
        exp_samples:
          - {labels: '{alertname="IntentctlWatchUnhealthy"}', value: 1}
          - {labels: '{alertname="IntentctlApiErrors"}', value: 1}
          - {labels: '{alertname="IntentctlCommitsStuck"}', value: 1}
          - {labels: '{alertname="IntentctlSaturated"}', value: 1}
          - {labels: '{alertname="IntentctlInternalErrors"}', value: 1}
          - {labels: '{alertname="IntentctlGuardsBroken"}', value: 1}
          - {labels: '{alertname="IntentctlPlanLost"}', value: 1}
          - {labels: '{alertname="IntentctlNotifyFileInvalid"}', value: 1}
          - {labels: '{alertname="IntentctlNotificationsLost"}', value: 1}
          - {labels: '{alertname="IntentctlOutcomeUnknown"}', value: 1}
          - {labels: '{alertname="IntentctlDecisionOverdue"}', value: 1}
          - {labels: '{alertname="IntentctlReviewBacklogGrowing"}', value: 1}
          - {labels: '{alertname="IntentctlDeadLetters"}', value: 1}
      - expr: ALERTS{severity="critical"}
        eval_time: 6h
        exp_samples: []
