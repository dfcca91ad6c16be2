// The sections of a benchmark's page. A section without content is omitted.

/** Benchmarks whose steps are consecutive phases. */
const PHASED_BENCHMARKS = ['elt', 'longevity', 'resilience'];
const PHASE_COLORS = ['#3d5a80', '#7fa7c9', '#b56576', '#e0b07a', '#6d597a', '#8fb8a0'];
const SCORECARD_BENCHMARKS = ['small', 'large'];
const MAX_CURVES = 6;

const getBaseNames = group => distinct(group.entries.flatMap(entry => entry.steps.map(step => step.base_name)));

/** Renders a bar per run: `combine` of the values that `read` returns for its steps, if each has one. */
function renderStepBars(group, selectSteps, read, combine, format) {
  return renderBarChart(group.entries.map(entry => {
    const steps = selectSteps(entry);
    const values = steps.map(step => hasTime(step) ? read(step) : undefined);
    return steps.length > 0 && values.every(Number.isFinite)
      ? {entry, value: combine(values), text: format(combine(values)), checked: areAllChecked(steps)}
      : {entry, text: steps.find(step => step && isFailed(step))?.status ?? 'not known'};
  }));
}

function renderFindings(group) {
  const entries = group.entries.filter(entry => entry.findings.length > 0);
  return renderPanels(entries.map(entry =>
    renderPanel(renderName(entry), entry.findings.map(text => el('p', {}, `${text}.`)))));
}

/** Returns a section that lists the steps that match `test`, grouped by cause. */
const createCauseSection = (test, tone) => group => {
  const blocks = group.entries.filter(entry => entry.steps.some(test)).map(entry => {
    const steps = entry.steps.filter(test);
    const getCause = step => [isFailed(step) && step.status, step.remark].filter(Boolean).join(': ');
    const formatNames = matching => matching.length > 3 && matching.length === entry.steps.length
      ? `All ${matching.length} steps` : matching.map(step => step.name).join(', ');
    return renderPanel(renderName(entry), distinct(steps.map(getCause)).map(text => [
      el('span', {class: tone}, formatNames(steps.filter(step => getCause(step) === text))),
      el('pre', {class: 'cause'}, text)]));
  });
  return renderPanels(blocks);
};

function renderScores(group) {
  const scorePanels = SCORES.map(name =>
    renderPanel(`${name[0].toUpperCase()}${name.slice(1)}`, renderScoreBars(group, name)));
  return scorePanels.filter(Boolean).length > 1 && renderPanels(scorePanels);
}

function renderClickBench(group) {
  if (!group.entries.some(entry => entry.clickbench)) return null;
  const renderMetric = (title, read, text, absent) => renderPanel(title, renderBarChart(group.entries.map(entry => {
    const value = read(entry.clickbench);
    return {entry, value, checked: true, text: value === undefined ? absent : text(value, entry.clickbench)};
  })));
  const renderRelative = (title, key) => renderMetric(title, score => score[key]?.ratio,
    (ratio, score) => `${formatRatio(ratio)} · ${formatMillis(score[key].total_ms)} total`, 'no score');
  return [
    renderPanels(renderRelative('Hot', 'hot'), renderRelative('Cold', 'cold'),
      renderMetric('Load time', score => score.load_ms, formatMillis, 'not measured'),
      renderMetric('Stored size', score => score.stored_bytes, formatBytes, 'not measured')),
    group.entries.map(entry => renderNote(renderName(entry), `: ${entry.clickbench.remark}.`))];
}

function renderTimeline(group) {
  if (!PHASED_BENCHMARKS.includes(group.benchmark)) return null;
  const phases = getBaseNames(group);
  const getColor = name => PHASE_COLORS[phases.indexOf(name) % PHASE_COLORS.length];
  const getTotal = entry => sum(entry.steps.filter(hasTime).map(step => step.ms));
  const [max, stepCount] = [maxOf(group.entries.map(getTotal)), getStepNames(group).length];
  return max > 0 && [
    renderLegend(phases.map(name => ({name, color: getColor(name)}))),
    el('div', {class: 'bars'}, group.entries.map(entry => {
      const steps = entry.steps.filter(hasTime);
      return [
        renderName(entry),
        el('div', {class: 'track tall'}, steps.map(step =>
          renderBar(step.ms / max, getColor(step.base_name), step.checked, `${step.name}: ${formatMillis(step.ms)}`))),
        el('span', {}, steps.length > 0 && [formatMillis(getTotal(entry)), renderUncheckedMark(areAllChecked(steps))],
          steps.length < stepCount && el('span', {class: 'warn'}, ` (${steps.length} of ${stepCount} steps)`))];
    })),
  ];
}

