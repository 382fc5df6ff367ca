# Alerts on cards and on the agent itself. docs/alerts.md is the runbook.
groups:
  - name: ttcensus-hosts
    # Several rules look back a day.
    interval: 1m
    rules:
      # Counts cards on the PCI bus, to include those of a user-space driver. Older agents give only tt-kmd's count.
      - record: instance:ttcensus_cards:present
        expr: count without (pci_address, architecture, driver) (ttcensus_pci_card_info) or ttcensus_cards

      # Compares counts and not card numbers, since a reset can renumber the cards. A Galaxy has 32 chips, even if it
      # has never shown them all.
      - alert: TtcensusCardMissing
        expr: |
          (32 - instance:ttcensus_cards:present > 0 and on (job, instance) ttcensus_card_info{board_type=~"galaxy.*"})
          or max_over_time(instance:ttcensus_cards:present[1d]) - instance:ttcensus_cards:present > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has lost {{ $value }} of its cards"
          runbook: docs/alerts.md#ttcensuscardmissing

      # A driver that failed to load and a change to a user-space driver look alike, so this alert is only informational.
      - alert: TtcensusCardUnbound
        expr: |
          (max_over_time(ttcensus_cards[1d]) - ttcensus_cards)
          - (max_over_time(instance:ttcensus_cards:present[1d]) - instance:ttcensus_cards:present)
          > 0
        for: 5m
        labels: {severity: info}
        annotations:
          summary: "tt-kmd on {{ $labels.instance }} no longer has {{ $value }} of the cards on the bus"
          runbook: docs/alerts.md#ttcensuscardunbound

      # Cards bound to tt-kmd raise TtcensusCardUnreadable instead.
      - alert: TtcensusCardOffTheBus
        expr: ttcensus_pci_card_up == 0 unless ignoring (architecture, driver) ttcensus_pci_card_info{driver="tenstorrent"}
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "The card at {{ $labels.pci_address }} on {{ $labels.instance }} has left the PCIe bus"
          runbook: docs/alerts.md#ttcensuscardoffthebus

      # Has no reason label: the reason can change during one fault, which would restart the "for" period.
      - alert: TtcensusCardUnreadable
        expr: ttcensus_card_up == 0 unless ignoring (reason) ttcensus_card_fault{reason="heartbeat_stopped"}
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "Card {{ $labels.card }} on {{ $labels.instance }} does not answer"
          runbook: docs/alerts.md#ttcensuscardunreadable

      - alert: TtcensusCardHeartbeatStopped
        expr: ttcensus_card_fault{reason="heartbeat_stopped"} == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "The firmware of card {{ $labels.card }} on {{ $labels.instance }} has stopped"
          runbook: docs/alerts.md#ttcensuscardheartbeatstopped

      # Throttling holds a chip close to its limit, so the threshold is a little below the limit.
      - alert: TtcensusCardTooHot
        expr: |
          ttcensus_card_temperature_celsius >= ttcensus_card_temperature_limit_celsius - 2
          or (ttcensus_card_temperature_celsius >= 88 unless ttcensus_card_temperature_limit_celsius)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Card {{ $labels.card }} on {{ $labels.instance }} is at {{ $value | printf \"%.0f\" }} °C"
          runbook: docs/alerts.md#ttcensuscardtoohot

      - alert: TtcensusCardSilent
        expr: ttcensus_card_sensors_up == 0 unless ttcensus_card_up == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Card {{ $labels.card }} on {{ $labels.instance }} gives no sensor readings"
          runbook: docs/alerts.md#ttcensuscardsilent

      # The cards that each running workload holds, with their addresses.
      - record: instance:ttcensus_workload_card:info
        expr: |
          group without (pod_uid, container_id) (ttcensus_card_workload_info{workload!=""})
          * on (job, instance, card) group_left (pci_address) ttcensus_card_info

      # The cards whose holders make steps. A workload that says which cards its chips are works on those alone.
      - record: instance:ttcensus_card_stepping:info
        expr: |
          group without (workload, pci_address) (
            instance:ttcensus_workload_card:info
            and on (job, instance, workload) increase(ttcensus_steps_total[3m]) > 0
            unless (
              instance:ttcensus_workload_card:info
              and on (job, instance, workload) ttcensus_device_info
              unless on (job, instance, workload, pci_address) ttcensus_device_info
            )
          )

      # The energy of the cores' rail alone, which is about half the board's. Prefill's energy counts towards the tokens
      # of its decode. An n300's second chip cannot be read, so a workload with one has no figure.
      - record: instance:ttcensus_core_joules_per_token:rate5m
        expr: |
          sum without (card, pci_address) (
            instance:ttcensus_workload_card:info{workload!~".*-prefill(@uid[0-9]+)?"}
            * ignoring (workload) group_left rate(ttcensus_card_core_energy_joules_total[5m])
          )
          / (rate(ttcensus_tokens_total[5m]) > 0)
          unless on (job, instance, workload) (
            instance:ttcensus_workload_card:info and on (job, instance, card) ttcensus_card_info{board_type="n300"}
            or instance:ttcensus_workload_card:info unless ignoring (workload) ttcensus_card_core_energy_joules_total
          )

      - record: instance:ttcensus_card_idle_clock:hertz
        expr: |
          group without (architecture, board_type, serial, asic_id, firmware_bundle, pci_address) (
            ttcensus_card_info{architecture="blackhole"}
          ) * 800e6
          or group without (architecture, board_type, serial, asic_id, firmware_bundle, pci_address) (
            ttcensus_card_info{architecture="wormhole"}
          ) * 500e6

      # Holding a card proves no work, since monitors hold cards too.
      - alert: TtcensusCardClockStuck
        expr: |
          max without (clock) (ttcensus_card_clock_hertz{clock="ai"}) < instance:ttcensus_card_idle_clock:hertz
          or (
            max without (clock) (max_over_time(ttcensus_card_clock_hertz{clock="ai"}[2m]))
            <= instance:ttcensus_card_idle_clock:hertz
            and instance:ttcensus_card_stepping:info
          )
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The clock of card {{ $labels.card }} on {{ $labels.instance }} is stuck at {{ $value | humanize }}Hz"
          runbook: docs/alerts.md#ttcensuscardclockstuck

      # Busy clocks are 1,350 MHz on Blackhole and 1,000 MHz on Wormhole; low is under four fifths of that. A card is
      # under load if its holder makes steps, if its power says so, or if it is held open on a host that has no fewer
      # busy chips than cards.
      - alert: TtcensusCardClockLow
        expr: |
          (
            ttcensus_card_clock_hertz{clock="ai"} < 0.8 * 1350e6
            and on (job, instance, card) ttcensus_card_info{architecture="blackhole"}
            or
            ttcensus_card_clock_hertz{clock="ai"} < 0.8 * 1000e6
            and on (job, instance, card) ttcensus_card_info{architecture="wormhole"}
          )
          and ignoring (clock) (
            instance:ttcensus_card_stepping:info
            or
            avg_over_time(ttcensus_card_power_watts[5m]) > 0.6 * ttcensus_card_power_limit_watts
            or
            ttcensus_card_open_handles > 0
            and ignoring (card) (
              count without (device) (sum without (workload, family) (rate(ttcensus_device_seconds_total[5m])) > 0.1)
              >= instance:ttcensus_cards:present
            )
          )
          unless on (job, instance, card) ALERTS{alertname="TtcensusCardClockStuck"}
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Card {{ $labels.card }} on {{ $labels.instance }} runs at {{ $value | humanize }}Hz under load"
          runbook: docs/alerts.md#ttcensuscardclocklow

      # A counter's severity moves to "kind", since the alert's own would overwrite it.
      - record: instance:ttcensus_pcie_errors:increase15m
        expr: |
          sum without (severity) (label_replace(
            label_replace(increase(ttcensus_card_pcie_errors_total[15m]), "end", "card", "", "")
            or label_replace(increase(ttcensus_card_pcie_port_errors_total[15m]), "end", "port", "", ""),
            "kind", "$1", "severity", "(.*)"
          ))

      # A healthy link corrects an error now and then, as at a reset.
      - alert: TtcensusCardPcieErrors
        expr: |
          instance:ttcensus_pcie_errors:increase15m{kind!="correctable"} > 0
          or instance:ttcensus_pcie_errors:increase15m > 10
        labels: {severity: warning}
        annotations:
          summary: "The link of the card at {{ $labels.pci_address }} on {{ $labels.instance }} has new {{ $labels.kind }} PCIe errors, counted by the {{ $labels.end }}"
          runbook: docs/alerts.md#ttcensuscardpcieerrors

      # A link is also compared with its own history, since some Galaxy chips have a better link than is expected of all.
      - alert: TtcensusCardLinkDegraded
        expr: |
          label_replace(
            ttcensus_pci_card_link_lanes < ttcensus_pci_card_link_expected_lanes
            or ttcensus_pci_card_link_lanes < max_over_time(ttcensus_pci_card_link_lanes[1d]),
            "unit", "lanes", "", ""
          )
          or label_replace(
            (
              ttcensus_pci_card_link_transfers_per_second < ttcensus_pci_card_link_expected_transfers_per_second
              or ttcensus_pci_card_link_transfers_per_second < max_over_time(ttcensus_pci_card_link_transfers_per_second[1d])
            ) / 1e9,
            "unit", "GT/s", "", ""
          )
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The PCIe link of the card at {{ $labels.pci_address }} on {{ $labels.instance }} is down to {{ $value }} {{ $labels.unit }}"
          runbook: docs/alerts.md#ttcensuscardlinkdegraded

      - alert: TtcensusCollectorFailing
        expr: ttcensus_collector_success == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.collector }} collector on {{ $labels.instance }} is failing"
          runbook: docs/alerts.md#ttcensuscollectorfailing

      - alert: TtcensusSegmentTooLarge
        expr: ttcensus_segments_waiting > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "The agent on {{ $labels.instance }} has too little heap space for a process's counts"
          runbook: docs/alerts.md#ttcensussegmenttoolarge

      # A late agent starts with a count above zero, in which increase() would see nothing.
      - alert: TtcensusCountsLost
        expr: |
          (ttcensus_segments_pruned_total > 0
            unless ttcensus_segments_pruned_total == last_over_time(ttcensus_segments_pruned_total[1d] offset 1h))
          or (ttcensus_timelines_pruned_total > 0
            unless ttcensus_timelines_pruned_total == last_over_time(ttcensus_timelines_pruned_total[1d] offset 1h))
          or (ttcensus_segments_lost_total > 0
            unless ttcensus_segments_lost_total == last_over_time(ttcensus_segments_lost_total[1d] offset 1h))
        labels: {severity: warning}
        annotations:
          summary: "Counts or timelines of some programs on {{ $labels.instance }} were lost before the agent had saved them"
          runbook: docs/alerts.md#ttcensuscountslost

      # A target is an agent if its job's name says so, or if it has served an agent's series.
      - alert: TtcensusAgentDown
        expr: up{job=~".*ttcensus.*"} == 0 or (up == 0 and last_over_time(ttcensus_segments_live[1d]))
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "The agent on {{ $labels.instance }} cannot be scraped"
          runbook: docs/alerts.md#ttcensusagentdown

      # A pod that is evicted or cannot be scheduled is no target, so it has no "up" series. An agent whose other labels
      # have changed is still there.
      - alert: TtcensusAgentMissing
        expr: |
          last_over_time(ttcensus_segments_live[1d])
          unless on (job, instance) up
          unless on (instance) ttcensus_segments_live
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "The agent on {{ $labels.instance }} is no longer among Prometheus's targets"
          runbook: docs/alerts.md#ttcensusagentmissing
