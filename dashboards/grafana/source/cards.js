import { dashboard, instanceVariable, workloadVariable } from "./dashboard.js";
import { graph, stat, table } from "./panels.js";
import { highest, lowest, scope } from "./queries.js";

const { matchers, series, rate, total } = scope("instance");
const workloads = scope("instance", "workload");
const CARD = "{{instance}}: card {{card}}";
const byCard = (name, ...more) => `max by (instance, card) (${series(name, ...more)})`;
const labels = (name, by) => ({ Labels: [null, `max by (instance, card, ${by}) (${series(name)})`] });
const ADDRESS = "instance, pci_address";
const byAddress = (name, ...more) => `max by (${ADDRESS}) (${series(name, ...more)})`;
const speed = (name) => `${byAddress(name)} / 1e9`;
const errors = (name) => rate(name, `${ADDRESS}, severity`);
const belowExpected = (name) =>
  `(${series(`pci_card_link_${name}`)} < bool ${series(`pci_card_link_expected_${name}`)})`;
const upWithoutDriver = `(${series("pci_card_up")} unless on (${ADDRESS}) ${series("pci_card_info", 'driver="tenstorrent"')})`;
const headroom = `${series("card_temperature_limit_celsius")} - ${series("card_temperature_celsius")}`;
const agents = `up${matchers()} and (up{job=~".*ttcensus.*"} or last_over_time(ttcensus_segments_live[1d]))`;