function renderAgeing(group) {
  const names = getBaseNames(group);
  function renderCurve(title, baseNames, read, yText) {
    const series = group.entries.map(entry => {
      const steps = entry.steps.filter(step => baseNames.includes(step.base_name));
      return {entry, points: distinct(steps.map(step => step.round_count)).sort((a, b) => a - b).map(x => {
        const stepsAtX = steps.filter(step => step.round_count === x);
        const y = stepsAtX.length === baseNames.length && stepsAtX.every(hasTime) ? geomean(stepsAtX.map(read)) : NaN;
        const text = Number.isFinite(y) ? yText(y) : 'failed';
        return {x, y, checked: areAllChecked(stepsAtX), failed: stepsAtX.some(isFailed),
          title: `${entry.name}: ${text}`};
      })};
    });
    return renderPanel(title, renderLineChart(series, {xTitle: 'rounds of maintenance', xText: String, yText}));
  }
  const curves = renderPanels(names.length > MAX_CURVES
    ? renderCurve(`Geometric mean of ${names.length} steps`, names, step => step.ms, formatMillis)
    : names.flatMap(name => [
      renderCurve(`${name}: time`, [name], step => step.ms, formatMillis),
      renderCurve(`${name}: data files before`, [name], step => step.metrics.files_before, formatNumber),
      renderCurve(`${name}: delete files before`, [name], step => step.metrics.delete_files_before, formatNumber)]));
  return curves && [renderLegend(group.entries), curves];
}

function renderLoading(group) {
  const renderMetric = (read, format) => renderStepBars(group, entry => [findStep(entry, 'load')], read, sum, format);
  return renderPanels(
    renderPanel('Load time', getStepNames(group).length > 1 && renderMetric(step => step.ms, formatMillis)),
    renderPanel('Stored size', renderMetric(step => step.metrics.bytes_after, formatBytes)),
    renderPanel('Data files', renderMetric(step => step.metrics.files_after, formatNumber)));
}

function renderFirstExecution(group) {
  const renderMetric = (read, format) => renderStepBars(group,
    entry => getCommonSteps(group, entry).map(step => step && {...step, checked: step.checked && step.first?.checked}),
    step => step.first && read(step.first), geomean, format);
  return renderPanels(
    renderPanel('First execution', renderMetric(first => first.ms, formatMillis)),
    renderPanel('First over warm', renderMetric(first => first.ms / first.warm_ms, formatRatio)));
}

function renderResources(group) {
  const renderMetric = (title, column, combine) =>
    renderPanel(title, renderStepBars(group, entry => getCommonSteps(group, entry),
    step => step.metrics[column], combine, METRICS[column][1]));
  return renderPanels(renderMetric('Peak memory', 'peak_rss_mb', maxOf), renderMetric('CPU time', 'cpu_ms', sum),
    renderMetric('Bytes read', 'read_bytes', sum),
      renderMetric('Cost, in the currency of the configured price', 'cost', sum));
}

function renderScorecard(group) {
  const steps = group.entries.flatMap(entry => entry.steps);
  const caps = steps.map(step => step.metrics.memory_cap_mb).filter(Boolean);
  if (caps.length === 0 && !SCORECARD_BENCHMARKS.includes(group.benchmark)) return null;
  const max = maxOf([...caps.map(cap => cap * 1.15), ...steps.map(step => step.metrics.peak_rss_mb ?? 0)]);
  function renderRow(entry, step, slowest) {
    const {peak_rss_mb: peak, memory_cap_mb: cap} = step.metrics;
    const memory = peak !== undefined &&
      `${formatNumber(peak)} MiB${cap ? ` (${Math.round(100 * peak / cap)} % of the cap)` : ''}`;
    return [
      renderName(entry),
      el('div', {class: 'track capped'}, memory && renderBar(peak / max, entry.color, step.checked, memory),
        cap && el('span',
          {class: 'cap', title: `Cap: ${formatNumber(cap)} MiB`, style: {left: `${100 * cap / max}%`}})),
      el('span', {}, hasTime(step)
        ? [formatMillis(step.ms), renderUncheckedMark(step.checked), ` · ${formatRatio(slowest / step.ms)}`]
        : el('span', {class: 'bad'}, describeMissingTime(step).toUpperCase()),
          memory && el('span', {class: 'soft'}, ` · ${memory}`))];
  }
  return getStepNames(group).map(name => {
    const entries = group.entries.filter(entry => findStep(entry, name));
    const slowest = maxOf(entries.map(entry => findStep(entry, name).ms ?? 0));
    return renderPanel(name,
      el('div', {class: 'bars'}, entries.map(entry => renderRow(entry, findStep(entry, name), slowest))));
  });
}

