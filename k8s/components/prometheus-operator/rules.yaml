# Generated from deploy/prometheus/alerts.yml by scripts/generate_monitoring.py.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: omos
spec:
  groups:
    - name: omos-service
      rules:
        # Only a target that answers has this metric, and absent() also sees one that is gone.
        - alert: OmosServiceDown
          expr: |
            absent(omos_redis_up{component="gateway"})
            or absent(omos_redis_up{component="translator"})
            or absent(omos_redis_up{component="retriever"})
            or absent(omos_redis_up{component="reader"})
            or absent(omos_redis_up{component="letters"})
            or absent(omos_redis_up{component="handoff"})
          for: 3m
          labels: {severity: critical}
          annotations:
            summary: No {{ $labels.component }} answers Prometheus.
            runbook: docs/monitoring.md#omosservicedown

        - alert: OmosDatabaseDown
          expr: min(omos_database_up{component="gateway"}) == 0 unless max(omos_database_unwritable) == 1
          for: 1m
          labels: {severity: critical}
          annotations:
            summary: A gateway cannot reach the database and refuses messages.
            runbook: docs/monitoring.md#omosdatabasedown

        - alert: OmosDatabaseUnwritable
          # Between two writes that fail, a smaller one may still fit.
          expr: max(max_over_time(omos_database_unwritable[5m])) == 1
          labels: {severity: critical}
          annotations:
            summary: The database's disk is full or read-only, so messages are refused.
            runbook: docs/monitoring.md#omosdatabaseunwritable

        - alert: OmosRedisDown
          expr: min(omos_redis_up) == 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: A process cannot reach Redis, so answers are slower.
            runbook: docs/monitoring.md#omosredisdown

        - alert: OmosQueueStuck
          expr: max by (service) (omos_queue_age_seconds) > 60
          for: 2m
          labels: {severity: critical}
          annotations:
            summary: Jobs wait more than a minute for the {{ $labels.service }}.
            runbook: docs/monitoring.md#omosqueuestuck

        - alert: OmosAnswersSlow
          expr: histogram_quantile(0.95, sum by (le) (rate(omos_outcome_seconds_bucket[15m]))) > 15
          for: 20m
          labels: {severity: warning}
          annotations:
            summary: More than one message in twenty takes over 15 seconds.
            runbook: docs/monitoring.md#omosanswersslow

        - alert: OmosJobsGivenUp
          expr: |
            count by (stage) (
              increase(omos_failed_jobs_total[30m]) > 0 or time() - omos_failed_jobs_created < 1800
            )
          labels: {severity: warning}
          annotations:
            summary: A job of the stage {{ $labels.stage }} was given up.
            runbook: docs/monitoring.md#omosjobsgivenup

        - alert: OmosLettersUnread
          expr: |
            sum(increase(omos_letter_pages_total{legibility="unread"}[6h])) >= 3
            unless sum(increase(omos_letter_pages_total{legibility!="unread"}[6h]))
            > 2 * sum(increase(omos_letter_pages_total{legibility="unread"}[6h]))
          labels: {severity: warning}
          annotations:
            summary: Text recognition fails on a third or more of the letters' pages.
            runbook: docs/monitoring.md#omoslettersunread

        - alert: OmosGatewayErrors
          expr: sum(increase(omos_http_responses_total{status=~"5.."}[10m])) > 10
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: The gateways keep answering with server errors.
            runbook: docs/monitoring.md#omosgatewayerrors

        # With no back end configured there is nothing to mend.
        - alert: OmosTranslatorDown
          expr: |
            max(omos_translator_available{component="translator"}) == 0
            and on () omos_translator_backend_available
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: No back end can translate.
            runbook: docs/monitoring.md#omostranslatordown

        - alert: OmosTranslatorBackendDown
          expr: max by (backend) (omos_translator_backend_available) == 0
          for: 1h
          labels: {severity: warning}
          annotations:
            summary: The translation back end {{ $labels.backend }} has not served for an hour.
            runbook: docs/monitoring.md#omostranslatorbackenddown

        # A region that has never been fetched has failures but no age.
        - alert: OmosGuideStale
          expr: |
            max by (region) (omos_guide_age_seconds) > 2 * 86400
            or max by (region) (omos_guide_sync_failures) >= 5
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: The guide of {{ $labels.region }} is not being updated.
            runbook: docs/monitoring.md#omosguidestale

    - name: omos-counseling
      rules:
        - alert: OmosUrgentCaseWaiting
          expr: max by (region) (omos_case_age_seconds{urgency="urgent"}) > 15 * 60
          labels: {severity: critical, audience: counselors}
          annotations:
            summary: An urgent case in {{ $labels.region }} has waited over 15 minutes.
            runbook: docs/monitoring.md#omosurgentcasewaiting

        # Four days, so that a long weekend passes.
        - alert: OmosCaseWaiting
          expr: max by (region) (omos_case_age_seconds{urgency="normal"}) > 4 * 86400
          labels: {severity: warning, audience: counselors}
          annotations:
            summary: A case in {{ $labels.region }} has waited over four days.
            runbook: docs/monitoring.md#omoscasewaiting

    - name: omos-quality
      rules:
        # Counts the unanswered, since a region without any answer has no series of answers.
        - alert: OmosFewAnswers
          expr: |
            sum by (region) (increase(omos_outcomes_total{outcome="no_answer"}[1d]))
            / (sum by (region) (increase(omos_outcomes_total{outcome=~"answer|no_answer"}[1d])) >= 50)
            > 0.8
          for: 1h
          labels: {severity: warning}
          annotations:
            summary: In {{ $labels.region }}, four questions in five get no answer.
            runbook: docs/monitoring.md#omosfewanswers

        - alert: OmosEvaluationDropped
          expr: |
            max by (evaluation, dataset) (max_over_time(omos_evaluation_score_percent{metric="strict_f1"}[7d]))
            - max by (evaluation, dataset) (omos_evaluation_score_percent{metric="strict_f1"})
            > 3
          labels: {severity: warning}
          annotations:
            summary: Strict F1 on {{ $labels.dataset }} is over 3 points below the week's best.
            runbook: docs/monitoring.md#omosevaluationdropped

        - alert: OmosEvaluationMissing
          expr: absent(time() - omos_evaluation_timestamp_seconds < 2 * 86400)
          for: 26h
          labels: {severity: warning}
          annotations:
            summary: No replay of OMoS-QA has finished lately.
            runbook: docs/monitoring.md#omosevaluationmissing
