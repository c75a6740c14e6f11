# Apart from alerts_test.yml, because days pass, which is slow in steps of a minute.
rule_files: [alerts.yml]
evaluation_interval: 1h

tests:
  - name: the replay is missed three days after its last run
    interval: 5m
    input_series:
      - {series: 'omos_evaluation_timestamp_seconds{dataset="de"}', values: 0x920}
    promql_expr_test:
      - eval_time: 73h
        expr: &missing count(ALERTS{alertstate="firing", alertname="OmosEvaluationMissing"})
      - {eval_time: 75h, expr: *missing, exp_samples: [{labels: "{}", value: 1}]}
