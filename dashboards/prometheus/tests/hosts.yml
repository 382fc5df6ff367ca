# A "does not fire" case checks whether the alert fired at any time, not only at the end.
rule_files: [../rules/hosts.yml]
evaluation_interval: 1m
tests:
  - name: TtcensusCardMissing fires when the count falls, also across a reboot
    interval: 1m
    input_series:
      - series: ttcensus_cards{instance="a"}
        values: 4x10 3x20
      - series: ttcensus_cards{instance="b"}
        values: 2x5 stale _x4 0x20
    alert_rule_test:
      - alertname: TtcensusCardMissing
        eval_time: 17m
        exp_alerts:
          - exp_labels: {instance: a, severity: critical}
            exp_annotations:
              summary: 'a has lost 1 of its cards'
              runbook: docs/alerts.md#ttcensuscardmissing
          - exp_labels: {instance: b, severity: critical}
            exp_annotations:
              summary: 'b has lost 2 of its cards'
              runbook: docs/alerts.md#ttcensuscardmissing

  - name: TtcensusCardMissing does not fire for a reset, a new card and a host without any
    interval: 1m
    input_series:
      - series: ttcensus_cards{instance="reset"}
        values: 4x10 0 0 4x50
      - series: ttcensus_cards{instance="grown"}
        values: 1x10 2x50
      - series: ttcensus_cards{instance="none"}
        values: 0x60
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusCardMissing", alertstate="firing"}[1d])
        eval_time: 60m
        exp_samples: []

  - name: TtcensusCardUnreadable fires though the reason changes
    interval: 1m
    input_series:
      - series: ttcensus_card_up{instance="a", card="0"}
        values: 1 0x10
      - series: ttcensus_card_fault{instance="a", card="0", reason="blocked"}
        values: _ 1 1 stale
      - series: ttcensus_card_fault{instance="a", card="0", reason="all_ones"}
        values: _x3 1x8
    alert_rule_test:
      - alertname: TtcensusCardUnreadable
        eval_time: 4m
        exp_alerts:
          - exp_labels: {instance: a, card: "0", severity: critical}
            exp_annotations:
              summary: 'Card 0 on a does not answer'
              runbook: docs/alerts.md#ttcensuscardunreadable

  - name: TtcensusCardUnreadable does not fire for a reset, and for a stopped heartbeat, which has its own alert
    interval: 1m
    input_series:
      - series: ttcensus_card_up{instance="reset", card="0"}
        values: 1 0 0 1x60
      - series: ttcensus_card_up{instance="stopped", card="0"}
        values: 0x60
      - series: ttcensus_card_fault{instance="stopped", card="0", reason="heartbeat_stopped"}
        values: 1x60
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusCardUnreadable", alertstate="firing"}[1d])
        eval_time: 60m
        exp_samples: []

  - name: TtcensusCardHeartbeatStopped fires when firmware stays stopped
    interval: 1m
    input_series:
      - series: ttcensus_card_fault{instance="a", card="0", reason="heartbeat_stopped"}
        values: 1x10
    alert_rule_test:
      - alertname: TtcensusCardHeartbeatStopped
        eval_time: 3m
        exp_alerts:
          - exp_labels: {instance: a, card: "0", reason: heartbeat_stopped, severity: critical}
            exp_annotations:
              summary: 'The firmware of card 0 on a has stopped'
              runbook: docs/alerts.md#ttcensuscardheartbeatstopped

  - name: TtcensusCardHeartbeatStopped does not fire for a brief stop and for other faults
    interval: 1m
    input_series:
      - series: ttcensus_card_fault{instance="moment", card="0", reason="heartbeat_stopped"}
        values: 1 stale
      - series: ttcensus_card_fault{instance="gone", card="0", reason="all_ones"}
        values: 1x60
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusCardHeartbeatStopped", alertstate="firing"}[1d])
        eval_time: 60m
        exp_samples: []

  - name: TtcensusCardTooHot fires at the limit of the card, or without one at 88 °C
    interval: 1m
    input_series:
      - series: ttcensus_card_temperature_celsius{instance="a", card="0"}
        values: 74x10
      - series: ttcensus_card_temperature_limit_celsius{instance="a", card="0"}
        values: 75x10
      - series: ttcensus_card_temperature_celsius{instance="b", card="0"}
        values: 91x10
    alert_rule_test:
      - alertname: TtcensusCardTooHot
        eval_time: 6m
        exp_alerts:
          - exp_labels: {instance: a, card: "0", severity: warning}
            exp_annotations:
              summary: 'Card 0 on a is at 74 °C'
              runbook: docs/alerts.md#ttcensuscardtoohot
          - exp_labels: {instance: b, card: "0", severity: warning}
            exp_annotations:
              summary: 'Card 0 on b is at 91 °C'
              runbook: docs/alerts.md#ttcensuscardtoohot

  - name: TtcensusCardTooHot does not fire below a higher limit and for a spike
    interval: 1m
    input_series:
      - series: ttcensus_card_temperature_celsius{instance="warm", card="0"}
        values: 89x60
      - series: ttcensus_card_temperature_limit_celsius{instance="warm", card="0"}
        values: 95x60
      - series: ttcensus_card_temperature_celsius{instance="spike", card="0"}
        values: 60x5 76 76 60x50
      - series: ttcensus_card_temperature_limit_celsius{instance="spike", card="0"}
        values: 75x60
      - series: ttcensus_card_temperature_celsius{instance="unlimited", card="0"}
        values: 74x60
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusCardTooHot", alertstate="firing"}[1d])
        eval_time: 60m
        exp_samples: []

  - name: TtcensusCardClockLow fires when throttled, and when stuck at the idle clock
    interval: 1m
    input_series:
      - series: ttcensus_card_clock_hertz{instance="throttled", card="0", job="j", clock="ai"}
        values: 700e6x30
      - series: ttcensus_card_info{instance="throttled", card="0", job="j", architecture="wormhole"}
        values: 1x30
      - series: ttcensus_card_power_watts{instance="throttled", card="0", job="j"}
        values: 140x30
      - series: ttcensus_card_power_limit_watts{instance="throttled", card="0", job="j"}
        values: 150x30
      - series: ttcensus_card_clock_hertz{instance="stuck", card="0", job="j", clock="ai"}
        values: 800e6x30
      - series: ttcensus_card_info{instance="stuck", card="0", job="j", architecture="blackhole"}
        values: 1x30
      - series: ttcensus_card_power_watts{instance="stuck", card="0", job="j"}
        values: 60x30
      - series: ttcensus_card_power_limit_watts{instance="stuck", card="0", job="j"}
        values: 150x30
      - series: ttcensus_card_open_handles{instance="stuck", card="0", job="j"}
        values: 1x30
      - series: ttcensus_cards{instance="stuck", job="j"}
        values: 1x30
      - series: ttcensus_device_seconds_total{instance="stuck", job="j", workload="w", device="0", family="gdn"}
        values: 0+40x30
    alert_rule_test:
      - alertname: TtcensusCardClockLow
        eval_time: 15m
        exp_alerts:
          - exp_labels: {instance: throttled, card: "0", job: j, clock: ai, severity: warning}
            exp_annotations:
              summary: 'Card 0 on throttled runs at 700MHz under load'
              runbook: docs/alerts.md#ttcensuscardclocklow
          - exp_labels: {instance: stuck, card: "0", job: j, clock: ai, severity: warning}
            exp_annotations:
              summary: 'Card 0 on stuck runs at 800MHz under load'
              runbook: docs/alerts.md#ttcensuscardclocklow

  - name: TtcensusCardClockLow does not fire for idle cards and for a Wormhole at full speed
    interval: 1m
    input_series:
      - series: ttcensus_card_clock_hertz{instance="full", card="0", job="j", clock="ai"}
        values: 1000e6x30
      - series: ttcensus_card_info{instance="full", card="0", job="j", architecture="wormhole"}
        values: 1x30
      - series: ttcensus_card_power_watts{instance="full", card="0", job="j"}
        values: 140x30
      - series: ttcensus_card_power_limit_watts{instance="full", card="0", job="j"}
        values: 150x30
      - series: ttcensus_card_open_handles{instance="full", card="0", job="j"}
        values: 1x30
      - series: ttcensus_cards{instance="full", job="j"}
        values: 1x30
      - series: ttcensus_device_seconds_total{instance="full", job="j", workload="w", device="0", family="gdn"}
        values: 0+40x30
      # A monitor holds the card, and no work runs.
      - series: ttcensus_card_clock_hertz{instance="idle", card="0", job="j", clock="ai"}
        values: 800e6x30
      - series: ttcensus_card_info{instance="idle", card="0", job="j", architecture="blackhole"}
        values: 1x30
      - series: ttcensus_card_power_watts{instance="idle", card="0", job="j"}
        values: 41x30
      - series: ttcensus_card_power_limit_watts{instance="idle", card="0", job="j"}
        values: 150x30
      - series: ttcensus_card_open_handles{instance="idle", card="0", job="j"}
        values: 1x30
      - series: ttcensus_cards{instance="idle", job="j"}
        values: 1x30
      - series: ttcensus_device_seconds_total{instance="idle", job="j", workload="w", device="0", family="gdn"}
        values: 0+0x30
      # The work runs on the other card.
      - series: ttcensus_card_clock_hertz{instance="spare", card="0", job="j", clock="ai"}
        values: 800e6x30
      - series: ttcensus_card_info{instance="spare", card="0", job="j", architecture="blackhole"}
        values: 1x30
      - series: ttcensus_card_power_watts{instance="spare", card="0", job="j"}
        values: 41x30
      - series: ttcensus_card_power_limit_watts{instance="spare", card="0", job="j"}
        values: 150x30
      - series: ttcensus_card_open_handles{instance="spare", card="0", job="j"}
        values: 1x30
      - series: ttcensus_cards{instance="spare", job="j"}
        values: 2x30
      - series: ttcensus_device_seconds_total{instance="spare", job="j", workload="w", device="0", family="gdn"}
        values: 0+40x30
      # A profile is played, and nothing has the card open.
      - series: ttcensus_card_clock_hertz{instance="played", card="0", job="j", clock="ai"}
        values: 800e6x30
      - series: ttcensus_card_info{instance="played", card="0", job="j", architecture="blackhole"}
        values: 1x30
      - series: ttcensus_card_power_watts{instance="played", card="0", job="j"}
        values: 41x30
      - series: ttcensus_card_power_limit_watts{instance="played", card="0", job="j"}
        values: 150x30
      - series: ttcensus_card_open_handles{instance="played", card="0", job="j"}
        values: 0x30
      - series: ttcensus_cards{instance="played", job="j"}
        values: 1x30
      - series: ttcensus_device_seconds_total{instance="played", job="j", workload="w", device="0", family="gdn"}
        values: 0+40x30
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusCardClockLow", alertstate="firing"}[1d])
        eval_time: 30m
        exp_samples: []

  - name: TtcensusCollectorFailing fires when a collector keeps failing
    interval: 1m
    input_series:
      - series: ttcensus_collector_success{instance="a", collector="state"}
        values: 1 0x10
    alert_rule_test:
      - alertname: TtcensusCollectorFailing
        eval_time: 7m
        exp_alerts:
          - exp_labels: {instance: a, collector: state, severity: warning}
            exp_annotations:
              summary: 'The state collector on a is failing'
              runbook: docs/alerts.md#ttcensuscollectorfailing

  - name: TtcensusCollectorFailing does not fire for a slow reset
    interval: 1m
    input_series:
      - series: ttcensus_collector_success{instance="a", collector="cards"}
        values: 1 0 0 1x60
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusCollectorFailing", alertstate="firing"}[1d])
        eval_time: 60m
        exp_samples: []

  - name: TtcensusSegmentTooLarge fires for as long as a segment waits
    interval: 1m
    input_series:
      - series: ttcensus_segments_waiting{instance="a"}
        values: 1x120
    alert_rule_test:
      - alertname: TtcensusSegmentTooLarge
        eval_time: 110m
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations:
              summary: "The agent on a has too little heap space for a process's counts"
              runbook: docs/alerts.md#ttcensussegmenttoolarge

  - name: TtcensusSegmentTooLarge does not fire for a segment that was soon read
    interval: 1m
    input_series:
      - series: ttcensus_segments_waiting{instance="a"}
        values: 0x109 1 0x10
    alert_rule_test:
      - alertname: TtcensusSegmentTooLarge
        eval_time: 110m
        exp_alerts: []

  - name: TtcensusCountsLost fires for each kind of loss, also from a late agent and after a long outage
    interval: 1m
    input_series:
      - series: ttcensus_segments_pruned_total{instance="a"}
        values: _x100 37x20
      - series: ttcensus_timelines_pruned_total{instance="b"}
        values: 2x10 _x90 3x20
      - series: ttcensus_segments_lost_total{instance="c"}
        values: 0x100 1x20
    alert_rule_test:
      - alertname: TtcensusCountsLost
        eval_time: 110m
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations:
              summary: "Counts or timelines of some programs on a were lost before the agent had saved them"
              runbook: docs/alerts.md#ttcensuscountslost
          - exp_labels: {instance: b, severity: warning}
            exp_annotations:
              summary: "Counts or timelines of some programs on b were lost before the agent had saved them"
              runbook: docs/alerts.md#ttcensuscountslost
          - exp_labels: {instance: c, severity: warning}
            exp_annotations:
              summary: "Counts or timelines of some programs on c were lost before the agent had saved them"
              runbook: docs/alerts.md#ttcensuscountslost

  - name: TtcensusCountsLost does not fire for an old loss, after an outage, or when a reboot resets the count
    interval: 1m
    input_series:
      - series: ttcensus_segments_pruned_total{instance="a"}
        values: 0x10 37x110
      - series: ttcensus_timelines_pruned_total{instance="b"}
        values: 2x10 _x90 2x20
      - series: ttcensus_segments_lost_total{instance="c"}
        values: 1x100 0x20
    alert_rule_test:
      - alertname: TtcensusCountsLost
        eval_time: 110m
        exp_alerts: []

  - name: TtcensusAgentDown fires under any job name, and for an agent that never answered
    interval: 1m
    input_series:
      - series: up{instance="a", job="ttcensus"}
        values: 0x20
      - series: up{instance="b", job="pods"}
        values: 1x5 0x15
      - series: ttcensus_segments_live{instance="b", job="pods"}
        values: 1x5 stale
    alert_rule_test:
      - alertname: TtcensusAgentDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: a, job: ttcensus, severity: critical}
            exp_annotations:
              summary: 'The agent on a cannot be scraped'
              runbook: docs/alerts.md#ttcensusagentdown
          - exp_labels: {instance: b, job: pods, severity: critical}
            exp_annotations:
              summary: 'The agent on b cannot be scraped'
              runbook: docs/alerts.md#ttcensusagentdown

  - name: TtcensusAgentMissing fires for an evicted pod, though another exporter on its node is up
    interval: 1m
    input_series:
      - series: up{instance="a", job="ttcensus"}
        values: 1x5 stale
      - series: ttcensus_segments_live{instance="a", job="ttcensus"}
        values: 0x5 stale
      - series: up{instance="a", job="node"}
        values: 1x20
      - series: up{instance="b", job="ttcensus"}
        values: 1x20
      - series: ttcensus_segments_live{instance="b", job="ttcensus"}
        values: 1x20
    alert_rule_test:
      - alertname: TtcensusAgentMissing
        eval_time: 17m
        exp_alerts:
          - exp_labels: {instance: a, job: ttcensus, severity: critical}
            exp_annotations:
              summary: "The agent on a is no longer among Prometheus's targets"
              runbook: docs/alerts.md#ttcensusagentmissing

  - name: TtcensusAgentMissing does not fire for a rollout, an agent that is down, new labels and other exporters
    interval: 1m
    input_series:
      - series: up{instance="rollout", job="ttcensus"}
        values: 1x5 stale _x5 1x50
      - series: ttcensus_segments_live{instance="rollout", job="ttcensus"}
        values: 1x5 stale _x5 1x50
      - series: up{instance="down", job="ttcensus"}
        values: 1x5 0x55
      - series: ttcensus_segments_live{instance="down", job="ttcensus"}
        values: 1x5 stale
      - series: ttcensus_segments_live{instance="relabelled", job="pods"}
        values: 1x5 stale
      - series: ttcensus_segments_live{instance="relabelled", job="ttcensus", namespace="monitoring"}
        values: _x6 1x55
      - series: up{instance="other", job="node"}
        values: 1x5 stale
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusAgentMissing", alertstate="firing"}[1d])
        eval_time: 60m
        exp_samples: []

  - name: TtcensusAgentDown does not fire for a restart and for other exporters
    interval: 1m
    input_series:
      - series: up{instance="a", job="ttcensus"}
        values: 1x5 0 1x55
      - series: ttcensus_segments_live{instance="a", job="ttcensus"}
        values: 1x5 stale 1x55
      - series: up{instance="a", job="node"}
        values: 0x60
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusAgentDown", alertstate="firing"}[1d])
        eval_time: 60m
        exp_samples: []

  - name: TtcensusCardMissing fires when cards without a kernel driver leave the list
    interval: 1m
    input_series:
      - series: ttcensus_cards{instance="a"}
        values: 0x30
      - series: ttcensus_pci_card_info{instance="a", pci_address="p", architecture="blackhole"}
        values: 1x30
      - series: ttcensus_pci_card_info{instance="a", pci_address="q", architecture="blackhole"}
        values: 1x10 stale
      - series: ttcensus_cards{instance="b"}
        values: 0x30
      - series: ttcensus_pci_card_info{instance="b", pci_address="p", architecture="blackhole"}
        values: 1x10 stale
    alert_rule_test:
      - alertname: TtcensusCardMissing
        eval_time: 17m
        exp_alerts:
          - exp_labels: {instance: a, severity: critical}
            exp_annotations:
              summary: 'a has lost 1 of its cards'
              runbook: docs/alerts.md#ttcensuscardmissing
          - exp_labels: {instance: b, severity: critical}
            exp_annotations:
              summary: 'b has lost 1 of its cards'
              runbook: docs/alerts.md#ttcensuscardmissing

  - name: TtcensusCardMissing does not fire when a card changes to a user-space driver
    interval: 1m
    input_series:
      - series: ttcensus_cards{instance="a"}
        values: 1x10 0x50
      - series: ttcensus_pci_card_info{instance="a", pci_address="p", architecture="blackhole", driver="tenstorrent"}
        values: 1x10 stale
      - series: ttcensus_pci_card_info{instance="a", pci_address="p", architecture="blackhole"}
        values: _x11 1x50
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusCardMissing", alertstate="firing"}[1d])
        eval_time: 60m
        exp_samples: []

  - name: TtcensusCardUnbound fires when a card stays on the bus without tt-kmd
    interval: 1m
    input_series:
      - series: ttcensus_cards{instance="a"}
        values: 1x10 0x50
      - series: ttcensus_pci_card_info{instance="a", pci_address="p", architecture="blackhole", driver="tenstorrent"}
        values: 1x10 stale
      - series: ttcensus_pci_card_info{instance="a", pci_address="p", architecture="blackhole"}
        values: _x11 1x50
    alert_rule_test:
      - alertname: TtcensusCardUnbound
        eval_time: 17m
        exp_alerts:
          - exp_labels: {instance: a, severity: info}
            exp_annotations:
              summary: 'tt-kmd on a no longer has 1 of the cards on the bus'
              runbook: docs/alerts.md#ttcensuscardunbound

  - name: TtcensusCardUnbound does not fire where tt-kmd never had the card, and for a missing one
    interval: 1m
    input_series:
      - series: ttcensus_cards{instance="a"}
        values: 0x60
      - series: ttcensus_pci_card_info{instance="a", pci_address="p", architecture="blackhole"}
        values: 1x60
      - series: ttcensus_cards{instance="lost"}
        values: 2x10 1x50
      - series: ttcensus_pci_card_info{instance="lost", pci_address="p", architecture="blackhole", driver="tenstorrent"}
        values: 1x60
      - series: ttcensus_pci_card_info{instance="lost", pci_address="q", architecture="blackhole", driver="tenstorrent"}
        values: 1x10 stale
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusCardUnbound", alertstate="firing"}[1d])
        eval_time: 60m
        exp_samples: []

  - name: TtcensusCardOffTheBus fires for a card without a kernel driver
    interval: 1m
    input_series:
      - series: ttcensus_pci_card_up{instance="a", pci_address="p"}
        values: 1 0x10
      - series: ttcensus_pci_card_info{instance="a", pci_address="p", architecture="blackhole"}
        values: 1x11
    alert_rule_test:
      - alertname: TtcensusCardOffTheBus
        eval_time: 5m
        exp_alerts:
          - exp_labels: {instance: a, pci_address: p, severity: critical}
            exp_annotations:
              summary: 'The card at p on a has left the PCIe bus'
              runbook: docs/alerts.md#ttcensuscardoffthebus

  - name: TtcensusCardOffTheBus does not fire for a reset, and for tt-kmd's cards, which have their own alert
    interval: 1m
    input_series:
      - series: ttcensus_pci_card_up{instance="reset", pci_address="p"}
        values: 1x10 0 0 1x50
      - series: ttcensus_pci_card_info{instance="reset", pci_address="p", architecture="blackhole"}
        values: 1x60
      - series: ttcensus_pci_card_up{instance="bound", pci_address="p"}
        values: 0x60
      - series: ttcensus_pci_card_info{instance="bound", pci_address="p", architecture="blackhole", driver="tenstorrent"}
        values: 1x60
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusCardOffTheBus", alertstate="firing"}[1d])
        eval_time: 60m
        exp_samples: []

  - name: TtcensusCardPcieErrors fires for one uncorrectable error or many corrected ones, at either end
    interval: 1m
    input_series:
      - series: ttcensus_card_pcie_errors_total{instance="a", pci_address="p", severity="fatal"}
        values: 0x19 1x40
      - series: ttcensus_card_pcie_errors_total{instance="a", pci_address="p", severity="nonfatal"}
        values: 3x19 4x40
      - series: ttcensus_card_pcie_errors_total{instance="a", pci_address="p", severity="correctable"}
        values: 0x19 50x40
      - series: ttcensus_card_pcie_port_errors_total{instance="a", pci_address="p", severity="correctable"}
        values: 0x19 50x40
    alert_rule_test:
      - alertname: TtcensusCardPcieErrors
        eval_time: 21m
        exp_alerts:
          - exp_labels: {instance: a, pci_address: p, kind: fatal, end: card, severity: warning}
            exp_annotations:
              summary: 'The link of the card at p on a has new fatal PCIe errors, counted by the card'
              runbook: docs/alerts.md#ttcensuscardpcieerrors
          - exp_labels: {instance: a, pci_address: p, kind: nonfatal, end: card, severity: warning}
            exp_annotations:
              summary: 'The link of the card at p on a has new nonfatal PCIe errors, counted by the card'
              runbook: docs/alerts.md#ttcensuscardpcieerrors
          - exp_labels: {instance: a, pci_address: p, kind: correctable, end: card, severity: warning}
            exp_annotations:
              summary: 'The link of the card at p on a has new correctable PCIe errors, counted by the card'
              runbook: docs/alerts.md#ttcensuscardpcieerrors
          - exp_labels: {instance: a, pci_address: p, kind: correctable, end: port, severity: warning}
            exp_annotations:
              summary: 'The link of the card at p on a has new correctable PCIe errors, counted by the port'
              runbook: docs/alerts.md#ttcensuscardpcieerrors
      - {alertname: TtcensusCardPcieErrors, eval_time: 36m, exp_alerts: []}

  - name: TtcensusCardPcieErrors does not fire for old errors, a restart, a reboot and a few corrected ones
    interval: 1m
    input_series:
      - series: ttcensus_card_pcie_errors_total{instance="old", pci_address="p", severity="fatal"}
        values: _x5 2x55
      - series: ttcensus_card_pcie_errors_total{instance="restart", pci_address="p", severity="nonfatal"}
        values: 2x20 stale _x3 2x35
      - series: ttcensus_card_pcie_errors_total{instance="reboot", pci_address="p", severity="fatal"}
        values: 2x20 0x40
      - series: ttcensus_card_pcie_errors_total{instance="few", pci_address="p", severity="correctable"}
        values: 0x20 5x40
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusCardPcieErrors", alertstate="firing"}[1d])
        eval_time: 60m
        exp_samples: []

  - name: TtcensusCardLinkDegraded fires below what is expected, and below its earlier value
    interval: 1m
    input_series:
      - series: ttcensus_pci_card_link_lanes{instance="a", pci_address="p"}
        values: 4x30
      - series: ttcensus_pci_card_link_expected_lanes{instance="a", pci_address="p"}
        values: 16x30
      - series: ttcensus_pci_card_link_transfers_per_second{instance="a", pci_address="p"}
        values: 2.5e9x30
      - series: ttcensus_pci_card_link_expected_transfers_per_second{instance="a", pci_address="p"}
        values: 16e9x30
      - series: ttcensus_pci_card_link_lanes{instance="galaxy", pci_address="p"}
        values: 8x5 4x25
      - series: ttcensus_pci_card_link_expected_lanes{instance="galaxy", pci_address="p"}
        values: 1x30
      - series: ttcensus_pci_card_link_transfers_per_second{instance="galaxy", pci_address="p"}
        values: 32e9x5 16e9x25
      - series: ttcensus_pci_card_link_expected_transfers_per_second{instance="galaxy", pci_address="p"}
        values: 16e9x30
    alert_rule_test:
      - alertname: TtcensusCardLinkDegraded
        eval_time: 17m
        exp_alerts:
          - exp_labels: {instance: a, pci_address: p, unit: lanes, severity: warning}
            exp_annotations:
              summary: 'The PCIe link of the card at p on a is down to 4 lanes'
              runbook: docs/alerts.md#ttcensuscardlinkdegraded
          - exp_labels: {instance: a, pci_address: p, unit: GT/s, severity: warning}
            exp_annotations:
              summary: 'The PCIe link of the card at p on a is down to 2.5 GT/s'
              runbook: docs/alerts.md#ttcensuscardlinkdegraded
          - exp_labels: {instance: galaxy, pci_address: p, unit: lanes, severity: warning}
            exp_annotations:
              summary: 'The PCIe link of the card at p on galaxy is down to 4 lanes'
              runbook: docs/alerts.md#ttcensuscardlinkdegraded
          - exp_labels: {instance: galaxy, pci_address: p, unit: GT/s, severity: warning}
            exp_annotations:
              summary: 'The PCIe link of the card at p on galaxy is down to 16 GT/s'
              runbook: docs/alerts.md#ttcensuscardlinkdegraded

  - name: TtcensusCardLinkDegraded does not fire in a slower slot, and while a link retrains
    interval: 1m
    input_series:
      - series: ttcensus_pci_card_link_lanes{instance="slot", pci_address="p"}
        values: 8x60
      - series: ttcensus_pci_card_link_max_lanes{instance="slot", pci_address="p"}
        values: 16x60
      - series: ttcensus_pci_card_link_expected_lanes{instance="slot", pci_address="p"}
        values: 8x60
      - series: ttcensus_pci_card_link_transfers_per_second{instance="reset", pci_address="p"}
        values: 16e9x20 2.5e9x3 16e9x40
      - series: ttcensus_pci_card_link_expected_transfers_per_second{instance="reset", pci_address="p"}
        values: 16e9x60
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="TtcensusCardLinkDegraded", alertstate="firing"}[1d])
        eval_time: 60m
        exp_samples: []
