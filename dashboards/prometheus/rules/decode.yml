# Alerts on workloads. docs/alerts.md is the runbook.
#
# increase() misses the first value of a new series, and a short run may have no other. So growth is written
# "now - before >= 0 or now": a series that is new, or has been reset, counts in full.
groups:
  - name: ttcensus-decode
    rules:
      - alert: TtcensusDescriptorHung
        expr: |
          ttcensus_inflight_oldest_seconds * on (job, instance, workload, device) group_left (pci_address) ttcensus_device_info > 60
          or ignoring (pci_address) ttcensus_inflight_oldest_seconds > 60
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.workload }} on {{ $labels.instance }}: {{ $labels.family }} has been in flight on chip {{ $labels.device }}{{ with $labels.pci_address }} (the card at {{ . }}){{ end }} for {{ $value | humanizeDuration }}"
          runbook: docs/alerts.md#ttcensusdescriptorhung

      - alert: TtcensusStepHung
        expr: ttcensus_step_inflight_seconds > 60
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.workload }} on {{ $labels.instance }}: a step has been in flight for {{ $value | humanizeDuration }}"
          runbook: docs/alerts.md#ttcensusstephung

      # The counter outlives the process, which a server ends soon after such a failure.
      - alert: TtcensusStepFailed
        expr: |
          (
            ttcensus_failed_steps_total - last_over_time(ttcensus_failed_steps_total[1h] offset 15m) >= 0
            unless resets(ttcensus_failed_steps_total[15m]) > 0
            or ttcensus_failed_steps_total
          ) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.workload }} on {{ $labels.instance }} had {{ $value | humanize }} failed steps"
          runbook: docs/alerts.md#ttcensusstepfailed

      # One long gap stays in the window for five minutes, so only latency that keeps coming back raises the alert.
      - alert: TtcensusTokensLate
        expr: histogram_quantile(0.99, rate(ttcensus_inter_token_latency_seconds_bucket[5m])) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.workload }} on {{ $labels.instance }} has a p99 inter-token latency of {{ $value | humanizeDuration }}"
          runbook: docs/alerts.md#ttcensustokenslate

      # Descriptors are checked over a shorter window, so that a server's clean-up after its last token does not count.
      - alert: TtcensusDecodeStalled
        expr: |
          changes(ttcensus_steps_total[5m]) == 0
          and ignoring (stepped) ttcensus_workload_processes{stepped="true"} > 0
          and ignoring (family, function, tiles, depth) (
               changes(ttcensus_regression_descriptors_total[3m]) > 0
            or changes(ttcensus_batched_brackets_total[3m]) > 0
            or changes(ttcensus_family_recovered_descriptors_total[3m]) > 0
            or changes(ttcensus_family_failed_descriptors_total[3m]) > 0
          )
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.workload }} on {{ $labels.instance }} submits descriptors and finishes no step"
          runbook: docs/alerts.md#ttcensusdecodestalled

      # A deadlock on the host and a server without requests look alike, so this alert is only informational.
      - alert: TtcensusDecodeSilent
        expr: |
          changes(ttcensus_steps_total[5m]) == 0
          and changes(ttcensus_steps_total[1h]) > 0
          and ignoring (stepped) ttcensus_workload_processes{stepped="true"} > 0
        for: 10m
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.workload }} on {{ $labels.instance }} is still running and has stopped making steps"
          runbook: docs/alerts.md#ttcensusdecodesilent

      - record: instance:ttcensus_bracket_seconds:growth5m
        expr: |
          label_replace(sum without (family) (
            ttcensus_family_recovered_seconds_total - ttcensus_family_recovered_seconds_total offset 5m >= 0
            or ttcensus_family_recovered_seconds_total
          ), "kind", "recovered", "", "")
          or label_replace(sum without (family) (
            ttcensus_family_failed_seconds_total - ttcensus_family_failed_seconds_total offset 5m >= 0
            or ttcensus_family_failed_seconds_total
          ), "kind", "failed", "", "")
          or label_replace(sum without (family) (
            ttcensus_regression_seconds_total - ttcensus_regression_seconds_total offset 5m >= 0
            or ttcensus_regression_seconds_total
          ), "kind", "clean", "", "")
          or label_replace(sum without (family, function, tiles, depth) (
            ttcensus_batched_seconds_total - ttcensus_batched_seconds_total offset 5m >= 0
            or ttcensus_batched_seconds_total
          ), "kind", "batched", "", "")

      # The floor of 3 s keeps one replay in an idle workload from raising the alert. The counters outlive the process.
      - alert: TtcensusReplayStorm
        expr: |
          sum without (kind) (instance:ttcensus_bracket_seconds:growth5m{kind="recovered"} > 3)
          / sum without (kind) (instance:ttcensus_bracket_seconds:growth5m)
          > 0.1
          and ignoring (stepped) ttcensus_workload_processes > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.workload }} on {{ $labels.instance }} spends {{ $value | humanizePercentage }} of its descriptor time on recovery"
          runbook: docs/alerts.md#ttcensusreplaystorm

      # Looking back an hour keeps old counts from being taken as new after the agent was unreachable.
      - alert: TtcensusDescriptorsFailing
        expr: |
          (
            ttcensus_family_failed_descriptors_total
            - last_over_time(ttcensus_family_failed_descriptors_total[1h] offset 15m) >= 0
            unless resets(ttcensus_family_failed_descriptors_total[15m]) > 0
            or ttcensus_family_failed_descriptors_total
          ) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.workload }} on {{ $labels.instance }} gave up on {{ $value | humanize }} descriptors of {{ $labels.family }}"
          runbook: docs/alerts.md#ttcensusdescriptorsfailing

      # The floor of 0.5 s keeps a few steps of an idle workload from raising the alert.
      - alert: TtcensusHostBusy
        expr: |
          (
            (
              ttcensus_cpu_wait_seconds_total - last_over_time(ttcensus_cpu_wait_seconds_total[1h] offset 5m) >= 0
              and ttcensus_cpu_watched_seconds_total >= last_over_time(ttcensus_cpu_watched_seconds_total[1h] offset 5m)
              or ttcensus_cpu_wait_seconds_total
            ) > 0.5
          )
          /
          (
            ttcensus_cpu_watched_seconds_total - last_over_time(ttcensus_cpu_watched_seconds_total[1h] offset 5m) >= 0
            and ttcensus_cpu_wait_seconds_total >= last_over_time(ttcensus_cpu_wait_seconds_total[1h] offset 5m)
            or ttcensus_cpu_watched_seconds_total
          )
          > 0.1
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.workload }} on {{ $labels.instance }} waits for a CPU for {{ $value | humanizePercentage }} of its steps' time"
          runbook: docs/alerts.md#ttcensushostbusy

      - alert: TtcensusSlowChip
        expr: |
          (
            ttcensus_device_slowdown_ratio{window="recent"} * ignoring (window, pci_address) group_left (pci_address) ttcensus_device_info
            or ignoring (pci_address) ttcensus_device_slowdown_ratio{window="recent"}
          )
          and ignoring (pci_address) ttcensus_device_slow == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.workload }} on {{ $labels.instance }}: chip {{ $labels.device }}{{ with $labels.pci_address }} (the card at {{ . }}){{ end }} is slower than its peers at the same work"
          runbook: docs/alerts.md#ttcensusslowchip

      - alert: TtcensusSamplesDropped
        expr: |
          (
            ttcensus_dropped_samples_total - last_over_time(ttcensus_dropped_samples_total[1h] offset 15m) >= 0
            unless resets(ttcensus_dropped_samples_total[15m]) > 0
            or ttcensus_dropped_samples_total
          ) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.workload }} on {{ $labels.instance }} dropped {{ $value | humanize }} samples: {{ $labels.reason }}"
          runbook: docs/alerts.md#ttcensussamplesdropped

      - alert: TtcensusSamplesInvalid
        expr: |
          (
            ttcensus_invalid_samples_total - last_over_time(ttcensus_invalid_samples_total[1h] offset 15m) >= 0
            unless resets(ttcensus_invalid_samples_total[15m]) > 0
            or ttcensus_invalid_samples_total
          ) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.workload }} on {{ $labels.instance }} gave {{ $value | humanize }} invalid samples: {{ $labels.reason }}"
          runbook: docs/alerts.md#ttcensussamplesinvalid

      # The series outlives the process, and a family may first run some time after the start.
      - alert: TtcensusBatchFilterUnmatched
        expr: ttcensus_batch_filter_unmatched == 1 and ignoring (name, stepped) ttcensus_workload_processes > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.workload }} on {{ $labels.instance }}: {{ $labels.name | printf \"%q\" }} in PN_TT_ONCARD_BATCH_FAMILY matches no family"
          runbook: docs/alerts.md#ttcensusbatchfilterunmatched

  - name: ttcensus-slow-steps
    interval: 1m
    rules:
      # Most families never have a slow step, so looking back a day at these alone is cheap.
      - record: instance:ttcensus_slow_steps:nonzero
        expr: ttcensus_slow_steps_total > 0

      # The three terms: a rise, a rise while the agent was unreachable, and a new series that starts above zero. A
      # restarted agent has the same count or, without its state, a lower one, and neither raises the alert.
      - alert: TtcensusSlowSteps
        expr: |
          ttcensus_slow_steps_total > min_over_time(ttcensus_slow_steps_total[15m])
          or ttcensus_slow_steps_total > last_over_time(instance:ttcensus_slow_steps:nonzero[1d] offset 15m)
          or (ttcensus_slow_steps_total > 0 unless last_over_time(instance:ttcensus_slow_steps:nonzero[1d] offset 15m))
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.workload }} on {{ $labels.instance }} had a slow step in the last 15 minutes; its culprit: {{ $labels.family }}"
          runbook: docs/alerts.md#ttcensusslowsteps

  # This reads every row of every host, so it runs less often.
  - name: ttcensus-drift
    interval: 1m
    rules:
      # The time of the latest descriptors, divided by what the same rows took before. A longer context suppresses the
      # alert, because it makes attention slower without changing its width. So does a busy host, on the host's clock:
      # waiting for 9% of the time makes it a tenth longer.
      # Warm-up is subtracted from the baseline, and a row is left out while the window has any.
      - alert: TtcensusCostDrift
        expr: |
          sum without (function, tiles) (
            increase(ttcensus_descriptor_seconds_total[10m]) and ttcensus_descriptors_total offset 30m >= 100
            unless (ttcensus_warm_up_seconds_total unless ttcensus_warm_up_seconds_total == ttcensus_warm_up_seconds_total offset 10m)
          )
          /
          (
            sum without (function, tiles) (
              increase(ttcensus_descriptors_total[10m])
              * (
                (ttcensus_descriptor_seconds_total offset 30m - ttcensus_warm_up_seconds_total offset 30m)
                / (ttcensus_descriptors_total offset 30m - ttcensus_warm_up_descriptors_total offset 30m)
                or ttcensus_descriptor_seconds_total offset 30m / ttcensus_descriptors_total offset 30m
              )
              and ttcensus_descriptors_total offset 30m >= 100
              unless (ttcensus_warm_up_seconds_total unless ttcensus_warm_up_seconds_total == ttcensus_warm_up_seconds_total offset 10m)
            ) > 6
          )
          > 1.1
          unless ignoring (family, window) (
            ttcensus_context_tokens{window="recent"} > ignoring (window) 1.1 * ttcensus_context_tokens{window="all"} offset 30m
          )
          unless ignoring (family) (
            rate(ttcensus_cpu_wait_seconds_total[10m]) > 0.09 * rate(ttcensus_cpu_watched_seconds_total[10m])
            and ignoring (clock) ttcensus_workload_info{clock="host"}
          )
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.workload }} on {{ $labels.instance }}: {{ $labels.family }} takes {{ $value | printf \"%.2f\" }} times as long as before for the same shapes"
          runbook: docs/alerts.md#ttcensuscostdrift
