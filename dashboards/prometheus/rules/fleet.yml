# Least-squares lines across hosts. docs/guides/dashboards.md#fits-across-hosts says how to use them.
# With x for tiles and y for seconds, the terms are n, x, xx, y and xy. The last two rules solve whatever is recorded as
# fleet:ttcensus_regression:sum, so another window or set of hosts needs one more rule above them.
groups:
  - name: ttcensus-fleet
    rules:
      # One rule for all the terms: a scrape that lands between two rules would give sums of different samples.
      # delta() extrapolates every term by the same factor, while rate() stops each term where it would reach zero.
      # A host that ran nothing is left out, or its old counters would raise the noise floor for the rest.
      # So is one whose sums have warm-up, too few calls to tell warm-up yet, or a noisy line. Subtracting warm-up would be
      # wrong whenever a scrape lands between a first call and the eighth, when it is recognised.
      # So is one with a new process on the host's clock, where an earlier process's calls would hide how few it has made.
      # So is one with any sum that fell: after a reboot, one sum can pass its old value while another does not.
      - record: instance:ttcensus_regression:delta5m
        expr: |
          (
            (
                 label_replace(delta(ttcensus_regression_descriptors_total[5m]), "term", "n", "", "")
              or label_replace(delta(ttcensus_regression_tiles_total[5m]), "term", "x", "", "")
              or label_replace(delta(ttcensus_regression_tiles_squared_total[5m]), "term", "xx", "", "")
              or label_replace(delta(ttcensus_regression_seconds_total[5m]), "term", "y", "", "")
              or label_replace(delta(ttcensus_regression_tile_seconds_total[5m]), "term", "xy", "", "")
              or label_replace(1e-12 * max_over_time(ttcensus_regression_tiles_squared_total[5m]), "term", "noise", "", "")
            )
            and ignoring (term) delta(ttcensus_regression_descriptors_total[5m]) > 0
            unless ignoring (term) (
                resets(ttcensus_regression_descriptors_total[5m])
              + resets(ttcensus_regression_tiles_total[5m])
              + resets(ttcensus_regression_tiles_squared_total[5m])
              + resets(ttcensus_regression_seconds_total[5m])
              + resets(ttcensus_regression_tile_seconds_total[5m])
            ) > 0
            unless ignoring (term) changes(ttcensus_family_warm_up_seconds_total[5m]) > 0
            unless ignoring (term) (
              delta(ttcensus_regression_descriptors_total[5m]) < ignoring (window) 8 * ttcensus_fit_widths{window="recent"}
            )
            unless ignoring (term, family) (
              changes(ttcensus_workload_start_time_seconds[5m]) > 0 and ignoring (clock) ttcensus_workload_info{clock="host"}
            )
            unless ignoring (term, window, verdict) ttcensus_fit_verdict{window="recent", verdict="noisy"}
          )
          * ignoring (family, term, clock) group_left (clock) ttcensus_workload_info

      - record: fleet:ttcensus_regression:sum
        labels: {hosts: all, window: 5m}
        expr: sum by (workload, clock, family, term) (instance:ttcensus_regression:delta5m)

      # Overlapping windows count a sample many times in every term, which does not change the fitted line.
      - record: fleet:ttcensus_regression:sum
        labels: {window: 1h}
        expr: sum_over_time(fleet:ttcensus_regression:sum{window="5m"}[1h])

      # With a single width the divisor is only rounding error, which is not always zero.
      - record: fleet:ttcensus_fit_per_tile_seconds
        expr: |
          (
            fleet:ttcensus_regression:sum{term="xy"}
            - ignoring (term) fleet:ttcensus_regression:sum{term="x"}
            * ignoring (term) fleet:ttcensus_regression:sum{term="y"}
            / ignoring (term) fleet:ttcensus_regression:sum{term="n"}
          )
          /
          (
            fleet:ttcensus_regression:sum{term="xx"}
            - ignoring (term) fleet:ttcensus_regression:sum{term="x"} ^ 2
            / ignoring (term) fleet:ttcensus_regression:sum{term="n"}
            > ignoring (term) fleet:ttcensus_regression:sum{term="noise"}
          )

      - record: fleet:ttcensus_fit_fixed_seconds
        expr: |
          (
            fleet:ttcensus_regression:sum{term="y"}
            - ignoring (term) fleet:ttcensus_fit_per_tile_seconds
            * ignoring (term) fleet:ttcensus_regression:sum{term="x"}
          )
          / ignoring (term) fleet:ttcensus_regression:sum{term="n"}
