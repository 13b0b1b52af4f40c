# Only `critical` is meant to page, and it means that no Intent can move. Each `for` outlasts what
# the controller rides out by itself: a takeover, a rollout, minutes without the API server.
groups:
  - name: intentctl-controller
    rules:
      - alert: IntentctlDown
        expr: absent(intentctl_leader)
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: No replica of Intent Controller is being scraped.
          description: No Intent moves while it is down. Run `intentctl doctor`.
      - alert: IntentctlNoLeader
        # A shard whose pods are all gone has no series, so its last hour stands for it.
        expr: >-
          (max by (shard) (max_over_time(intentctl_leader[1h]))
          unless on (shard) (intentctl_leader == 1))
          and on () count(intentctl_leader)
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: A shard of Intent Controller has no leader.
          description: No Intent of shard "{{ $labels.shard }}" moves. Run `intentctl doctor`.
      - alert: IntentctlWatchUnhealthy
        expr: max by (resource) (intentctl_watch_healthy == 0)
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Intent Controller cannot follow a resource.
          description: Changes to {{ $labels.resource }} go unseen. Read the controller's log.
      - alert: IntentctlApiErrors
        expr: sum by (code) (rate(intentctl_api_errors_total[5m])) > 0.1
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: Intent Controller's requests keep failing.
          description: >-
            The API server keeps answering {{ $labels.code }}; 0 means no answer.
            For 401 and 403, run `intentctl doctor`.
      - alert: IntentctlCommitsStuck
        expr: max(intentctl_commit_lag_seconds) > 600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Intent Controller cannot store a plan.
          description: Search its log for "write failed". A quota or a webhook may be refusing it.
      - alert: IntentctlSaturated
        expr: max(intentctl_queue_depth) > 100
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Intent Controller has more work than it gets through.
          description: Look for a slow API server or a flood of Intents, or add a shard.
      - alert: IntentctlInternalErrors
        expr: sum(increase(intentctl_internal_errors_total[30m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Intent Controller has hit a fault of its own.
          description: Search its log for "job failed", and report the traceback.
      - alert: IntentctlGuardsBroken
        expr: >-
          sum by (reason)
          (intentctl_blocked_intents{reason=~"AdmissionNotEnforced|InvalidPolicy"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Intents are held back because a guard is missing or broken.
          description: "{{ $value }} are Blocked with {{ $labels.reason }}. Run `intentctl doctor`."
      - alert: IntentctlPlanLost
        expr: sum(increase(intentctl_plans_lost_total[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: A CapabilityPlan was deleted, forged or damaged.
          description: Search the log for "PlanLost", and run `intentctl verify` on that Intent.
      - alert: IntentctlNotifyFileInvalid
        expr: max(intentctl_notify_file_invalid) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Intent Controller cannot use notify.yaml.
          description: Search its log for "bad file of receivers", and mend the Secret.
      - alert: IntentctlNotificationsLost
        expr: sum by (receiver) (increase(intentctl_notifications_total{outcome!="Sent"}[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: Notifications were given up on.
          description: Receiver {{ $labels.receiver }} missed some. Run `intentctl inbox -A`.
  - name: intentctl-people
    rules:
      - alert: IntentctlOutcomeUnknown
        expr: sum(intentctl_blocked_intents{reason="OutcomeUnknown"}) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: A call waits for a person to say whether it happened.
          description: Find it with `intentctl inbox -A`, and settle it with `intentctl resolve`.
      - alert: IntentctlDecisionOverdue
        expr: max(intentctl_oldest_pending_decision_seconds) > 86400
        for: 15m
        labels: {severity: info}
        annotations:
          summary: A decision has waited for over a day.
          description: Run `intentctl inbox -A --all`.
      - alert: IntentctlReviewBacklogGrowing
        expr: >-
          sum(intentctl_pending_decisions) > 20
          and sum(intentctl_pending_decisions) > 1.5 * sum(intentctl_pending_decisions offset 4h)
        for: 1h
        labels: {severity: info}
        annotations:
          summary: Decisions open faster than people close them.
          description: "{{ $value }} are waiting. Add owners, or reserve less."
      - alert: IntentctlDeadLetters
        expr: sum(increase(intentctl_tasks_total{outcome="DeadLettered"}[1h])) > 0
        labels: {severity: info}
        annotations:
          summary: A call has used up its attempts.
          description: Search the log for "TaskDeadLettered", then run `intentctl retry`.
