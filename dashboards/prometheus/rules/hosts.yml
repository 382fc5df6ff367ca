# Alerts on cards and on the agent itself. docs/alerts.md is the runbook.
groups:
  - name: ttcensus-hosts
    # Two rules look back a day.
    interval: 1m
    rules:
      # Counted rather than named, since a reset can renumber the cards.
      - alert: TtcensusCardMissing
        expr: max_over_time(ttcensus_cards[1d]) - ttcensus_cards > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has lost {{ $value }} of its cards"
          runbook: docs/alerts.md#ttcensuscardmissing

      # Without the reason, which can change during one fault and would start the wait again.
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

      # Throttling holds a chip just about its limit, so the line is drawn a little below.
      - alert: TtcensusCardTooHot
        expr: |
          ttcensus_card_temperature_celsius >= ttcensus_card_temperature_limit_celsius - 2
          or (ttcensus_card_temperature_celsius >= 88 unless ttcensus_card_temperature_limit_celsius)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Card {{ $labels.card }} on {{ $labels.instance }} is at {{ $value | printf \"%.0f\" }} °C"
          runbook: docs/alerts.md#ttcensuscardtoohot

      # Busy clocks are 1,350 MHz on Blackhole and 1,000 MHz on Wormhole; low is under four fifths of that.
      # Nothing says which card a runtime's chip is on. So a card is under load if its power says so, or if it is
      # held open on a host that has no fewer busy chips than cards.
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
            avg_over_time(ttcensus_card_power_watts[5m]) > 0.6 * ttcensus_card_power_limit_watts
            or
            ttcensus_card_open_handles > 0
            and ignoring (card) (
              count without (device) (sum without (workload, family) (rate(ttcensus_device_seconds_total[5m])) > 0.1)
              >= ttcensus_cards
            )
          )
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Card {{ $labels.card }} on {{ $labels.instance }} runs at {{ $value | humanize }}Hz under load"
          runbook: docs/alerts.md#ttcensuscardclocklow

      - alert: TtcensusCollectorFailing
        expr: ttcensus_collector_success == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.collector }} collector on {{ $labels.instance }} is failing"
          runbook: docs/alerts.md#ttcensuscollectorfailing

      # An agent is known by its job's name or, under any other name, by what it has served.
      - alert: TtcensusAgentDown
        expr: up{job=~".*ttcensus.*"} == 0 or (up == 0 and last_over_time(ttcensus_segments_live[1d]))
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "The agent on {{ $labels.instance }} cannot be scraped"
          runbook: docs/alerts.md#ttcensusagentdown