function renderHistory(group) {
  const entries = group.entries.filter(entry => entry.history.length > 1);
  if (entries.length === 0) return null;
  const formatTime = run =>
    run.ms ? formatMillis(run.ms) + (run.checked ? '' : ' ? (unchecked)') : 'no time for these steps';
  const describeRun = run => [formatTime(run), run.failure_count > 0 && `${run.failure_count} failed`,
    run.label, run.store_profile && `simulated store (${run.store_profile})`, ...run.changes]
    .filter(Boolean).join(' · ');
  const series = entries.map(entry => ({entry, points: entry.history.map((run, i) => ({
    x: -i, y: run.ms, checked: run.checked, failed: run.failure_count > 0, marked: run.changes.length > 0,
      title: `${formatTimestamp(run.start)}: ${describeRun(run)}`}))}));
  const changes = entries.flatMap(entry => entry.history.filter(run => run.changes.length > 0).map(run =>
    el('p', {class: 'history-change'}, renderName(entry), ` since ${formatTimestamp(run.start)} · `,
      [run.id.slice(0, 8), run.label, ...run.changes].filter(Boolean).join(' · '))));
  return [renderLegend(entries), renderPanels(
    renderLineChart(series,
      {xTitle: 'runs before the newest', xText: x => x ? String(-x) : 'newest', yText: formatMillis}),
    el('div', {}, changes, entries.map(entry =>
      renderDetails([renderName(entry), `: ${formatCount(entry.history.length, 'run')}`],
      renderPairs(entry.history.map(run =>
        [`${formatTimestamp(run.start)} · ${run.id.slice(0, 8)}`, describeRun(run)]))))))];
}

/** Flattens nested settings into rows of [dotted name, value]. */
function flattenSettings(value, path = []) {
  if (value === null || value === '') return [];
  if (Array.isArray(value)) return [[path.join('.'), value.join(' ')]];
  if (typeof value !== 'object') return [[path.join('.'), value]];
  return Object.entries(value).flatMap(([name, inner]) => flattenSettings(inner, [...path, name]));
}

function renderSetup(group) {
  return group.entries.map(entry => renderDetails(
    [renderName(entry), el('span', {class: 'soft'},
      ` · ${[formatTimestamp(entry.start), entry.run.label].filter(Boolean).join(' · ')}`)],
    renderPanels(Object.entries({Run: entry.run, Machine: entry.machine, Settings: entry.settings})
      .map(([title, values]) => renderPanel(title, values && renderPairs(flattenSettings(values)))))));
}

const SECTIONS = [
  ['Writer by reader', 'Each engine on each writer\'s tables. A slow row is a bad layout, and a slow column a slow ' +
    'reader.', renderWriterMatrix],
  ['Scorecard', 'Time, velocity (the slowest time over this one) and peak memory. The bar is the memory, and the ' +
    'red line the cap.', renderScorecard],
  ['ClickBench score', 'The geometric mean of (time + 10 ms) / (best + 10 ms). Lower is better, and 1 is the best at ' +
    'every query. Hot is the better of the last two executions.', renderClickBench],
  ['Failures', 'A step that failed or returned a wrong result even once has no time.',
    createCauseSection(step => isFailed(step) && !(step.status === 'oom' && step.metrics.memory_cap_mb), 'bad')],
  ['Compaction and latency', '', renderIngestPlots],
  ['Findings', '', renderFindings],
  ['Scores', 'Higher is better.', renderScores],
  ['Timeline', 'The median times of the steps, end to end. Checks and resets between them are omitted.',
    renderTimeline],
  ['Table ageing', 'A hollow point is unchecked, and a cross failed.', renderAgeing],
  ['Against a baseline', 'Each time over the baseline\'s, with its interval and the verdict of lakemark compare. ' +
    'Select a changed step to see what differs.', renderBaseline],
  ['Time per step', 'The median, and its ratio to the fastest in the row. Select a step for its SQL, plan and ' +
    'metrics. ? is unchecked; * returned no rows, so its check is weak.', renderStepTable],
  ['Object store', 'Means per execution, summed over the steps. A dash is a count that was not measured. The cost is ' +
    'that of the requests alone.', renderStoreUsage],
  ['Request timeline', 'The requests of one measured execution, on the same time axis for all runs. Stacked bars ' +
    'were in flight together, and gaps are the engine\'s own work. Point at a bar for its key.', renderRequestTimelines],
  ['Loading', '', renderLoading],
  ['First execution against warm',
    'Geometric means over the compared steps. Warm is the median of the later executions.', renderFirstExecution],
  ['Memory, CPU and cost', 'For one execution of each compared step.', renderResources],
  ['History', 'The geometric mean of the compared steps in each run. A hollow point is unchecked, and a cross failed. ' +
    'A dashed line marks a lasting change; lakemark history lists what differed there.', renderHistory],
  ['Not fully checked', 'These results were not compared with an expected result.',
    createCauseSection(isUnchecked, 'warn')],
  ['Machine and settings', '', renderSetup],
];
