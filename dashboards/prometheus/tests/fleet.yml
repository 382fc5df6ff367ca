# Unless a case says otherwise, descriptors cost 60 µs + 1.7 µs a tile. Results are compared in picoseconds.
rule_files: [../rules/fleet.yml]
evaluation_interval: 1m
tests:
  - name: hosts with one width each give the line together
    interval: 1m
    input_series:
      - series: ttcensus_regression_descriptors_total{instance="a", workload="w", family="f"}
        values: 0+8x70
      - series: ttcensus_regression_tiles_total{instance="a", workload="w", family="f"}
        values: 0+32x70
      - series: ttcensus_regression_tiles_squared_total{instance="a", workload="w", family="f"}
        values: 0+128x70
      - series: ttcensus_regression_seconds_total{instance="a", workload="w", family="f"}
        values: 0+0.0005344x70
      - series: ttcensus_regression_tile_seconds_total{instance="a", workload="w", family="f"}
        values: 0+0.0021376x70
      - series: ttcensus_workload_info{instance="a", workload="w", clock="host"}
        values: 1x70
      - series: ttcensus_regression_descriptors_total{instance="b", workload="w", family="f"}
        values: 0+48x70
      - series: ttcensus_regression_tiles_total{instance="b", workload="w", family="f"}
        values: 0+6144x70
      - series: ttcensus_regression_tiles_squared_total{instance="b", workload="w", family="f"}
        values: 0+786432x70
      - series: ttcensus_regression_seconds_total{instance="b", workload="w", family="f"}
        values: 0+0.0133248x70
      - series: ttcensus_regression_tile_seconds_total{instance="b", workload="w", family="f"}
        values: 0+1.7055744x70
      - series: ttcensus_workload_info{instance="b", workload="w", clock="host"}
        values: 1x70
      - series: ttcensus_regression_descriptors_total{instance="c", workload="w", family="f"}
        values: 0+24x70
      - series: ttcensus_regression_tiles_total{instance="c", workload="w", family="f"}
        values: 0+9216x70
      - series: ttcensus_regression_tiles_squared_total{instance="c", workload="w", family="f"}
        values: 0+3538944x70
      - series: ttcensus_regression_seconds_total{instance="c", workload="w", family="f"}
        values: 0+0.0171072x70
      - series: ttcensus_regression_tile_seconds_total{instance="c", workload="w", family="f"}
        values: 0+6.5691648x70
      - series: ttcensus_workload_info{instance="c", workload="w", clock="host"}
        values: 1x70
    promql_expr_test:
      - expr: round(fleet:ttcensus_fit_fixed_seconds * 1e12)
        eval_time: 10m
        exp_samples:
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="5m"}', value: 60000000}
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="1h"}', value: 60000000}
      - expr: round(fleet:ttcensus_fit_per_tile_seconds * 1e12)
        eval_time: 10m
        exp_samples:
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="5m"}', value: 1700000}
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="1h"}', value: 1700000}

  - name: a new series gives the line
    interval: 1m
    input_series:
      # It starts with many narrow descriptors, so rate() would extrapolate each sum by a different factor.
      - series: ttcensus_regression_descriptors_total{instance="a", workload="w", family="f"}
        values: _x8 300+100x5
      - series: ttcensus_regression_tiles_total{instance="a", workload="w", family="f"}
        values: _x8 1200+19400x5
      - series: ttcensus_regression_tiles_squared_total{instance="a", workload="w", family="f"}
        values: _x8 4800+7373600x5
      - series: ttcensus_regression_seconds_total{instance="a", workload="w", family="f"}
        values: _x8 0.02004+0.03898x5
      - series: ttcensus_regression_tile_seconds_total{instance="a", workload="w", family="f"}
        values: _x8 0.08016+13.69912x5
      - series: ttcensus_workload_info{instance="a", workload="w", clock="host"}
        values: 1x70
    promql_expr_test:
      - expr: round(fleet:ttcensus_fit_fixed_seconds * 1e12)
        eval_time: 9m
        exp_samples:
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="5m"}', value: 60000000}
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="1h"}', value: 60000000}
      - expr: round(fleet:ttcensus_fit_per_tile_seconds * 1e12)
        eval_time: 9m
        exp_samples:
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="5m"}', value: 1700000}
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="1h"}', value: 1700000}
      - expr: round(fleet:ttcensus_fit_fixed_seconds * 1e12)
        eval_time: 11m
        exp_samples:
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="5m"}', value: 60000000}
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="1h"}', value: 60000000}
      - expr: round(fleet:ttcensus_fit_per_tile_seconds * 1e12)
        eval_time: 11m
        exp_samples:
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="5m"}', value: 1700000}
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="1h"}', value: 1700000}

  - name: a host is left out across its reset
    interval: 1m
    input_series:
      - series: ttcensus_regression_descriptors_total{instance="a", workload="w", family="f"}
        values: 0+100x70
      - series: ttcensus_regression_tiles_total{instance="a", workload="w", family="f"}
        values: 0+400x70
      - series: ttcensus_regression_tiles_squared_total{instance="a", workload="w", family="f"}
        values: 0+1600x70
      - series: ttcensus_regression_seconds_total{instance="a", workload="w", family="f"}
        values: 0+0.00668x70
      - series: ttcensus_regression_tile_seconds_total{instance="a", workload="w", family="f"}
        values: 0+0.02672x70
      - series: ttcensus_workload_info{instance="a", workload="w", clock="host"}
        values: 1x70
      - series: ttcensus_regression_descriptors_total{instance="b", workload="w", family="f"}
        values: 0+100x70
      - series: ttcensus_regression_tiles_total{instance="b", workload="w", family="f"}
        values: 0+12800x70
      - series: ttcensus_regression_tiles_squared_total{instance="b", workload="w", family="f"}
        values: 0+1638400x70
      - series: ttcensus_regression_seconds_total{instance="b", workload="w", family="f"}
        values: 0+0.02776x70
      - series: ttcensus_regression_tile_seconds_total{instance="b", workload="w", family="f"}
        values: 0+3.55328x70
      - series: ttcensus_workload_info{instance="b", workload="w", clock="host"}
        values: 1x70
      # The count does not fall, because the new run is narrower and faster.
      - series: ttcensus_regression_descriptors_total{instance="c", workload="w", family="f"}
        values: 0+10x7 500+100x20
      - series: ttcensus_regression_tiles_total{instance="c", workload="w", family="f"}
        values: 0+3840x7 2000+400x20
      - series: ttcensus_regression_tiles_squared_total{instance="c", workload="w", family="f"}
        values: 0+1474560x7 8000+1600x20
      - series: ttcensus_regression_seconds_total{instance="c", workload="w", family="f"}
        values: 0+0.007128x7 0.4534+0.00668x20
      - series: ttcensus_regression_tile_seconds_total{instance="c", workload="w", family="f"}
        values: 0+2.737152x7 1.8136+0.02672x20
      - series: ttcensus_workload_info{instance="c", workload="w", clock="host"}
        values: 1x70
    promql_expr_test:
      - expr: round(fleet:ttcensus_fit_fixed_seconds * 1e12)
        eval_time: 10m
        exp_samples:
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="5m"}', value: 60000000}
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="1h"}', value: 60000000}
      - expr: round(fleet:ttcensus_fit_per_tile_seconds * 1e12)
        eval_time: 10m
        exp_samples:
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="5m"}', value: 1700000}
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="1h"}', value: 1700000}
      - expr: count(instance:ttcensus_regression:delta5m{term="n"})
        eval_time: 10m
        exp_samples: [{labels: '{}', value: 2}]
      - expr: count(instance:ttcensus_regression:delta5m{term="n"})
        eval_time: 14m
        exp_samples: [{labels: '{}', value: 3}]
      - expr: round(fleet:ttcensus_fit_fixed_seconds * 1e12)
        eval_time: 14m
        exp_samples:
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="5m"}', value: 60000000}
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="1h"}', value: 60000000}
      - expr: round(fleet:ttcensus_fit_per_tile_seconds * 1e12)
        eval_time: 14m
        exp_samples:
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="5m"}', value: 1700000}
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="1h"}', value: 1700000}

  - name: one width gives no line, whatever the rounding
    interval: 1m
    input_series:
      # Counters beyond 2^53, where a difference is no longer exact.
      - series: ttcensus_regression_descriptors_total{instance="a", workload="w", family="f"}
        values: 1000000000000+1500x30
      - series: ttcensus_regression_tiles_total{instance="a", workload="w", family="f"}
        values: 4097000000000000+6145500x30
      - series: ttcensus_regression_tiles_squared_total{instance="a", workload="w", family="f"}
        values: 16785409000000000000+25178113500x30
      - series: ttcensus_regression_seconds_total{instance="a", workload="w", family="f"}
        values: 7024900000+10.53735x30
      - series: ttcensus_regression_tile_seconds_total{instance="a", workload="w", family="f"}
        values: 28781015300000+43171.52295x30
      - series: ttcensus_workload_info{instance="a", workload="w", clock="host"}
        values: 1x70
      - series: ttcensus_regression_descriptors_total{instance="b", workload="w", family="f"}
        values: _x3 13+77x27
      - series: ttcensus_regression_tiles_total{instance="b", workload="w", family="f"}
        values: _x3 53261+315469x27
      - series: ttcensus_regression_tiles_squared_total{instance="b", workload="w", family="f"}
        values: _x3 218210317+1292476493x27
      - series: ttcensus_regression_seconds_total{instance="b", workload="w", family="f"}
        values: _x3 0.0913237+0.5409173x27
      - series: ttcensus_regression_tile_seconds_total{instance="b", workload="w", family="f"}
        values: _x3 374.1531989+2216.1381781x27
      - series: ttcensus_workload_info{instance="b", workload="w", clock="host"}
        values: 1x70
    promql_expr_test:
      - expr: count_over_time(fleet:ttcensus_fit_per_tile_seconds[1d]) or count_over_time(fleet:ttcensus_fit_fixed_seconds[1d])
        eval_time: 30m
        exp_samples: []
      # A guard of "> 0" would have let a line through.
      - expr: count(max_over_time((fleet:ttcensus_regression:sum{term="xx"} - ignoring (term) fleet:ttcensus_regression:sum{term="x"} ^ 2 / ignoring (term) fleet:ttcensus_regression:sum{term="n"})[30m:1m]) > 0) > bool 0
        eval_time: 30m
        exp_samples: [{labels: '{}', value: 1}]

  - name: a width that stopped leaves the short window and stays in the long one
    interval: 1m
    input_series:
      - series: ttcensus_regression_descriptors_total{instance="a", workload="w", family="f"}
        values: 0+100x70
      - series: ttcensus_regression_tiles_total{instance="a", workload="w", family="f"}
        values: 0+400x70
      - series: ttcensus_regression_tiles_squared_total{instance="a", workload="w", family="f"}
        values: 0+1600x70
      - series: ttcensus_regression_seconds_total{instance="a", workload="w", family="f"}
        values: 0+0.00668x70
      - series: ttcensus_regression_tile_seconds_total{instance="a", workload="w", family="f"}
        values: 0+0.02672x70
      - series: ttcensus_workload_info{instance="a", workload="w", clock="host"}
        values: 1x70
      - series: ttcensus_regression_descriptors_total{instance="b", workload="w", family="f"}
        values: 0+100x10 1000+0x60
      - series: ttcensus_regression_tiles_total{instance="b", workload="w", family="f"}
        values: 0+38400x10 384000+0x60
      - series: ttcensus_regression_tiles_squared_total{instance="b", workload="w", family="f"}
        values: 0+14745600x10 147456000+0x60
      - series: ttcensus_regression_seconds_total{instance="b", workload="w", family="f"}
        values: 0+0.07128x10 0.7128+0x60
      - series: ttcensus_regression_tile_seconds_total{instance="b", workload="w", family="f"}
        values: 0+27.37152x10 273.7152+0x60
      - series: ttcensus_workload_info{instance="b", workload="w", clock="host"}
        values: 1x70
    promql_expr_test:
      - expr: round(fleet:ttcensus_fit_fixed_seconds * 1e12)
        eval_time: 30m
        exp_samples:
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="1h"}', value: 60000000}
      - expr: round(fleet:ttcensus_fit_per_tile_seconds * 1e12)
        eval_time: 30m
        exp_samples:
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="1h"}', value: 1700000}

  - name: an idle host with very large counters does not hide the line
    interval: 1m
    input_series:
      - series: ttcensus_regression_descriptors_total{instance="a", workload="w", family="f"}
        values: 0+100x70
      - series: ttcensus_regression_tiles_total{instance="a", workload="w", family="f"}
        values: 0+400x70
      - series: ttcensus_regression_tiles_squared_total{instance="a", workload="w", family="f"}
        values: 0+1600x70
      - series: ttcensus_regression_seconds_total{instance="a", workload="w", family="f"}
        values: 0+0.00668x70
      - series: ttcensus_regression_tile_seconds_total{instance="a", workload="w", family="f"}
        values: 0+0.02672x70
      - series: ttcensus_workload_info{instance="a", workload="w", clock="host"}
        values: 1x70
      - series: ttcensus_regression_descriptors_total{instance="b", workload="w", family="f"}
        values: 0+100x70
      - series: ttcensus_regression_tiles_total{instance="b", workload="w", family="f"}
        values: 0+12800x70
      - series: ttcensus_regression_tiles_squared_total{instance="b", workload="w", family="f"}
        values: 0+1638400x70
      - series: ttcensus_regression_seconds_total{instance="b", workload="w", family="f"}
        values: 0+0.02776x70
      - series: ttcensus_regression_tile_seconds_total{instance="b", workload="w", family="f"}
        values: 0+3.55328x70
      - series: ttcensus_workload_info{instance="b", workload="w", clock="host"}
        values: 1x70
      - series: ttcensus_regression_descriptors_total{instance="c", workload="w", family="f"}
        values: 1000000000000+0x30
      - series: ttcensus_regression_tiles_total{instance="c", workload="w", family="f"}
        values: 1000000000000000000+0x30
      - series: ttcensus_regression_tiles_squared_total{instance="c", workload="w", family="f"}
        values: 1000000000000000000000000+0x30
      - series: ttcensus_regression_seconds_total{instance="c", workload="w", family="f"}
        values: 1700060000000+0x30
      - series: ttcensus_regression_tile_seconds_total{instance="c", workload="w", family="f"}
        values: 1700060000000000000+0x30
      - series: ttcensus_workload_info{instance="c", workload="w", clock="host"}
        values: 1x70
    promql_expr_test:
      - expr: round(fleet:ttcensus_fit_fixed_seconds * 1e12)
        eval_time: 10m
        exp_samples:
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="5m"}', value: 60000000}
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="1h"}', value: 60000000}
      - expr: round(fleet:ttcensus_fit_per_tile_seconds * 1e12)
        eval_time: 10m
        exp_samples:
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="5m"}', value: 1700000}
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="1h"}', value: 1700000}

  - name: times from different clocks are never added
    interval: 1m
    input_series:
      - series: ttcensus_regression_descriptors_total{instance="a", workload="w", family="f"}
        values: 0+100x70
      - series: ttcensus_regression_tiles_total{instance="a", workload="w", family="f"}
        values: 0+400x70
      - series: ttcensus_regression_tiles_squared_total{instance="a", workload="w", family="f"}
        values: 0+1600x70
      - series: ttcensus_regression_seconds_total{instance="a", workload="w", family="f"}
        values: 0+0.00668x70
      - series: ttcensus_regression_tile_seconds_total{instance="a", workload="w", family="f"}
        values: 0+0.02672x70
      - series: ttcensus_workload_info{instance="a", workload="w", clock="host"}
        values: 1x70
      - series: ttcensus_regression_descriptors_total{instance="b", workload="w", family="f"}
        values: 0+100x70
      - series: ttcensus_regression_tiles_total{instance="b", workload="w", family="f"}
        values: 0+12800x70
      - series: ttcensus_regression_tiles_squared_total{instance="b", workload="w", family="f"}
        values: 0+1638400x70
      - series: ttcensus_regression_seconds_total{instance="b", workload="w", family="f"}
        values: 0+0.02776x70
      - series: ttcensus_regression_tile_seconds_total{instance="b", workload="w", family="f"}
        values: 0+3.55328x70
      - series: ttcensus_workload_info{instance="b", workload="w", clock="kernel"}
        values: 1x70
    promql_expr_test:
      - expr: count_over_time(fleet:ttcensus_fit_per_tile_seconds[1d]) or count_over_time(fleet:ttcensus_fit_fixed_seconds[1d])
        eval_time: 10m
        exp_samples: []
      - expr: count(fleet:ttcensus_regression:sum{term="n", window="5m"})
        eval_time: 10m
        exp_samples: [{labels: '{}', value: 2}]

  - name: first calls and a noisy host do not move the line
    interval: 1m
    input_series:
      - series: ttcensus_regression_descriptors_total{instance="a", workload="w", family="f"}
        values: 0+100x20
      - series: ttcensus_regression_tiles_total{instance="a", workload="w", family="f"}
        values: 0+400x20
      - series: ttcensus_regression_tiles_squared_total{instance="a", workload="w", family="f"}
        values: 0+1600x20
      - series: ttcensus_regression_seconds_total{instance="a", workload="w", family="f"}
        values: 0+0.00668x20
      - series: ttcensus_regression_tile_seconds_total{instance="a", workload="w", family="f"}
        values: 0+0.02672x20
      - series: ttcensus_workload_info{instance="a", workload="w", clock="host"}
        values: 1x20
      - series: ttcensus_regression_descriptors_total{instance="b", workload="w", family="f"}
        values: 0+100x20
      - series: ttcensus_regression_tiles_total{instance="b", workload="w", family="f"}
        values: 0+38400x20
      - series: ttcensus_regression_tiles_squared_total{instance="b", workload="w", family="f"}
        values: 0+14745600x20
      - series: ttcensus_regression_seconds_total{instance="b", workload="w", family="f"}
        values: 0+0.07128x20
      - series: ttcensus_regression_tile_seconds_total{instance="b", workload="w", family="f"}
        values: 0+27.37152x20
      - series: ttcensus_workload_info{instance="b", workload="w", clock="host"}
        values: 1x20
      # A new process compiles for 0.8 s.
      - series: ttcensus_regression_descriptors_total{instance="compiles", workload="w", family="f"}
        values: 0+100x20
      - series: ttcensus_regression_tiles_total{instance="compiles", workload="w", family="f"}
        values: 0+12800x20
      - series: ttcensus_regression_tiles_squared_total{instance="compiles", workload="w", family="f"}
        values: 0+1638400x20
      - series: ttcensus_regression_seconds_total{instance="compiles", workload="w", family="f"}
        values: 0+0.02776x7 1.02208+0.02776x12
      - series: ttcensus_regression_tile_seconds_total{instance="compiles", workload="w", family="f"}
        values: 0+3.55328x7 130.82624+3.55328x12
      - series: ttcensus_workload_info{instance="compiles", workload="w", clock="host"}
        values: 1x20
      - series: ttcensus_family_warm_up_seconds_total{instance="compiles", workload="w", family="f"}
        values: 0x7 0.8x12
      # Each of its widths has run only once, so none of that time is known to be warm-up.
      - series: ttcensus_regression_descriptors_total{instance="starting", workload="w", family="f"}
        values: 0+1x20
      - series: ttcensus_regression_tiles_total{instance="starting", workload="w", family="f"}
        values: 0+128x20
      - series: ttcensus_regression_tiles_squared_total{instance="starting", workload="w", family="f"}
        values: 0+16384x20
      - series: ttcensus_regression_seconds_total{instance="starting", workload="w", family="f"}
        values: 0+0.8002776x20
      - series: ttcensus_regression_tile_seconds_total{instance="starting", workload="w", family="f"}
        values: 0+102.4355328x20
      - series: ttcensus_workload_info{instance="starting", workload="w", clock="host"}
        values: 1x20
      - series: ttcensus_fit_widths{instance="starting", workload="w", family="f", window="recent"}
        values: 5x20
      # The calls of the process before hide that the new one has made only its first.
      - series: ttcensus_regression_descriptors_total{instance="restarts", workload="w", family="f"}
        values: 0+100x8 801x11
      - series: ttcensus_regression_tiles_total{instance="restarts", workload="w", family="f"}
        values: 0+12800x8 102528x11
      - series: ttcensus_regression_tiles_squared_total{instance="restarts", workload="w", family="f"}
        values: 0+1638400x8 13123584x11
      - series: ttcensus_regression_seconds_total{instance="restarts", workload="w", family="f"}
        values: 0+0.02776x8 1.0223576x11
      - series: ttcensus_regression_tile_seconds_total{instance="restarts", workload="w", family="f"}
        values: 0+3.55328x8 130.8617728x11
      - series: ttcensus_workload_info{instance="restarts", workload="w", clock="host"}
        values: 1x20
      - series: ttcensus_workload_start_time_seconds{instance="restarts", workload="w"}
        values: 1000x8 1530x11
      - series: ttcensus_regression_descriptors_total{instance="noisy", workload="w", family="f"}
        values: 0+100x20
      - series: ttcensus_regression_tiles_total{instance="noisy", workload="w", family="f"}
        values: 0+12800x20
      - series: ttcensus_regression_tiles_squared_total{instance="noisy", workload="w", family="f"}
        values: 0+1638400x20
      - series: ttcensus_regression_seconds_total{instance="noisy", workload="w", family="f"}
        values: 0+0.82776x20
      - series: ttcensus_regression_tile_seconds_total{instance="noisy", workload="w", family="f"}
        values: 0+105.95328x20
      - series: ttcensus_workload_info{instance="noisy", workload="w", clock="host"}
        values: 1x20
      - series: ttcensus_fit_verdict{instance="noisy", workload="w", family="f", window="recent", verdict="noisy"}
        values: 1x20
    promql_expr_test:
      - expr: round(max_over_time(fleet:ttcensus_fit_fixed_seconds[1h]) * 1e12)
        eval_time: 20m
        exp_samples:
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="5m"}', value: 60000000}
          - {labels: '{workload="w", family="f", clock="host", hosts="all", window="1h"}', value: 60000000}
      - expr: count by (instance) (instance:ttcensus_regression:delta5m{term="n"})
        eval_time: 14m
        exp_samples:
          - {labels: '{instance="a"}', value: 1}
          - {labels: '{instance="b"}', value: 1}
          - {labels: '{instance="compiles"}', value: 1}
