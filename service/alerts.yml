# Prometheus alert rules for the few things that need a person. List this file under `rule_files`, and scrape every
# instance in a job named gofish. docs/operations.md says what to do about each.
groups:
  - name: gofish
    rules:
      - alert: GofishDown
        expr: absent(up{job="gofish"} == 1)
        for: 2m
        annotations:
          summary: No instance answers.

      # Behind a readiness probe no request arrives to fail, so GofishFailingRequests stays silent. The first half is
      # every probe failing. The second needs no probe: an instance reports this lag only while all of Redis answers.
      - alert: GofishNotReady
        expr: |
          (
            sum(rate(gofish_request_seconds_count{route="/readyz", status="503"}[5m])) > 0
              unless sum(rate(gofish_request_seconds_count{route="/readyz", status="200"}[5m])) > 0
          )
            or (count(up{job="gofish"} == 1) unless count(gofish_results_lag_seconds))
        for: 2m
        annotations:
          summary: Instances run, but none can serve games. Redis is away or unfit, and the log says which.

      - alert: GofishFailingRequests
        expr: |
          sum(rate(gofish_request_seconds_count{status=~"5..", route=~"/v1/.*"}[5m]))
            / sum(rate(gofish_request_seconds_count{route=~"/v1/.*"}[5m])) > 0.05
        for: 5m
        annotations:
          summary: Over 5% of requests fail. Redis may be away or full, and the log says which.

      - alert: GofishRedisNearlyFull
        expr: max(gofish_redis_memory_bytes / (gofish_redis_memory_limit_bytes > 0)) > 0.9
        for: 10m
        annotations:
          summary: Redis will soon refuse changes. Give it more memory or disk, or keep games for less long.

      - alert: GofishResultsStuck
        expr: max(gofish_results_lag_seconds) > 120
        for: 5m
        annotations:
          summary: A finished game's results are not being recorded. The log names the finish.

      - alert: GofishFeedStuck
        expr: max(gofish_feed_lag_seconds) > 120
        for: 5m
        annotations:
          summary: Notices are not reaching the feed or the webhook.

      - alert: GofishWebhookFailing
        expr: |
          max(gofish_webhook_backlog) > 0
            unless sum(increase(gofish_webhook_attempts_total{outcome="delivered"}[15m])) > 0
        for: 15m
        annotations:
          summary: Notices wait, and the webhook's receiver has accepted none for 15 minutes.

      - alert: GofishWebhookDropping
        expr: sum(increase(gofish_webhook_dropped_total[1h])) > 0
        annotations:
          summary: The webhook has given up on notices. Catch up from the feed.
