# A "does not fire" case checks whether the alert fired at any time, not only at the end.
rule_files: [../rules/decode.yml]
evaluation_interval: 1m
tests:
  - name: TtcensusDescriptorHung fires when a bracket stays open
    interval: 1m
    input_series:
      - series: ttcensus_inflight_oldest_seconds{instance="a", workload="w", device="0", family="gdn"}
        values: 0 0 30+60x3 0
    alert_rule_test:
      - alertname: TtcensusDescriptorHung
        eval_time: 4m
        exp_alerts:
          - exp_labels: {instance: a, workload: w, device: "0", family: gdn, severity: critical}
            exp_annotations:
              summary: 'w on a: gdn has been in flight on chip 0 for 2m 30s'
              runbook: docs/alerts.md#ttcensusdescriptorhung
      - {alertname: TtcensusDescriptorHung, eval_time: 6m, exp_alerts: []}

  - name: TtcensusDescriptorHung does not fire for short brackets and one long one that ends
    interval: 1m
    input_series:
      - series: ttcensus_inflight_oldest_seconds{instance="a", workload="w", device="0", family="gdn"}
        values: 0.002x5 10 70 0.002x5
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusDescriptorHung", alertstate="firing"}[1d])
        eval_time: 60m
        exp_samples: []

  - name: TtcensusStepHung fires when a step does not end
    interval: 1m
    input_series:
      - series: ttcensus_step_inflight_seconds{instance="a", workload="w"}
        values: 0 0 30+60x3 0
    alert_rule_test:
      - alertname: TtcensusStepHung
        eval_time: 4m
        exp_alerts:
          - exp_labels: {instance: a, workload: w, severity: critical}
            exp_annotations:
              summary: 'w on a: a step has been in flight for 2m 30s'
              runbook: docs/alerts.md#ttcensusstephung

  - name: TtcensusStepHung does not fire for an idle server and a long prefill
    interval: 1m
    input_series:
      - series: ttcensus_step_inflight_seconds{instance="a", workload="w"}
        values: 0.02x5 0x30 10 70 0x20
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusStepHung", alertstate="firing"}[1d])
        eval_time: 60m
        exp_samples: []

  - name: TtcensusDecodeStalled fires when work of any kind goes on without a step
    interval: 1m
    input_series:
      - series: ttcensus_steps_total{instance="a", workload="w"}
        values: 0+600x10 6000x50
      - series: ttcensus_workload_processes{instance="a", workload="w", stepped="true"}
        values: 1x60
      - series: ttcensus_regression_descriptors_total{instance="a", workload="w", family="gdn"}
        values: 0+900x60
      - series: ttcensus_steps_total{instance="b", workload="w"}
        values: 0+600x10 6000x50
      - series: ttcensus_workload_processes{instance="b", workload="w", stepped="true"}
        values: 1x60
      - series: ttcensus_family_failed_descriptors_total{instance="b", workload="w", family="gdn"}
        values: 0x10 1+5x50
      - series: ttcensus_steps_total{instance="c", workload="w"}
        values: 0+600x10 6000x50
      - series: ttcensus_workload_processes{instance="c", workload="w", stepped="true"}
        values: 1x60
      - series: ttcensus_family_recovered_descriptors_total{instance="c", workload="w", family="gdn"}
        values: 0x10 1+5x50
      - series: ttcensus_steps_total{instance="d", workload="w"}
        values: 0+600x10 6000x50
      - series: ttcensus_workload_processes{instance="d", workload="w", stepped="true"}
        values: 1x60
      - series: ttcensus_batched_brackets_total{instance="d", workload="w", family="gdn", function="conv", tiles="8", depth="4"}
        values: 0+900x60
    alert_rule_test:
      - alertname: TtcensusDecodeStalled
        eval_time: 18m
        exp_alerts:
          - exp_labels: {instance: a, workload: w, severity: critical}
            exp_annotations:
              summary: 'w on a submits descriptors and finishes no step'
              runbook: docs/alerts.md#ttcensusdecodestalled
          - exp_labels: {instance: b, workload: w, severity: critical}
            exp_annotations:
              summary: 'w on b submits descriptors and finishes no step'
              runbook: docs/alerts.md#ttcensusdecodestalled
          - exp_labels: {instance: c, workload: w, severity: critical}
            exp_annotations:
              summary: 'w on c submits descriptors and finishes no step'
              runbook: docs/alerts.md#ttcensusdecodestalled
          - exp_labels: {instance: d, workload: w, severity: critical}
            exp_annotations:
              summary: 'w on d submits descriptors and finishes no step'
              runbook: docs/alerts.md#ttcensusdecodestalled

  - name: TtcensusDecodeStalled does not fire in normal operation
    interval: 1m
    input_series:
      - series: ttcensus_steps_total{instance="decoding", workload="w"}
        values: 0+600x60
      - series: ttcensus_workload_processes{instance="decoding", workload="w", stepped="true"}
        values: 1x60
      - series: ttcensus_regression_descriptors_total{instance="decoding", workload="w", family="gdn"}
        values: 0+900x60
      - series: ttcensus_steps_total{instance="ended", workload="w"}
        values: 0+600x10 6000x50
      - series: ttcensus_workload_processes{instance="ended", workload="w", stepped="true"}
        values: 1x10 0x50
      - series: ttcensus_regression_descriptors_total{instance="ended", workload="w", family="gdn"}
        values: 0+900x10 9000x50
      - series: ttcensus_steps_total{instance="idle", workload="w"}
        values: 0+600x10 6000x50
      - series: ttcensus_workload_processes{instance="idle", workload="w", stepped="true"}
        values: 1x60
      - series: ttcensus_regression_descriptors_total{instance="idle", workload="w", family="gdn"}
        values: 0+900x11 9900x50
      # The next run warms up for a long time before its first step.
      - series: ttcensus_steps_total{instance="restarted", workload="w"}
        values: 0+600x10 6000x50
      - series: ttcensus_workload_processes{instance="restarted", workload="w", stepped="true"}
        values: 1x10 0x50
      - series: ttcensus_regression_descriptors_total{instance="restarted", workload="w", family="gdn"}
        values: 0+900x60
      - series: ttcensus_workload_processes{instance="restarted", workload="w", stepped="false"}
        values: 0x10 1x50
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusDecodeStalled", alertstate="firing"}[1d])
        eval_time: 60m
        exp_samples: []

  - name: TtcensusDecodeSilent fires when a live process stops making steps
    interval: 1m
    input_series:
      - series: ttcensus_steps_total{instance="a", workload="w"}
        values: 0+600x10 6000x70
      - series: ttcensus_workload_processes{instance="a", workload="w", stepped="true"}
        values: 1x80
    alert_rule_test:
      - alertname: TtcensusDecodeSilent
        eval_time: 26m
        exp_alerts:
          - exp_labels: {instance: a, workload: w, severity: info}
            exp_annotations:
              summary: 'w on a is still running and has stopped making steps'
              runbook: docs/alerts.md#ttcensusdecodesilent
      - {alertname: TtcensusDecodeSilent, eval_time: 75m, exp_alerts: []}

  - name: TtcensusDecodeSilent does not fire for a workload that ended or only paused
    interval: 1m
    input_series:
      - series: ttcensus_steps_total{instance="ended", workload="w"}
        values: 0+600x10 6000x50
      - series: ttcensus_workload_processes{instance="ended", workload="w", stepped="true"}
        values: 1x10 0x50
      - series: ttcensus_steps_total{instance="paused", workload="w"}
        values: 0+600x10 6000x9 6600+600x40
      - series: ttcensus_workload_processes{instance="paused", workload="w", stepped="true"}
        values: 1x60
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusDecodeSilent", alertstate="firing"}[1d])
        eval_time: 60m
        exp_samples: []

  - name: TtcensusReplayStorm fires on a burst of replays, even one from before the first scrape
    interval: 1m
    input_series:
      - series: ttcensus_workload_processes{instance="a", workload="w", stepped="true"}
        values: 1x35
      - series: ttcensus_workload_processes{instance="born", workload="w", stepped="true"}
        values: _x10 1x25
      - series: ttcensus_family_recovered_seconds_total{instance="a", workload="w", family="gdn"}
        values: 0x5 12+12x9 120x20
      - series: ttcensus_regression_seconds_total{instance="a", workload="w", family="gdn"}
        values: 0+36x35
      - series: ttcensus_family_recovered_seconds_total{instance="born", workload="w", family="gdn"}
        values: _x10 20x25
      - series: ttcensus_regression_seconds_total{instance="born", workload="w", family="gdn"}
        values: _x10 20x25
    alert_rule_test:
      - alertname: TtcensusReplayStorm
        eval_time: 13m
        exp_alerts:
          - exp_labels: {instance: a, workload: w, severity: warning}
            exp_annotations:
              summary: 'w on a spends 25% of its descriptor time on recovery'
              runbook: docs/alerts.md#ttcensusreplaystorm
          - exp_labels: {instance: born, workload: w, severity: warning}
            exp_annotations:
              summary: 'w on born spends 50% of its descriptor time on recovery'
              runbook: docs/alerts.md#ttcensusreplaystorm
      - {alertname: TtcensusReplayStorm, eval_time: 25m, exp_alerts: []}

  - name: TtcensusReplayStorm does not fire for rare replays, a single replay, a batched run, a reboot and a job that has ended
    interval: 1m
    input_series:
      - series: ttcensus_workload_processes{instance="trickle", workload="w", stepped="true"}
        values: 1x60
      - series: ttcensus_workload_processes{instance="lone", workload="w", stepped="true"}
        values: 1x60
      - series: ttcensus_workload_processes{instance="batched", workload="w", stepped="true"}
        values: 1x60
      - series: ttcensus_workload_processes{instance="rebooted", workload="w", stepped="true"}
        values: 1x60
      - series: ttcensus_workload_processes{instance="ended", workload="w", stepped="true"}
        values: _x10 1 0x50
      - series: ttcensus_family_recovered_seconds_total{instance="ended", workload="w", family="gdn"}
        values: _x10 2 8x50
      - series: ttcensus_regression_seconds_total{instance="ended", workload="w", family="gdn"}
        values: _x10 2 8x50
      - series: ttcensus_family_recovered_seconds_total{instance="trickle", workload="w", family="gdn"}
        values: 0+1x60
      - series: ttcensus_regression_seconds_total{instance="trickle", workload="w", family="gdn"}
        values: 0+50x60
      - series: ttcensus_family_recovered_seconds_total{instance="lone", workload="w", family="gdn"}
        values: 0x10 0.5x50
      - series: ttcensus_regression_seconds_total{instance="lone", workload="w", family="gdn"}
        values: 0x10 0.1x50
      - series: ttcensus_family_recovered_seconds_total{instance="batched", workload="w", family="gdn"}
        values: 0+1x60
      - series: ttcensus_regression_seconds_total{instance="batched", workload="w", family="gdn"}
        values: 0x60
      - series: ttcensus_batched_seconds_total{instance="batched", workload="w", family="gdn", function="conv", tiles="8", depth="4"}
        values: 0+50x60
      - series: ttcensus_family_recovered_seconds_total{instance="rebooted", workload="w", family="gdn"}
        values: 900+1x20 0+1x40
      - series: ttcensus_regression_seconds_total{instance="rebooted", workload="w", family="gdn"}
        values: 45000+50x20 0+50x40
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusReplayStorm", alertstate="firing"}[1d])
        eval_time: 60m
        exp_samples: []

  - name: TtcensusSlowChip fires when a chip stays slower than its peers
    interval: 1m
    input_series:
      - series: ttcensus_device_slow{instance="a", workload="w", device="3", window="recent"}
        values: 1x20
      - series: ttcensus_device_slowdown_ratio{instance="a", workload="w", device="3", window="recent"}
        values: 1.3x20
    alert_rule_test:
      - alertname: TtcensusSlowChip
        eval_time: 11m
        exp_alerts:
          - exp_labels: {instance: a, workload: w, device: "3", window: recent, severity: warning}
            exp_annotations:
              summary: 'w on a: chip 3 is slower than its peers at the same work'
              runbook: docs/alerts.md#ttcensusslowchip

  - name: TtcensusSlowChip does not fire for imbalance, a brief slowdown and an old one
    interval: 1m
    input_series:
      # Chip 3 has four times the work, at the same speed.
      - series: ttcensus_device_seconds_total{instance="imbalanced", workload="w", device="0", family="gdn"}
        values: 0+10x60
      - series: ttcensus_device_seconds_total{instance="imbalanced", workload="w", device="3", family="gdn"}
        values: 0+40x60
      - series: ttcensus_device_slow{instance="imbalanced", workload="w", device="3", window="recent"}
        values: 0x60
      - series: ttcensus_device_slowdown_ratio{instance="imbalanced", workload="w", device="3", window="recent"}
        values: 1.01x60
      - series: ttcensus_device_slow{instance="brief", workload="w", device="3", window="recent"}
        values: 0x5 1x5 0x50
      - series: ttcensus_device_slowdown_ratio{instance="brief", workload="w", device="3", window="recent"}
        values: 1x5 1.3x5 1x50
      - series: ttcensus_device_slow{instance="brief", workload="w", device="3", window="all"}
        values: 1x60
      - series: ttcensus_device_slowdown_ratio{instance="brief", workload="w", device="3", window="all"}
        values: 1.3x60
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusSlowChip", alertstate="firing"}[1d])
        eval_time: 60m
        exp_samples: []

  - name: TtcensusSamplesDropped fires on a rise, a new series above zero, a reset and a rise during an outage
    interval: 1m
    input_series:
      - series: ttcensus_dropped_samples_total{instance="a", workload="w", reason="table_full"}
        values: 0x39 3x30
      - series: ttcensus_dropped_samples_total{instance="born", workload="w", reason="table_full"}
        values: _x40 7x30
      - series: ttcensus_dropped_samples_total{instance="reset", workload="w", reason="table_full"}
        values: 5x35 0x3 5x30
      - series: ttcensus_dropped_samples_total{instance="unseen", workload="w", reason="table_full"}
        values: 5x10 stale _x28 9x30
    alert_rule_test:
      - alertname: TtcensusSamplesDropped
        eval_time: 41m
        exp_alerts:
          - exp_labels: {instance: a, workload: w, reason: table_full, severity: warning}
            exp_annotations:
              summary: 'w on a dropped 3 samples: table_full'
              runbook: docs/alerts.md#ttcensussamplesdropped
          - exp_labels: {instance: born, workload: w, reason: table_full, severity: warning}
            exp_annotations:
              summary: 'w on born dropped 7 samples: table_full'
              runbook: docs/alerts.md#ttcensussamplesdropped
          - exp_labels: {instance: reset, workload: w, reason: table_full, severity: warning}
            exp_annotations:
              summary: 'w on reset dropped 5 samples: table_full'
              runbook: docs/alerts.md#ttcensussamplesdropped
          - exp_labels: {instance: unseen, workload: w, reason: table_full, severity: warning}
            exp_annotations:
              summary: 'w on unseen dropped 4 samples: table_full'
              runbook: docs/alerts.md#ttcensussamplesdropped
      - {alertname: TtcensusSamplesDropped, eval_time: 60m, exp_alerts: []}

  - name: TtcensusSamplesDropped does not fire at zero, and for old losses after an outage
    interval: 1m
    input_series:
      - series: ttcensus_dropped_samples_total{instance="zero", workload="w", reason="table_full"}
        values: 0x60
      - series: ttcensus_dropped_samples_total{instance="outage", workload="w", reason="table_full"}
        values: 5x20 stale _x20 5x20
    promql_expr_test:
      # The first quarter of an hour is left out: there the old losses count as new.
      - expr: count_over_time(ALERTS{alertname="TtcensusSamplesDropped"}[44m])
        eval_time: 60m
        exp_samples: []

  - name: TtcensusSamplesInvalid fires on a rise, a new series above zero, a reset and a rise during an outage
    interval: 1m
    input_series:
      - series: ttcensus_invalid_samples_total{instance="a", workload="w", reason="negative"}
        values: 0x39 3x30
      - series: ttcensus_invalid_samples_total{instance="born", workload="w", reason="negative"}
        values: _x40 7x30
      - series: ttcensus_invalid_samples_total{instance="reset", workload="w", reason="negative"}
        values: 5x35 0x3 5x30
      - series: ttcensus_invalid_samples_total{instance="unseen", workload="w", reason="negative"}
        values: 5x10 stale _x28 9x30
    alert_rule_test:
      - alertname: TtcensusSamplesInvalid
        eval_time: 41m
        exp_alerts:
          - exp_labels: {instance: a, workload: w, reason: negative, severity: warning}
            exp_annotations:
              summary: 'w on a gave 3 invalid samples: negative'
              runbook: docs/alerts.md#ttcensussamplesinvalid
          - exp_labels: {instance: born, workload: w, reason: negative, severity: warning}
            exp_annotations:
              summary: 'w on born gave 7 invalid samples: negative'
              runbook: docs/alerts.md#ttcensussamplesinvalid
          - exp_labels: {instance: reset, workload: w, reason: negative, severity: warning}
            exp_annotations:
              summary: 'w on reset gave 5 invalid samples: negative'
              runbook: docs/alerts.md#ttcensussamplesinvalid
          - exp_labels: {instance: unseen, workload: w, reason: negative, severity: warning}
            exp_annotations:
              summary: 'w on unseen gave 4 invalid samples: negative'
              runbook: docs/alerts.md#ttcensussamplesinvalid
      - {alertname: TtcensusSamplesInvalid, eval_time: 60m, exp_alerts: []}

  - name: TtcensusSamplesInvalid does not fire at zero, and for old losses after an outage
    interval: 1m
    input_series:
      - series: ttcensus_invalid_samples_total{instance="zero", workload="w", reason="negative"}
        values: 0x60
      - series: ttcensus_invalid_samples_total{instance="outage", workload="w", reason="negative"}
        values: 5x20 stale _x20 5x20
    promql_expr_test:
      # The first quarter of an hour is left out: there the old losses count as new.
      - expr: count_over_time(ALERTS{alertname="TtcensusSamplesInvalid"}[44m])
        eval_time: 60m
        exp_samples: []

  - name: TtcensusBatchFilterUnmatched fires while the process runs
    interval: 1m
    input_series:
      - series: ttcensus_batch_filter_unmatched{instance="a", workload="w", name=" gdn"}
        values: 1x20
      - series: ttcensus_workload_processes{instance="a", workload="w", stepped="false"}
        values: 1x10 0x10
    alert_rule_test:
      - alertname: TtcensusBatchFilterUnmatched
        eval_time: 6m
        exp_alerts:
          - exp_labels: {instance: a, workload: w, name: " gdn", severity: warning}
            exp_annotations:
              summary: 'w on a: " gdn" in PN_TT_ONCARD_BATCH_FAMILY matches no family'
              runbook: docs/alerts.md#ttcensusbatchfilterunmatched
      - {alertname: TtcensusBatchFilterUnmatched, eval_time: 12m, exp_alerts: []}

  - name: TtcensusBatchFilterUnmatched does not fire for a late family and an ended run
    interval: 1m
    input_series:
      - series: ttcensus_batch_filter_unmatched{instance="late", workload="w", name=" gdn"}
        values: 1x2 stale
      - series: ttcensus_workload_processes{instance="late", workload="w", stepped="false"}
        values: 1x60
      - series: ttcensus_batch_filter_unmatched{instance="ended", workload="w", name=" gdn"}
        values: 1x60
      - series: ttcensus_workload_processes{instance="ended", workload="w", stepped="false"}
        values: 1 0x60
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusBatchFilterUnmatched", alertstate="firing"}[1d])
        eval_time: 60m
        exp_samples: []

  - name: TtcensusCostDrift fires when the same shapes take longer, though the mean falls
    interval: 1m
    input_series:
      # Both rows become 1.5 times as slow, while the mix moves to the narrow one.
      - series: ttcensus_descriptors_total{instance="a", workload="w", family="eltwise", function="add", tiles="4"}
        values: 0+1000x60 70000+10000x40
      - series: ttcensus_descriptor_seconds_total{instance="a", workload="w", family="eltwise", function="add", tiles="4"}
        values: 0+1x60 75+15x40
      - series: ttcensus_descriptors_total{instance="a", workload="w", family="eltwise", function="add", tiles="384"}
        values: 0+1000x60 60100+100x40
      - series: ttcensus_descriptor_seconds_total{instance="a", workload="w", family="eltwise", function="add", tiles="384"}
        values: 0+10x60 601.5+1.5x40
    alert_rule_test:
      - alertname: TtcensusCostDrift
        eval_time: 85m
        exp_alerts:
          - exp_labels: {instance: a, workload: w, family: eltwise, severity: warning}
            exp_annotations:
              summary: 'w on a: eltwise takes 1.50 times as long as before for the same shapes'
              runbook: docs/alerts.md#ttcensuscostdrift

  - name: TtcensusCostDrift fires for what would fail diff
    interval: 1m
    input_series:
      - series: ttcensus_descriptors_total{instance="a", workload="w", family="eltwise", function="add", tiles="4"}
        values: 0+10000x120
      - series: ttcensus_descriptor_seconds_total{instance="a", workload="w", family="eltwise", function="add", tiles="4"}
        values: 0+10x60 612.4+12.4x60
      - series: ttcensus_descriptors_total{instance="b", workload="w", family="eltwise", function="add", tiles="4"}
        values: 0+10000x120
      - series: ttcensus_descriptor_seconds_total{instance="b", workload="w", family="eltwise", function="add", tiles="4"}
        values: 0+10x60 611.2+11.2x60
      - series: ttcensus_cpu_wait_seconds_total{instance="b", workload="w"}
        values: 0+1x120
      - series: ttcensus_cpu_watched_seconds_total{instance="b", workload="w"}
        values: 0+60x120
      - series: ttcensus_workload_info{instance="b", workload="w", clock="host"}
        values: 1x120
    alert_rule_test:
      - alertname: TtcensusCostDrift
        eval_time: 88m
        exp_alerts:
          - exp_labels: {instance: a, workload: w, family: eltwise, severity: warning}
            exp_annotations:
              summary: 'w on a: eltwise takes 1.24 times as long as before for the same shapes'
              runbook: docs/alerts.md#ttcensuscostdrift
          - exp_labels: {instance: b, workload: w, family: eltwise, severity: warning}
            exp_annotations:
              summary: 'w on b: eltwise takes 1.12 times as long as before for the same shapes'
              runbook: docs/alerts.md#ttcensuscostdrift

  - name: TtcensusCostDrift does not fire below a tenth, and when the wait for a CPU explains it
    interval: 1m
    input_series:
      - series: ttcensus_descriptors_total{instance="a", workload="w", family="eltwise", function="add", tiles="4"}
        values: 0+10000x120
      - series: ttcensus_descriptor_seconds_total{instance="a", workload="w", family="eltwise", function="add", tiles="4"}
        values: 0+10x60 610.9+10.9x60
      - series: ttcensus_descriptors_total{instance="waits", workload="w", family="eltwise", function="add", tiles="4"}
        values: 0+10000x120
      - series: ttcensus_descriptor_seconds_total{instance="waits", workload="w", family="eltwise", function="add", tiles="4"}
        values: 0+10x60 611.05+11.05x60
      - series: ttcensus_cpu_wait_seconds_total{instance="waits", workload="w"}
        values: 0x60 5.7+5.7x60
      - series: ttcensus_cpu_watched_seconds_total{instance="waits", workload="w"}
        values: 0+60x120
      - series: ttcensus_workload_info{instance="waits", workload="w", clock="host"}
        values: 1x120
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusCostDrift", alertstate="firing"}[1d])
        eval_time: 120m
        exp_samples: []

  - name: TtcensusCostDrift does not fire for a new mix, a new shape, a reboot, a speed-up, a longer context and a family too small to matter
    interval: 1m
    input_series:
      - series: ttcensus_descriptors_total{instance="longer", workload="w", family="Sdpa", function="-", tiles="4"}
        values: 0+10000x120
      - series: ttcensus_descriptor_seconds_total{instance="longer", workload="w", family="Sdpa", function="-", tiles="4"}
        values: 0+10x60 620+20x60
      - series: ttcensus_context_tokens{instance="longer", workload="w", window="recent"}
        values: 1000x60 2000x60
      - series: ttcensus_context_tokens{instance="longer", workload="w", window="all"}
        values: 1000x60 1000+8x60
      - series: ttcensus_descriptors_total{instance="mix", workload="w", family="eltwise", function="add", tiles="4"}
        values: 0+10000x60 600100+100x60
      - series: ttcensus_descriptor_seconds_total{instance="mix", workload="w", family="eltwise", function="add", tiles="4"}
        values: 0+10x60 600.1+0.1x60
      - series: ttcensus_descriptors_total{instance="mix", workload="w", family="eltwise", function="add", tiles="384"}
        values: 0+100x60 11000+5000x60
      - series: ttcensus_descriptor_seconds_total{instance="mix", workload="w", family="eltwise", function="add", tiles="384"}
        values: 0+1x60 110+50x60
      - series: ttcensus_descriptors_total{instance="mix", workload="w", family="eltwise", function="add", tiles="4096"}
        values: _x60 0+100x60
      - series: ttcensus_descriptor_seconds_total{instance="mix", workload="w", family="eltwise", function="add", tiles="4096"}
        values: _x60 0+40x60
      - series: ttcensus_descriptors_total{instance="rebooted", workload="w", family="eltwise", function="add", tiles="4"}
        values: 0+10000x60 0+10000x60
      - series: ttcensus_descriptor_seconds_total{instance="rebooted", workload="w", family="eltwise", function="add", tiles="4"}
        values: 0+10x60 0+10x60
      - series: ttcensus_descriptors_total{instance="faster", workload="w", family="eltwise", function="add", tiles="4"}
        values: 0+10000x120
      - series: ttcensus_descriptor_seconds_total{instance="faster", workload="w", family="eltwise", function="add", tiles="4"}
        values: 0+10x60 605+5x60
      - series: ttcensus_descriptors_total{instance="small", workload="w", family="eltwise", function="add", tiles="4"}
        values: 0+100x120
      - series: ttcensus_descriptor_seconds_total{instance="small", workload="w", family="eltwise", function="add", tiles="4"}
        values: 0+0.1x60 6.3+0.3x60
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusCostDrift", alertstate="firing"}[1d])
        eval_time: 120m
        exp_samples: []

  - name: TtcensusSlowSteps fires on a rise, a new series at 1, a rise during an outage and the first one after a reboot
    interval: 1m
    input_series:
      - series: ttcensus_slow_steps_total{instance="first", workload="w", family="gdn"}
        values: 0x39 1x30
      - series: ttcensus_slow_steps_total{instance="born", workload="w", family="gdn"}
        values: _x40 1x30
      - series: ttcensus_slow_steps_total{instance="again", workload="w", family="gdn"}
        values: 3x39 4x30
      - series: ttcensus_slow_steps_total{instance="unseen", workload="w", family="gdn"}
        values: 5x10 stale _x28 6x30
      - series: ttcensus_slow_steps_total{instance="reboot", workload="w", family="gdn"}
        values: 5x19 0x19 1x30
    alert_rule_test:
      - alertname: TtcensusSlowSteps
        eval_time: 41m
        exp_alerts:
          - exp_labels: {instance: first, workload: w, family: gdn, severity: info}
            exp_annotations:
              summary: 'w on first had a slow step in the last 15 minutes; its culprit: gdn'
              runbook: docs/alerts.md#ttcensusslowsteps
          - exp_labels: {instance: born, workload: w, family: gdn, severity: info}
            exp_annotations:
              summary: 'w on born had a slow step in the last 15 minutes; its culprit: gdn'
              runbook: docs/alerts.md#ttcensusslowsteps
          - exp_labels: {instance: again, workload: w, family: gdn, severity: info}
            exp_annotations:
              summary: 'w on again had a slow step in the last 15 minutes; its culprit: gdn'
              runbook: docs/alerts.md#ttcensusslowsteps
          - exp_labels: {instance: unseen, workload: w, family: gdn, severity: info}
            exp_annotations:
              summary: 'w on unseen had a slow step in the last 15 minutes; its culprit: gdn'
              runbook: docs/alerts.md#ttcensusslowsteps
          - exp_labels: {instance: reboot, workload: w, family: gdn, severity: info}
            exp_annotations:
              summary: 'w on reboot had a slow step in the last 15 minutes; its culprit: gdn'
              runbook: docs/alerts.md#ttcensusslowsteps
      - {alertname: TtcensusSlowSteps, eval_time: 56m, exp_alerts: []}

  - name: TtcensusSlowSteps does not fire at zero, and when the agent restarts, soon or hours later, with or without its state
    interval: 1m
    input_series:
      - series: ttcensus_slow_steps_total{instance="zero", workload="w", family="gdn"}
        values: 0x240
      - series: ttcensus_slow_steps_total{instance="soon", workload="w", family="gdn"}
        values: 5x30 stale _ 5x210
      - series: ttcensus_slow_steps_total{instance="later", workload="w", family="gdn"}
        values: 5x30 stale _x180 5x30
      - series: ttcensus_slow_steps_total{instance="stateless", workload="w", family="gdn"}
        values: 5x30 stale _ 2x210
    promql_expr_test:
      # The first quarter of an hour is left out: there the old slow steps count as new.
      - expr: count_over_time(ALERTS{alertname="TtcensusSlowSteps", alertstate="firing"}[224m])
        eval_time: 240m
        exp_samples: []

  - name: TtcensusStepFailed fires when the process is gone, and when it failed before the first scrape
    interval: 1m
    input_series:
      - series: ttcensus_failed_steps_total{instance="a", workload="w"}
        values: 0x39 1x30
      - series: ttcensus_workload_processes{instance="a", workload="w", stepped="true"}
        values: 1x39 0x30
      - series: ttcensus_failed_steps_total{instance="born", workload="w"}
        values: _x40 2x30
    alert_rule_test:
      - alertname: TtcensusStepFailed
        eval_time: 41m
        exp_alerts:
          - exp_labels: {instance: a, workload: w, severity: critical}
            exp_annotations:
              summary: "w on a had 1 failed steps"
              runbook: docs/alerts.md#ttcensusstepfailed
          - exp_labels: {instance: born, workload: w, severity: critical}
            exp_annotations:
              summary: "w on born had 2 failed steps"
              runbook: docs/alerts.md#ttcensusstepfailed

  - name: TtcensusStepFailed does not fire at zero, and for an old failure
    interval: 1m
    input_series:
      - series: ttcensus_failed_steps_total{instance="zero", workload="w"}
        values: 0x60
      - series: ttcensus_failed_steps_total{instance="old", workload="w"}
        values: 0x9 1x50
    alert_rule_test:
      - {alertname: TtcensusStepFailed, eval_time: 30m, exp_alerts: []}

  - name: TtcensusTokensLate fires when one delivery in fifty takes seconds
    interval: 1m
    input_series:
      - series: ttcensus_inter_token_latency_seconds_bucket{instance="a", workload="w", le="2"}
        values: 0+980x30
      - series: ttcensus_inter_token_latency_seconds_bucket{instance="a", workload="w", le="4"}
        values: 0+1000x30
      - series: ttcensus_inter_token_latency_seconds_bucket{instance="a", workload="w", le="+Inf"}
        values: 0+1000x30
    alert_rule_test:
      - alertname: TtcensusTokensLate
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: a, workload: w, severity: warning}
            exp_annotations:
              summary: "w on a has a p99 inter-token latency of 3s"
              runbook: docs/alerts.md#ttcensustokenslate

  - name: TtcensusTokensLate does not fire for one long gap, or on an idle server
    interval: 1m
    input_series:
      - series: ttcensus_inter_token_latency_seconds_bucket{instance="a", workload="w", le="0.5"}
        values: 0+100x10 1000x30
      - series: ttcensus_inter_token_latency_seconds_bucket{instance="a", workload="w", le="4"}
        values: 0+100x10 1032x30
      - series: ttcensus_inter_token_latency_seconds_bucket{instance="a", workload="w", le="+Inf"}
        values: 0+100x10 1032x30
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusTokensLate", alertstate="firing"}[40m])
        eval_time: 40m
        exp_samples: []

  - name: TtcensusDescriptorsFailing fires on a rise, a new series above zero, a reset and a rise during an outage
    interval: 1m
    input_series:
      - series: ttcensus_family_failed_descriptors_total{instance="a", workload="w", family="gdn"}
        values: 0x39 3x30
      - series: ttcensus_family_failed_descriptors_total{instance="born", workload="w", family="gdn"}
        values: _x40 100x30
      - series: ttcensus_family_failed_descriptors_total{instance="reset", workload="w", family="gdn"}
        values: 5x35 0x3 5x30
      - series: ttcensus_family_failed_descriptors_total{instance="unseen", workload="w", family="gdn"}
        values: 5x10 stale _x28 9x30
    alert_rule_test:
      - alertname: TtcensusDescriptorsFailing
        eval_time: 41m
        exp_alerts:
          - exp_labels: {instance: a, workload: w, family: gdn, severity: warning}
            exp_annotations:
              summary: "w on a gave up on 3 descriptors of gdn"
              runbook: docs/alerts.md#ttcensusdescriptorsfailing
          - exp_labels: {instance: born, workload: w, family: gdn, severity: warning}
            exp_annotations:
              summary: "w on born gave up on 100 descriptors of gdn"
              runbook: docs/alerts.md#ttcensusdescriptorsfailing
          - exp_labels: {instance: reset, workload: w, family: gdn, severity: warning}
            exp_annotations:
              summary: "w on reset gave up on 5 descriptors of gdn"
              runbook: docs/alerts.md#ttcensusdescriptorsfailing
          - exp_labels: {instance: unseen, workload: w, family: gdn, severity: warning}
            exp_annotations:
              summary: "w on unseen gave up on 4 descriptors of gdn"
              runbook: docs/alerts.md#ttcensusdescriptorsfailing
      - {alertname: TtcensusDescriptorsFailing, eval_time: 60m, exp_alerts: []}

  - name: TtcensusDescriptorsFailing does not fire at zero, and for old failures after an outage
    interval: 1m
    input_series:
      - series: ttcensus_family_failed_descriptors_total{instance="zero", workload="w", family="gdn"}
        values: 0x60
      - series: ttcensus_family_failed_descriptors_total{instance="outage", workload="w", family="gdn"}
        values: 5x20 stale _x20 5x20
    promql_expr_test:
      # The first quarter of an hour is left out: there the old failures count as new.
      - expr: count_over_time(ALERTS{alertname="TtcensusDescriptorsFailing", alertstate="firing"}[44m])
        eval_time: 60m
        exp_samples: []

  - name: TtcensusHostBusy fires on a busy host, a run that ended by the first scrape, and after a reboot
    interval: 1m
    input_series:
      - series: ttcensus_cpu_wait_seconds_total{instance="a", workload="w"}
        values: 0x5 15+15x9 150x20
      - series: ttcensus_cpu_watched_seconds_total{instance="a", workload="w"}
        values: 0+60x35
      - series: ttcensus_cpu_wait_seconds_total{instance="born", workload="w"}
        values: _x10 2x25
      - series: ttcensus_cpu_watched_seconds_total{instance="born", workload="w"}
        values: _x10 5x25
      # Its wait has passed the value from before the reboot, and its steps' time has not.
      - series: ttcensus_cpu_wait_seconds_total{instance="rebooted", workload="w"}
        values: 1x9 30x25
      - series: ttcensus_cpu_watched_seconds_total{instance="rebooted", workload="w"}
        values: 9000x9 60x25
    alert_rule_test:
      - alertname: TtcensusHostBusy
        eval_time: 13m
        exp_alerts:
          - exp_labels: {instance: a, workload: w, severity: warning}
            exp_annotations:
              summary: "w on a waits for a CPU for 25% of its steps' time"
              runbook: docs/alerts.md#ttcensushostbusy
          - exp_labels: {instance: born, workload: w, severity: warning}
            exp_annotations:
              summary: "w on born waits for a CPU for 40% of its steps' time"
              runbook: docs/alerts.md#ttcensushostbusy
          - exp_labels: {instance: rebooted, workload: w, severity: warning}
            exp_annotations:
              summary: "w on rebooted waits for a CPU for 50% of its steps' time"
              runbook: docs/alerts.md#ttcensushostbusy
      - {alertname: TtcensusHostBusy, eval_time: 25m, exp_alerts: []}

  - name: TtcensusHostBusy does not fire for short waits, a few steps, a busy start and old waits after an outage
    interval: 1m
    input_series:
      - series: ttcensus_cpu_wait_seconds_total{instance="quiet", workload="w"}
        values: 0+3x60
      - series: ttcensus_cpu_watched_seconds_total{instance="quiet", workload="w"}
        values: 0+60x60
      - series: ttcensus_cpu_wait_seconds_total{instance="few", workload="w"}
        values: 0x10 0.2x50
      - series: ttcensus_cpu_watched_seconds_total{instance="few", workload="w"}
        values: 0x10 0.4x50
      - series: ttcensus_cpu_wait_seconds_total{instance="start", workload="w"}
        values: _x10 2x50
      - series: ttcensus_cpu_watched_seconds_total{instance="start", workload="w"}
        values: _x10 5+60x50
      - series: ttcensus_cpu_wait_seconds_total{instance="outage", workload="w"}
        values: 50x20 stale _x20 50x20
      - series: ttcensus_cpu_watched_seconds_total{instance="outage", workload="w"}
        values: 100x20 stale _x20 100x20
    promql_expr_test:
      # The first five minutes are left out: there the old waits count as new.
      - expr: count_over_time(ALERTS{alertname="TtcensusHostBusy", alertstate="firing"}[54m])
        eval_time: 60m
        exp_samples: []

  - name: TtcensusCostDrift fires when warm-up would have hidden the drift in the baseline
    interval: 1m
    input_series:
      - series: ttcensus_descriptors_total{instance="a", workload="w", family="eltwise", function="add", tiles="4"}
        values: 1+1000x100
      - series: ttcensus_descriptor_seconds_total{instance="a", workload="w", family="eltwise", function="add", tiles="4"}
        values: 500+1x60 561.5+1.5x40
      - series: ttcensus_warm_up_descriptors_total{instance="a", workload="w", family="eltwise", function="add", tiles="4"}
        values: 1x100
      - series: ttcensus_warm_up_seconds_total{instance="a", workload="w", family="eltwise", function="add", tiles="4"}
        values: 500x100
    alert_rule_test:
      - alertname: TtcensusCostDrift
        eval_time: 85m
        exp_alerts:
          - exp_labels: {instance: a, workload: w, family: eltwise, severity: warning}
            exp_annotations:
              summary: "w on a: eltwise takes 1.50 times as long as before for the same shapes"
              runbook: docs/alerts.md#ttcensuscostdrift

  - name: TtcensusCostDrift does not fire for jobs that each compile, and on a busy host
    interval: 1m
    input_series:
      - series: ttcensus_descriptors_total{instance="jobs", workload="w", family="eltwise", function="add", tiles="4"}
        values: 0+10000x120
      - series: ttcensus_descriptor_seconds_total{instance="jobs", workload="w", family="eltwise", function="add", tiles="4"}
        values: 0+10x60 620+20x60
      - series: ttcensus_warm_up_descriptors_total{instance="jobs", workload="w", family="eltwise", function="add", tiles="4"}
        values: _x61 1+1x60
      - series: ttcensus_warm_up_seconds_total{instance="jobs", workload="w", family="eltwise", function="add", tiles="4"}
        values: _x61 10+10x60
      - series: ttcensus_descriptors_total{instance="busy", workload="w", family="eltwise", function="add", tiles="4"}
        values: 0+10000x120
      - series: ttcensus_descriptor_seconds_total{instance="busy", workload="w", family="eltwise", function="add", tiles="4"}
        values: 0+10x60 620+20x60
      - series: ttcensus_cpu_wait_seconds_total{instance="busy", workload="w"}
        values: 0x60 30+30x60
      - series: ttcensus_cpu_watched_seconds_total{instance="busy", workload="w"}
        values: 0+60x120
      - series: ttcensus_workload_info{instance="busy", workload="w", clock="host"}
        values: 1x120
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusCostDrift", alertstate="firing"}[1d])
        eval_time: 120m
        exp_samples: []

  - name: TtcensusReplayStorm does not fire when failures take most of the time
    interval: 1m
    input_series:
      - series: ttcensus_workload_processes{instance="a", workload="w", stepped="true"}
        values: 1x20
      - series: ttcensus_family_recovered_seconds_total{instance="a", workload="w", family="gdn"}
        values: 0+2x20
      - series: ttcensus_regression_seconds_total{instance="a", workload="w", family="gdn"}
        values: 0+8x20
      - series: ttcensus_family_failed_seconds_total{instance="a", workload="w", family="gdn"}
        values: 0+50x20
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusReplayStorm", alertstate="firing"}[1d])
        eval_time: 20m
        exp_samples: []

  - name: TtcensusSlowChip fires with the card of the chip, and so does TtcensusDescriptorHung
    interval: 1m
    input_series:
      - series: ttcensus_device_slowdown_ratio{instance="a", workload="w", device="5", window="recent"}
        values: 1.3x30
      - series: ttcensus_device_slow{instance="a", workload="w", device="5", window="recent"}
        values: 1x30
      - series: ttcensus_inflight_oldest_seconds{instance="a", workload="w", device="5", family="gdn"}
        values: 120x30
      - series: ttcensus_device_info{instance="a", workload="w", device="5", pci_address="0000:c6:00.0"}
        values: 1x30
    alert_rule_test:
      - alertname: TtcensusSlowChip
        eval_time: 12m
        exp_alerts:
          - exp_labels: {instance: a, workload: w, device: "5", window: recent, pci_address: "0000:c6:00.0", severity: warning}
            exp_annotations:
              summary: 'w on a: chip 5 (the card at 0000:c6:00.0) is slower than its peers at the same work'
              runbook: docs/alerts.md#ttcensusslowchip
      - alertname: TtcensusDescriptorHung
        eval_time: 12m
        exp_alerts:
          - exp_labels: {instance: a, workload: w, device: "5", family: gdn, pci_address: "0000:c6:00.0", severity: critical}
            exp_annotations:
              summary: 'w on a: gdn has been in flight on chip 5 (the card at 0000:c6:00.0) for 2m 0s'
              runbook: docs/alerts.md#ttcensusdescriptorhung
