rule_files: [../rules/hosts.yml]
evaluation_interval: 1m
tests:
  - name: TtcensusCardClockStuck fires below the idle clock, and at it while the holder makes steps, in place of TtcensusCardClockLow
    interval: 1m
    input_series:
      - series: ttcensus_card_info{instance="a", card="0", pci_address="p", architecture="wormhole", board_type="n150"}
        values: 1x30
      - series: ttcensus_card_clock_hertz{instance="a", card="0", clock="ai"}
        values: 250000000x30
      - series: ttcensus_card_info{instance="b", card="0", pci_address="p", architecture="blackhole", board_type="p150a"}
        values: 1x30
      - series: ttcensus_card_clock_hertz{instance="b", card="0", clock="ai"}
        values: 800000000x30
      - series: ttcensus_card_workload_info{instance="b", card="0", workload="w", pod_uid="u"}
        values: 1x30
      - series: ttcensus_steps_total{instance="b", workload="w"}
        values: 0+600x30
    alert_rule_test:
      - alertname: TtcensusCardClockStuck
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: a, card: "0", severity: critical}
            exp_annotations:
              summary: 'The clock of card 0 on a is stuck at 250MHz'
              runbook: docs/alerts.md#ttcensuscardclockstuck
          - exp_labels: {instance: b, card: "0", severity: critical}
            exp_annotations:
              summary: 'The clock of card 0 on b is stuck at 800MHz'
              runbook: docs/alerts.md#ttcensuscardclockstuck
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusCardClockLow", alertstate="firing"}[1d])
        eval_time: 30m
        exp_samples: []

  - name: TtcensusCardClockStuck does not fire for an idle card, an idle holder, a busy card, or a card that is held and not used
    interval: 1m
    input_series:
      - series: ttcensus_card_info{instance="idle", card="0", pci_address="p", architecture="wormhole", board_type="n150"}
        values: 1x30
      - series: ttcensus_card_clock_hertz{instance="idle", card="0", clock="ai"}
        values: 500000000x30
      - series: ttcensus_card_info{instance="waiting", card="0", pci_address="p", architecture="blackhole", board_type="p150a"}
        values: 1x30
      - series: ttcensus_card_clock_hertz{instance="waiting", card="0", clock="ai"}
        values: 800000000x30
      - series: ttcensus_card_workload_info{instance="waiting", card="0", workload="w", pod_uid="u"}
        values: 1x30
      - series: ttcensus_steps_total{instance="waiting", workload="w"}
        values: 600x30
      - series: ttcensus_card_info{instance="busy", card="0", pci_address="p", architecture="blackhole", board_type="p150a"}
        values: 1x30
      - series: ttcensus_card_clock_hertz{instance="busy", card="0", clock="ai"}
        values: 1350000000x30
      - series: ttcensus_card_workload_info{instance="busy", card="0", workload="w", pod_uid="u"}
        values: 1x30
      - series: ttcensus_steps_total{instance="busy", workload="w"}
        values: 0+600x30
      - series: ttcensus_card_info{instance="spare", card="0", pci_address="p", architecture="blackhole", board_type="p150a"}
        values: 1x30
      - series: ttcensus_card_clock_hertz{instance="spare", card="0", clock="ai"}
        values: 800000000x30
      - series: ttcensus_card_workload_info{instance="spare", card="0", workload="w", pod_uid="u"}
        values: 1x30
      - series: ttcensus_steps_total{instance="spare", workload="w"}
        values: 0+600x30
      - series: ttcensus_device_info{instance="spare", workload="w", device="1", pci_address="q"}
        values: 1x30
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusCardClockStuck", alertstate="firing"}[1d])
        eval_time: 30m
        exp_samples: []

  - name: TtcensusCardClockLow fires above the idle clock while the holder makes steps
    interval: 1m
    input_series:
      - series: ttcensus_card_info{instance="a", card="0", pci_address="p", architecture="blackhole", board_type="p150a"}
        values: 1x30
      - series: ttcensus_card_clock_hertz{instance="a", card="0", clock="ai"}
        values: 900000000x30
      - series: ttcensus_card_workload_info{instance="a", card="0", workload="w", pod_uid="u"}
        values: 1x30
      - series: ttcensus_steps_total{instance="a", workload="w"}
        values: 0+600x30
    alert_rule_test:
      - alertname: TtcensusCardClockLow
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: a, card: "0", clock: ai, severity: warning}
            exp_annotations:
              summary: 'Card 0 on a runs at 900MHz under load'
              runbook: docs/alerts.md#ttcensuscardclocklow

  - name: TtcensusCardSilent fires for a card that answers without readings
    interval: 1m
    input_series:
      - series: ttcensus_card_sensors_up{instance="a", card="0"}
        values: 0x30
      - series: ttcensus_card_up{instance="a", card="0"}
        values: 1x30
    alert_rule_test:
      - alertname: TtcensusCardSilent
        eval_time: 6m
        exp_alerts:
          - exp_labels: {instance: a, card: "0", severity: warning}
            exp_annotations:
              summary: 'Card 0 on a gives no sensor readings'
              runbook: docs/alerts.md#ttcensuscardsilent

  - name: TtcensusCardSilent does not fire for a card that is down, or whose firmware starts late
    interval: 1m
    input_series:
      - series: ttcensus_card_sensors_up{instance="down", card="0"}
        values: 0x30
      - series: ttcensus_card_up{instance="down", card="0"}
        values: 0x30
      - series: ttcensus_card_sensors_up{instance="late", card="0"}
        values: 0x2 1x28
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusCardSilent", alertstate="firing"}[1d])
        eval_time: 30m
        exp_samples: []

  - name: TtcensusCardMissing fires for a Galaxy that has never shown all its chips
    interval: 1m
    input_series:
      - series: ttcensus_card_info{instance="short", card="0", pci_address="p", architecture="wormhole", board_type="galaxy-wormhole"}
        values: 1x30
      - series: ttcensus_card_clock_hertz{instance="short", card="0", clock="ai"}
        values: 1000000000x30
      - series: ttcensus_cards{instance="short"}
        values: 31x30
      - series: ttcensus_card_info{instance="whole", card="0", pci_address="p", architecture="wormhole", board_type="galaxy-wormhole"}
        values: 1x30
      - series: ttcensus_card_clock_hertz{instance="whole", card="0", clock="ai"}
        values: 1000000000x30
      - series: ttcensus_cards{instance="whole"}
        values: 32x30
    alert_rule_test:
      - alertname: TtcensusCardMissing
        eval_time: 6m
        exp_alerts:
          - exp_labels: {instance: short, severity: critical}
            exp_annotations:
              summary: 'short has lost 1 of its cards'
              runbook: docs/alerts.md#ttcensuscardmissing

  - name: Joules a token are those of a workload's own cards, and are left out where one cannot be read
    interval: 1m
    input_series:
      - series: ttcensus_card_info{instance="a", card="0", pci_address="p", architecture="wormhole", board_type="n150"}
        values: 1x30
      - series: ttcensus_card_clock_hertz{instance="a", card="0", clock="ai"}
        values: 1000000000x30
      - series: ttcensus_card_workload_info{instance="a", card="0", workload="w", pod_uid="u"}
        values: 1x30
      - series: ttcensus_steps_total{instance="a", workload="w"}
        values: 0+600x30
      - series: ttcensus_tokens_total{instance="a", workload="w"}
        values: 0+600x30
      - series: ttcensus_card_core_energy_joules_total{instance="a", card="0", pci_address="p"}
        values: 0+3000x30
      - series: ttcensus_card_info{instance="remote", card="0", pci_address="p", architecture="wormhole", board_type="n300"}
        values: 1x30
      - series: ttcensus_card_clock_hertz{instance="remote", card="0", clock="ai"}
        values: 1000000000x30
      - series: ttcensus_card_workload_info{instance="remote", card="0", workload="w", pod_uid="u"}
        values: 1x30
      - series: ttcensus_steps_total{instance="remote", workload="w"}
        values: 0+600x30
      - series: ttcensus_tokens_total{instance="remote", workload="w"}
        values: 0+600x30
      - series: ttcensus_card_core_energy_joules_total{instance="remote", card="0", pci_address="p"}
        values: 0+3000x30
      - series: ttcensus_card_info{instance="silent", card="0", pci_address="p", architecture="wormhole", board_type="n150"}
        values: 1x30
      - series: ttcensus_card_clock_hertz{instance="silent", card="0", clock="ai"}
        values: 1000000000x30
      - series: ttcensus_card_workload_info{instance="silent", card="0", workload="w", pod_uid="u"}
        values: 1x30
      - series: ttcensus_steps_total{instance="silent", workload="w"}
        values: 0+600x30
      - series: ttcensus_tokens_total{instance="silent", workload="w"}
        values: 0+600x30
      - series: ttcensus_card_core_energy_joules_total{instance="silent", card="0", pci_address="p"}
        values: 0+3000x30
      - series: ttcensus_card_core_energy_joules_total{instance="a", card="1", pci_address="q"}
        values: 0+900x30
      - series: ttcensus_card_workload_info{instance="a", card="0", workload="w-prefill"}
        values: 1x30
      - series: ttcensus_tokens_total{instance="a", workload="w-prefill"}
        values: 0+9000x30
      - series: ttcensus_card_workload_info{instance="silent", card="1", workload="w"}
        values: 1x30
      - series: ttcensus_card_info{instance="silent", card="1", pci_address="q"}
        values: 1x30
    promql_expr_test:
      - expr: instance:ttcensus_core_joules_per_token:rate5m
        eval_time: 10m
        exp_samples:
          - labels: instance:ttcensus_core_joules_per_token:rate5m{instance="a", workload="w"}
            value: 5
