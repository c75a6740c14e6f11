# promtool test rules deploy/prometheus/alerts_test.yml
# Each case has the fault, and beside it something similar that must stay quiet.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: a service is down only once its last replica is gone
    interval: 1m
    input_series:
      - {series: 'omos_redis_up{component="gateway"}', values: 1x20}
      - {series: 'omos_redis_up{component="translator"}', values: 1x20}
      - {series: 'omos_redis_up{component="retriever"}', values: 1x20}
      - {series: 'omos_redis_up{component="letters"}', values: 1x20}
      - {series: 'omos_redis_up{component="handoff"}', values: 1x20}
      - {series: 'omos_redis_up{component="reader", instance="a"}', values: 1 stale}
      - {series: 'omos_redis_up{component="reader", instance="b"}', values: 1x9 stale}
    alert_rule_test:
      - {eval_time: 12m, alertname: OmosServiceDown}
      - eval_time: 14m
        alertname: OmosServiceDown
        exp_alerts:
          - exp_labels: {severity: critical, component: reader}
            exp_annotations:
              summary: No reader answers Prometheus.
              runbook: docs/monitoring.md#omosservicedown

  - name: the stores count as down by one process, but workers do not measure the database
    interval: 1m
    input_series:
      - {series: 'omos_database_up{component="reader"}', values: 0x20}
      - {series: 'omos_database_up{component="gateway", instance="a"}', values: 1x20}
      - {series: 'omos_database_up{component="gateway", instance="b"}', values: 1x9 0x10}
      - {series: 'omos_redis_up{component="gateway"}', values: 1x20}
      - {series: 'omos_redis_up{component="reader"}', values: 1x9 0x10}
    promql_expr_test:
      - {eval_time: 9m, expr: 'ALERTS{alertname=~"OmosDatabaseDown|OmosRedisDown"}'}
      - eval_time: 16m
        expr: count by (alertname) (ALERTS{alertstate="firing", alertname=~"OmosDatabaseDown|OmosRedisDown"})
        exp_samples:
          - {labels: '{alertname="OmosDatabaseDown"}', value: 1}
          - {labels: '{alertname="OmosRedisDown"}', value: 1}

  - name: a full disk is called that, and not a database that cannot be reached
    interval: 1m
    input_series:
      - {series: 'omos_database_up{component="gateway"}', values: 1x9 0x10}
      - {series: 'omos_database_unwritable{component="gateway"}', values: 0x9 1x10}
    promql_expr_test:
      - {eval_time: 9m, expr: 'ALERTS{alertname=~"OmosDatabase.*"}'}
      - eval_time: 16m
        expr: count by (alertname) (ALERTS{alertstate="firing", alertname=~"OmosDatabase.*"})
        exp_samples:
          - {labels: '{alertname="OmosDatabaseUnwritable"}', value: 1}

  - name: two gateways that report the same queues and cases raise each alert once
    interval: 1m
    input_series:
      - {series: 'omos_queue_age_seconds{service="reader", instance="a"}', values: 61x9}
      - {series: 'omos_queue_age_seconds{service="reader", instance="b"}', values: 61x9}
      - {series: 'omos_queue_age_seconds{service="handoff", instance="a"}', values: 60x9}
      - {series: 'omos_queue_age_seconds{service="handoff", instance="b"}', values: 60x9}
      - {series: 'omos_case_age_seconds{region="a", urgency="urgent", instance="a"}', values: 901x9}
      - {series: 'omos_case_age_seconds{region="a", urgency="urgent", instance="b"}', values: 901x9}
      - {series: 'omos_case_age_seconds{region="b", urgency="urgent"}', values: 900x9}
      - {series: 'omos_case_age_seconds{region="a", urgency="normal"}', values: 345600x9}
      - {series: 'omos_case_age_seconds{region="b", urgency="normal"}', values: 345601x9}
    promql_expr_test:
      - eval_time: 5m
        expr: count by (alertname, service, region) (ALERTS{alertstate="firing", alertname=~"OmosQueueStuck|Omos.*CaseWaiting"})
        exp_samples:
          - {labels: '{alertname="OmosQueueStuck", service="reader"}', value: 1}
          - {labels: '{alertname="OmosUrgentCaseWaiting", region="a"}', value: 1}
          - {labels: '{alertname="OmosCaseWaiting", region="b"}', value: 1}

  - name: answers are slow once a tenth of them take long
    interval: 1m
    input_series:
      - {series: 'omos_outcome_seconds_bucket{le="15.0"}', values: 0+99x40 4050+90x40}
      - {series: 'omos_outcome_seconds_bucket{le="30.0"}', values: 0+100x81}
      - {series: 'omos_outcome_seconds_bucket{le="+Inf"}', values: 0+100x81}
    promql_expr_test:
      - {eval_time: 40m, expr: 'ALERTS{alertname="OmosAnswersSlow"}'}
      - eval_time: 80m
        expr: count(ALERTS{alertstate="firing", alertname="OmosAnswersSlow"})
        exp_samples: [{labels: "{}", value: 1}]

  - name: the first job that a process gives up is noticed, and so is a later one
    interval: 1m
    input_series:
      - {series: 'omos_failed_jobs_total{stage="read"}', values: _x10 1x49 2x9}
      - {series: 'omos_failed_jobs_created{stage="read"}', values: _x10 600x59}
    promql_expr_test:
      - eval_time: 11m
        expr: &given_up count by (stage) (ALERTS{alertstate="firing", alertname="OmosJobsGivenUp"})
        exp_samples: [{labels: '{stage="read"}', value: 1}]
      - {eval_time: 50m, expr: *given_up}
      - {eval_time: 62m, expr: *given_up, exp_samples: [{labels: '{stage="read"}', value: 1}]}

  - name: server errors count and clients' errors do not
    interval: 1m
    input_series:
      - {series: 'omos_http_responses_total{status="404"}', values: 0+50x40}
      - {series: 'omos_http_responses_total{status="503"}', values: 1x20 1+3x20}
    promql_expr_test:
      - {eval_time: 20m, expr: 'ALERTS{alertname="OmosGatewayErrors"}'}
      - eval_time: 35m
        expr: count(ALERTS{alertstate="firing", alertname="OmosGatewayErrors"})
        exp_samples: [{labels: "{}", value: 1}]

  - name: one back end fails, and later the last
    interval: 1m
    input_series:
      - {series: 'omos_translator_available{component="translator"}', values: 1x69 0x20}
      - {series: 'omos_translator_backend_available{backend="deepl"}', values: 0x90}
      - {series: 'omos_translator_backend_available{backend="local"}', values: 1x69 0x20}
    promql_expr_test:
      - eval_time: 65m
        expr: &translators count by (alertname, backend) (ALERTS{alertstate="firing", alertname=~"OmosTranslator.*"})
        exp_samples: [{labels: '{alertname="OmosTranslatorBackendDown", backend="deepl"}', value: 1}]
      - eval_time: 90m
        expr: *translators
        exp_samples:
          - {labels: '{alertname="OmosTranslatorBackendDown", backend="deepl"}', value: 1}
          - {labels: '{alertname="OmosTranslatorDown"}', value: 1}

  - name: an install without translation is not nagged
    interval: 1m
    input_series:
      - {series: 'omos_translator_available{component="translator"}', values: 0x30}
    alert_rule_test:
      - {eval_time: 30m, alertname: OmosTranslatorDown}

  - name: a guide is stale when it is old or has never arrived
    interval: 1m
    input_series:
      - {series: 'omos_guide_age_seconds{region="old"}', values: 172801x20}
      - {series: 'omos_guide_age_seconds{region="fresh"}', values: 7200x20}
      - {series: 'omos_guide_sync_failures{region="fresh"}', values: 4x20}
      - {series: 'omos_guide_sync_failures{region="misspelt"}', values: 5x20}
    promql_expr_test:
      - eval_time: 20m
        expr: count by (region) (ALERTS{alertstate="firing", alertname="OmosGuideStale"})
        exp_samples:
          - {labels: '{region="old"}', value: 1}
          - {labels: '{region="misspelt"}', value: 1}

  - name: few answers matter only where there are enough questions
    interval: 1m
    input_series:
      - {series: 'omos_outcomes_total{region="broken", outcome="no_answer"}', values: 0+5x90}
      - {series: 'omos_outcomes_total{region="fine", outcome="no_answer"}', values: 0+3x90}
      - {series: 'omos_outcomes_total{region="fine", outcome="answer"}', values: 0+1x90}
      - {series: 'omos_outcomes_total{region="quiet", outcome="no_answer"}', values: 0+1x9 9x80}
    promql_expr_test:
      - eval_time: 90m
        expr: count by (region) (ALERTS{alertstate="firing", alertname="OmosFewAnswers"})
        exp_samples: [{labels: '{region="broken"}', value: 1}]

  - name: a drop in the scores is seen across a change of gateways
    interval: 1m
    input_series:
      - {series: 'omos_evaluation_score_percent{metric="strict_f1", dataset="de", instance="old"}', values: 60x9 stale}
      - {series: 'omos_evaluation_score_percent{metric="strict_f1", dataset="de", instance="new"}', values: _x10 57x9 56x9}
    promql_expr_test:
      - {eval_time: 19m, expr: 'ALERTS{alertname="OmosEvaluationDropped"}'}
      - eval_time: 21m
        expr: count by (dataset) (ALERTS{alertstate="firing", alertname="OmosEvaluationDropped"})
        exp_samples: [{labels: '{dataset="de"}', value: 1}]

  - name: unread pages count only where few are read
    interval: 1m
    input_series:
      - {series: 'omos_letter_pages_total{legibility="read"}', values: 0+1x20 20x40}
      - {series: 'omos_letter_pages_total{legibility="unread"}', values: 0x15 0+1x45}
    alert_rule_test:
      - {eval_time: 21m, alertname: OmosLettersUnread}
      - eval_time: 40m
        alertname: OmosLettersUnread
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Text recognition fails on a third or more of the letters' pages.
              runbook: docs/monitoring.md#omoslettersunread
