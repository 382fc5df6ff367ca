# One line for each agent. Prometheus notices a change without a restart.
- targets:
    - agent:10400
