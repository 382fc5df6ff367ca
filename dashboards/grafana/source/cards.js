import { dashboard, instanceVariable, workloadVariable } from './dashboard.js';
import { graph, stat, table } from './panels.js';
import { highest, lowest, scope } from './queries.js';

const { matchers, series, rate, total } = scope('instance');
const workloads = scope('instance', 'workload');
const CARD = '{{instance}}: card {{card}}';
const byCard = (name, ...more) => `max by (instance, card) (${series(name, ...more)})`;
const labels = (name, by) => ({ Labels: [null, `max by (instance, card, ${by}) (${series(name)})`] });
const headroom = `${series('card_temperature_limit_celsius')} - ${series('card_temperature_celsius')}`;
const agents = `up${matchers()} and (up{job=~".*ttcensus.*"} or last_over_time(ttcensus_segments_live[1d]))`;

export const cards = dashboard({
  uid: 'ttcensus-cards',
  title: 'ttcensus: cards',
  description: 'The health of every card, and of the agents that watch them.',
  variables: [instanceVariable, workloadVariable],
  lines: [
    [
      stat('Cards', 'Listed by the driver, working or not.', 'none', total('cards')),
      stat('Cards down', 'Listed, and not answering.', 'none', `sum(1 - ${series('card_up')})`, { alarm: true }),
      stat('Agents down', 'Their cards are in no figure here.', 'none', `sum(1 - (${agents}))`, { alarm: true }),
      stat('Collectors failing', "The agent's log says why.", 'none', `sum(1 - ${series('collector_success')})`, {
        alarm: true,
      }),
      stat('Least headroom', 'How far the closest chip is from throttling.', 'celsius', `min(${headroom})`),
      stat(
        'Power',
        'Of all the chips that answer, without the rest of their boards.',
        'watt',
        total('card_power_watts'),
      ),
    ],
    [
      table('Readings', 'The latest of each card that answers. An empty cell is a value that is not known.', {
        Temperature: ['celsius', byCard('card_temperature_celsius')],
        Power: ['watt', byCard('card_power_watts')],
        Clock: ['hertz', byCard('card_clock_hertz', 'clock="ai"')],
        Fan: ['rotrpm', byCard('card_fan_rpm')],
        'PCIe lanes': ['none', byCard('card_pcie_link_lanes')],
        'Open handles': ['none', byCard('card_open_handles')],
        'Thermal trips': ['none', byCard('card_thermal_trips_total')],
      }),
    ],
    [
      graph('Temperature', 'The 20 hottest chips.', 'celsius', { [CARD]: highest(series('card_temperature_celsius')) }),
      graph('Headroom', 'Degrees left before a chip throttles. The 20 lowest.', 'celsius', {
        [CARD]: lowest(headroom),
      }),
      graph('Power against its limit', 'The 20 highest.', 'percentunit', {
        [CARD]: highest(`${series('card_power_watts')} / ${series('card_power_limit_watts')}`),
      }),
    ],
    [
      graph(
        'Compute clock',
        'Blackhole idles at 800 MHz and works at 1,350; Wormhole at 500 and 1,000. The 20 lowest.',
        'hertz',
        { [CARD]: lowest(series('card_clock_hertz', 'clock="ai"')) },
      ),
      graph('PCIe traffic', 'All flows together. The 20 highest.', 'Bps', {
        [CARD]: highest(rate('card_pcie_bytes_total', 'instance, card')),
      }),
      graph(
        'Busy time by chip',
        "The chosen workloads' clean time over wall time. A runtime's chip number need not be the card's. The 20 highest.",
        'percentunit',
        { '{{instance}}: chip {{device}}': highest(workloads.rate('device_seconds_total', 'instance, device')) },
      ),
    ],
    [
      table('Faults', 'Why each card that is down does not answer. Empty when all do.', labels('card_fault', 'reason')),
      table('Holders', 'The processes that have a card open.', labels('card_holder_info', 'pid, command')),
    ],
    [
      table(
        'Inventory',
        "A card's number can change when the driver binds again; asic_id lasts.",
        labels('card_info', 'architecture, board_type, pci_address, serial, asic_id, firmware_bundle'),
      ),
    ],
  ],
});
