# docker compose --profile demo up     a simulated server; needs no card
# docker compose --profile cards up    this host's cards and workloads
# docker compose --profile '*' down    stops either
name: ttcensus

x-confined: &confined
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-agent: &agent
  <<: *confined
  build: .
  read_only: true
  # Native code is unpacked here and run.
  tmpfs: ["/tmp:exec,mode=1777"]
  ports: ["127.0.0.1:10400:10400"]

services:
  agent:
    <<: *agent
    profiles: [cards]
    command: [serve]
    # Only to take over the segment folder, at each start. The agent then runs as user 10400, without capabilities.
    user: "0"
    cap_add: [CHOWN, FOWNER, SETGID, SETUID]
    # Reports and OTLP name the host, and not a container that changes with each upgrade.
    uts: host
    # The driver names only those holders of a card that are in the reader's PID namespace.
    pid: host
    devices: ["/dev/tenstorrent:/dev/tenstorrent:r"]
    # Not the segment folder alone: after a reboot Docker would make it for root, and no probe could write there.
    volumes: ["/dev/shm:/host/shm", "history:/var/lib/ttcensus"]
    environment:
      TTCENSUS_DIR: /host/shm/ttcensus
      TTCENSUS_STATE_DIR: /var/lib/ttcensus

  demo:
    <<: *agent
    profiles: [demo]
    command: [demo]
    networks:
      default:
        aliases: [agent]

  prometheus:
    <<: *confined
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./dashboards/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    <<: *confined
    image: grafana/grafana:12.4.3
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/ttcensus-decode.json
    volumes:
      - ./dashboards/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./dashboards/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana

volumes:
  history:
  prometheus:
  grafana:
