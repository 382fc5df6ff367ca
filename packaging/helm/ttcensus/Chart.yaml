apiVersion: v2
name: ttcensus
description: A telemetry agent for Tenstorrent accelerators, with its alerts and dashboards
type: application
version: 0.1.0
appVersion: 0.1.0
keywords: [tenstorrent, prometheus, telemetry]
