// Object store counts per run and per step, and the timeline of a step's requests. All sums are precomputed.
const REQUEST_COLORS = {catalog: '#9350b5', metadata: '#a87900', data: '#3d5a80'};
const MAX_LANE_HEIGHT = 12;
const MAX_BAND_HEIGHT = 132;

/** Returns {entry, index} for each run with counts, the fastest first. `index` selects its cell in a row. */
const getStoreColumns = group => group.entries
  .map(entry => ({entry, index: group.store.run_ids.indexOf(entry.run.id)})).filter(({index}) => index >= 0);

function renderCountTable(group, title, rows) {
  const columns = getStoreColumns(group);
  return el('div', {class: 'scroll'}, el('table', {class: 'counts'},
    el('thead', {}, el('tr', {}, el('th', {scope: 'col'}, title),
      columns.map(({entry}) => el('th', {scope: 'col'}, renderName(entry))))),
    el('tbody', {}, rows.map(row => el('tr', {class: row.is_part && 'part'}, el('th', {scope: 'row'}, row.label),
      columns.map(({index}) => el('td', {}, row.cells[index] || '–')))))));
}

/** Returns the cells of `rows` by label. A part is named after its total, since labels of parts repeat. */
function indexRows(rows) {
  let total = '';
  return new Map(rows.map(row => {
    if (!row.is_part) total = row.label;
    return [row.is_part ? `${total}: ${row.label}` : row.label, row.cells];
  }));
}

function renderStoreUsage(group) {
  if (!group.store) return null;
  const {rows, scope, steps} = group.store;
  const cellsByStep = steps.map(step => indexRows(step.rows));
  const labels = distinct([indexRows(rows), ...cellsByStep].flatMap(cells => [...cells.keys()]));
  const renderByStep = index => renderCountTable(group, 'Step',
    steps.map((step, i) => ({label: step.name, cells: cellsByStep[i].get(labels[index]) ?? []})));
  return [
    rows.length > 0 && renderCountTable(group, `One pass of ${scope}`, rows),
    steps.length === 0 && renderNote('The steps are omitted to keep this page small. See time.csv and requests.jsonl.'),
    steps.length > 1 && renderDetails('By step', renderSelection('Count', 'store-count', labels, renderByStep)),
  ];
}

const getBarEnd = bar => bar.start + bar.waiting + bar.transfer;

const describeBarTimes = bar => `at ${formatMillis(bar.start)}, waited ${formatMillis(bar.waiting)}` +
  (bar.bytes > 0 ? `, ${formatBytes(bar.bytes)}` : '') + (bar.transfer >= 1 ? `, transfer ${formatMillis(bar.transfer)}` : '');

function renderRequestBar(kind, {waiting, transfer, chain, failed}, attributes = {}) {
  const background = failed ? 'var(--bad)' : toThemeColor(REQUEST_COLORS[kind]);
  return el('span', {class: `request${chain ? ' chain' : ''}`, ...attributes},
    el('span', {class: 'waiting', style: {flexGrow: 100 * waiting, background}}),
    el('span', {style: {flexGrow: 100 * transfer, background}}));
}

/** Gives each bar the first lane that is free at its start. The chain goes first, and so gets the top lane. */
function assignLanes(bars) {
  const lanes = [];
  const overlap = (a, b) => a.start < getBarEnd(b) && b.start < getBarEnd(a);
  for (const bar of [...bars.filter(each => each.chain), ...bars.filter(each => !each.chain)]) {
    const lane = bar.chain ? lanes[0] : lanes.find(others => !others.some(other => overlap(bar, other)));
    if (lane) lane.push(bar);
    else lanes.push([bar]);
  }
  return lanes;
}

