# Unit tests for promtool. Each alert must be silent just before its time, and fire for the right series after it.
rule_files: [../../../charts/fleetgen/files/alerts.yaml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - {series: 'fleetgen_policies{ready="false"}', values: 0+0x60}
      - {series: 'fleetgen_shards{shard="0"}', values: 2+0x60}
      - {series: 'fleetgen_shards{shard="1"}', values: 2+0x60}
      - {series: 'fleetgen_member_ready{member="a"}', values: 1+0x60}
      - {series: 'fleetgen_queue_depth{member="a"}', values: 0+0x60}
      - {series: 'fleetgen_policy_status{policy="p",ready="pending"}', values: 1+0x60}
      - {series: 'fleetgen_policy_held_deletions{policy="p"}', values: 0+0x60}
      - {series: 'fleetgen_policy_repairs_total{policy="p"}', values: 0+1x60}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 60m, exp_samples: []}
  - interval: 1m
    input_series:
      - {series: 'fleetgen_shards{shard="0",pod="old"}', values: 2+0x60}
      - {series: 'fleetgen_shards{shard="0",pod="new"}', values: 2+0x60}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertstate="firing"})', eval_time: 4m, exp_samples: []}
      - {expr: 'count(ALERTS{alertstate="firing",alertname="FleetgenDown"})', eval_time: 6m, exp_samples: [{labels: "{}", value: 1}]}
      - {expr: 'count(ALERTS{alertstate="firing",alertname="FleetgenShardDown"})', eval_time: 6m, exp_samples: [{labels: "{}", value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'fleetgen_policies{ready="false"}', values: 1+0x60}
      - {series: 'fleetgen_policy_status{policy="p",ready="false"}', values: 1+0x60}
      - {series: 'fleetgen_policy_status{policy="q",ready="true"}', values: 1+0x60}
      - {series: 'fleetgen_policy_repairs_total{policy="q"}', values: 0+6x60}
      - {series: 'fleetgen_member_ready{member="down"}', values: 0+0x60}
      - {series: 'fleetgen_member_ready{member="busy"}', values: 1+0x60}
      - {series: 'fleetgen_queue_depth{member="down"}', values: 9+0x60}
      - {series: 'fleetgen_queue_depth{member="busy"}', values: 9+0x60}
      - {series: 'fleetgen_policy_held_deletions{policy="p"}', values: 3+0x60}
    promql_expr_test:
      - expr: 'count by (alertname) (ALERTS{alertstate="firing"})'
        eval_time: 9m
        exp_samples: [{labels: '{alertname="FleetgenDeletionsHeld"}', value: 1}]
      - expr: 'count by (alertname, member) (ALERTS{alertstate="firing"})'
        eval_time: 31m
        exp_samples:
          - {labels: '{alertname="FleetgenDeletionsHeld"}', value: 1}
          - {labels: '{alertname="FleetgenPolicyNotReady"}', value: 1}
          - {labels: '{alertname="FleetgenKeepsRepairing"}', value: 1}
          - {labels: '{alertname="FleetgenMemberNotReady",member="down"}', value: 1}
          - {labels: '{alertname="FleetgenQueueBacklog",member="busy"}', value: 1}
