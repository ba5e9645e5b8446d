groups:
  - name: fleetgen
    rules:
      - alert: FleetgenDown
        expr: absent(fleetgen_policies)
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "No hub is leading, so nothing is generated or repaired."}
      - alert: FleetgenShardDown
        expr: count(count by (shard) (fleetgen_shards)) < max(fleetgen_shards)
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "A shard has no leader, so its members are not served."}
      - alert: FleetgenMemberNotReady
        expr: fleetgen_member_ready == 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Member {{ $labels.member }} is not Ready. `hub status` says why."}
      - alert: FleetgenPolicyNotReady
        expr: fleetgen_policy_status{ready="false"}
        for: 30m
        labels: {severity: warning}
        annotations: {summary: "Policy {{ $labels.policy }} is failing. `hub status {{ $labels.policy }} --all` says why."}
      - alert: FleetgenDeletionsHeld
        expr: fleetgen_policy_held_deletions > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $value }} deletions wait for `hub approve {{ $labels.policy }}`."}
      - alert: FleetgenKeepsRepairing
        expr: sum by (policy) (increase(fleetgen_policy_repairs_total[15m])) > 30
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "Something keeps editing the objects of policy {{ $labels.policy }}. The audit log says what."}
      - alert: FleetgenQueueBacklog
        expr: fleetgen_queue_depth > 0 and on (member) fleetgen_member_ready == 1
        for: 30m
        labels: {severity: warning}
        annotations: {summary: "The queue of member {{ $labels.member }} does not drain."}