function renderBand(kind, bars, toPercent) {
  const lanes = assignLanes(bars);
  const laneHeight = Math.min(MAX_LANE_HEIGHT, MAX_BAND_HEIGHT / lanes.length);
  return el('div', {class: 'band', style: {height: `${laneHeight * lanes.length + 8}px`}},
    el('span', {class: 'band-name'}, kind),
    lanes.map((lane, i) => lane.map(bar => renderRequestBar(kind, bar, {
      title: `${report.request_labels[bar.label] ?? kind}\n${describeBarTimes(bar)}`,
      style: {left: toPercent(bar.start), width: toPercent(bar.waiting + bar.transfer),
        top: `${4 + i * laneHeight}px`, height: `${0.8 * laneHeight}px`},
    }))));
}

function renderRequestTimeline(entry, timeline, maxMillis) {
  const toPercent = ms => `${100 * ms / maxMillis}%`;
  const renderMarker = (type, ms, text) => el('span',
    {class: `marker ${type}${ms > 0.85 * maxMillis ? ' flipped' : ''}`, style: {left: toPercent(ms)}},
    el('span', {}, text));
  const {bars, first_data_ms: firstDataMillis, request_count: requestCount, shown_count: shownCount} = timeline;
  const chain = bars.filter(bar => bar.chain);
  const bands = Object.keys(REQUEST_COLORS).filter(kind => bars.some(bar => bar.kind === kind))
    .map(kind => renderBand(kind, bars.filter(bar => bar.kind === kind), toPercent));
  return [
    el('h3', {class: 'requests-title'}, renderName(entry)),
    el('p', {class: 'chain-summary'}, timeline.summary),
    bands.length > 0 && el('div', {class: 'requests', role: 'img', 'aria-label': timeline.summary}, bands,
      computeTicks(maxMillis, innerWidth > 800 ? 10 : 4).filter(tick => tick <= maxMillis).map(tick =>
        el('span', {class: 'tick', style: {left: toPercent(tick)}},
          tick ? formatMillis(tick).replace(/\.0+ /, ' ') : '0')),
      firstDataMillis !== undefined && renderMarker('first-data', firstDataMillis, 'first data byte'),
      renderMarker('end', timeline.ms, 'end')),
    shownCount < requestCount &&
      renderNote(`Only the first ${formatNumber(shownCount)} of ${formatCount(requestCount, 'request')} are drawn.`),
    bars.length < shownCount &&
      renderNote(`${formatCount(shownCount, 'request')} are merged into ${formatCount(bars.length, 'bar')}.`),
    chain.length > 0 && renderDetails('The round trips in sequence', el('ol', {class: 'chain-list'}, chain.map(bar =>
      el('li', {}, el('code', {}, report.request_labels[bar.label]), ' ',
        el('span', {class: 'soft'}, describeBarTimes(bar)))))),
  ];
}

function renderRequestLegend(hasFailures) {
  const renderItem = (text, kind, bar) => el('span', {}, renderRequestBar(kind, {waiting: 0, transfer: 0, ...bar}), text);
  return el('div', {class: 'legend'},
    Object.keys(REQUEST_COLORS).map(kind => renderItem(kind, kind, {transfer: 1})),
    hasFailures && renderItem('throttled or failed', 'data', {waiting: 1, failed: true}),
    renderItem('waiting, then transfer', 'data', {waiting: 2, transfer: 1}),
    renderItem('in sequence before the first data byte', 'metadata', {waiting: 1, chain: true}));
}

function renderRequestTimelines(group) {
  const steps = group.store?.steps.filter(step => step.timelines.length > 0) ?? [];
  return steps.length > 0 && renderSelection('Step', 'store-step', steps.map(step => step.name), index => {
    const {name, rows, timelines} = steps[index];
    const bars = timelines.flatMap(timeline => timeline.bars);
    const maxMillis = maxOf([...timelines.map(timeline => timeline.ms), ...bars.map(getBarEnd)]) || 1;
    return [
      renderRequestLegend(bars.some(bar => bar.failed)),
      group.entries.map(entry => timelines.filter(timeline => timeline.run_id === entry.run.id)
        .map(timeline => renderRequestTimeline(entry, timeline, maxMillis))),
      renderPanel('Counts', renderCountTable(group, `One pass of ${name}`, rows)),
    ];
  });
}