export const cards = dashboard({
  uid: "ttcensus-cards",
  title: "ttcensus: cards",
  description: "The health of every card, and of the agents that monitor them.",
  variables: [instanceVariable, workloadVariable],
  lines: [
    [
      stat("On the bus", "Every card, whichever driver has it.", "none", total("pci_card_info")),
      stat("Cards", "Cards bound to tt-kmd, working or not. Only these have sensor readings.", "none", total("cards")),
      stat(
        "Cards down",
        "Cards that are listed but do not respond.",
        "none",
        `sum(1 - (${series("card_up")} or ${upWithoutDriver}))`,
        { alarm: true },
      ),
      stat(
        "Links degraded",
        "PCIe links that are narrower or slower than both ends allow.",
        "none",
        `sum(clamp_max(${belowExpected("lanes")} + ${belowExpected("transfers_per_second")}, 1))`,
        { alarm: true },
      ),
      stat(
        "Agents down",
        "Agents that cannot be scraped. Their cards are missing from this dashboard.",
        "none",
        `sum(1 - (${agents}))`,
        { alarm: true },
      ),
      stat(
        "Collectors failing",
        "Collectors whose last poll failed. The agent's log gives the cause.",
        "none",
        `sum(1 - ${series("collector_success")})`,
        {
          alarm: true,
        },
      ),
      stat("Least headroom", "How far the closest chip is from throttling.", "celsius", `min(${headroom})`),
      stat(
        "Power",
        "Total power of the chips that respond, excluding the rest of their boards.",
        "watt",
        total("card_power_watts"),
      ),
    ],
    [
      table(
        "Readings",
        "The latest readings of each card that responds. An empty cell means that the value is unknown.",
        {
          Temperature: ["celsius", byCard("card_temperature_celsius")],
          Power: ["watt", byCard("card_power_watts")],
          Clock: ["hertz", byCard("card_clock_hertz", 'clock="ai"')],
          Fan: ["rotrpm", byCard("card_fan_rpm")],
          "PCIe lanes": ["none", byCard("card_pcie_link_lanes")],
          "Open handles": ["none", byCard("card_open_handles")],
          "Thermal trips": ["none", byCard("card_thermal_trips_total")],
        },
      ),
    ],
    [
      graph("Temperature", "The 20 hottest chips.", "celsius", { [CARD]: highest(series("card_temperature_celsius")) }),
      graph("Headroom", "Degrees left before a chip throttles. The 20 lowest.", "celsius", {
        [CARD]: lowest(headroom),
      }),
      graph("Power against its limit", "Power divided by the chip's power limit. The 20 highest.", "percentunit", {
        [CARD]: highest(`${series("card_power_watts")} / ${series("card_power_limit_watts")}`),
      }),
      graph(
        "Core energy a token",
        "The energy of a workload's cards divided by its tokens, over five minutes. This is the cores' rail alone, about half the board's. The 20 highest.",
        "joule",
        {
          "{{instance}}: {{workload}}": highest(
            `instance:ttcensus_core_joules_per_token:rate5m${workloads.matchers()}`,
          ),
        },
      ),
    ],
    [
      graph(
        "Compute clock",
        "Blackhole idles at 800 MHz and works at 1,350; Wormhole at 500 and 1,000. The 20 lowest.",
        "hertz",
        { [CARD]: lowest(series("card_clock_hertz", 'clock="ai"')) },
      ),
      graph("PCIe traffic", "Reads and writes in both directions, summed. The 20 highest.", "Bps", {
        [CARD]: highest(rate("card_pcie_bytes_total", "instance, card")),
      }),
      graph(
        "Busy time by chip",
        "The chosen workloads' clean time divided by wall time. The table of chips gives each one's card. The 20 highest.",
        "percentunit",
        { "{{instance}}: chip {{device}}": highest(workloads.rate("device_seconds_total", "instance, device")) },
      ),
    ],
    [
      table(
        "Faults",
        "The fault of each card that is down. Empty when all cards respond.",
        labels("card_fault", "reason"),
      ),
      table("Holders", "The processes that have a card open.", labels("card_holder_info", "pid, command")),
      table("Chips", "The card that each chip is on, where that is certain.", {
        Labels: [
          null,
          `max by (instance, workload, device, card, pci_address) (${workloads.series("device_info")} * on (${ADDRESS}) group_left (card) ${series("card_info")})`,
        ],
      }),
    ],
    [
      table(
        "Inventory",
        "A card's number can change when the driver binds again; its asic_id does not.",
        labels("card_info", "architecture, board_type, pci_address, serial, asic_id, firmware_bundle"),
      ),
    ],
    "The PCI bus, with or without tt-kmd",
    [
      table("Links", "Each link's current width and speed, those expected in its slot, and the card's maximum.", {
        Lanes: ["none", byAddress("pci_card_link_lanes")],
        "Expected lanes": ["none", byAddress("pci_card_link_expected_lanes")],
        "Most lanes": ["none", byAddress("pci_card_link_max_lanes")],
        Speed: ["suffix: GT/s", speed("pci_card_link_transfers_per_second")],
        "Expected speed": ["suffix: GT/s", speed("pci_card_link_expected_transfers_per_second")],
        "Top speed": ["suffix: GT/s", speed("pci_card_link_max_transfers_per_second")],
        "NUMA node": ["none", byAddress("pci_card_numa_node")],
      }),
    ],
    [
      graph("PCIe errors", "As counted by each card and by the port above it. The 20 highest of each.", "cps", {
        "{{instance}}: {{pci_address}} {{severity}}": highest(errors("card_pcie_errors_total")),
        "{{instance}}: port of {{pci_address}} {{severity}}": highest(errors("card_pcie_port_errors_total")),
      }),
      table("Driver and IOMMU mode", "A card without a driver may be in use by a user-space driver.", {
        Labels: [
          null,
          `max by (${ADDRESS}, architecture, driver, mode) (${series("pci_card_info")} * on (${ADDRESS}) group_left (mode) ${series("pci_card_iommu_info")} or on (${ADDRESS}) ${series("pci_card_info")})`,
        ],
      }),
      table("Huge pages", "Pages of 1 GiB. The runtimes need them unless an IOMMU translates addresses.", {
        Reserved: ["none", total("huge_pages", "instance")],
        Free: ["none", total("huge_pages_free", "instance")],
      }),
    ],
  ],
});
