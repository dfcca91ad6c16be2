// Each run against the baseline that the reader chooses. All ratios and explanations are precomputed.

const VERDICT_TONES = {slower: 'bad', fails: 'bad', missing: 'bad', faster: 'good', 'not comparable': 'warn'};
const DIFF_TONES = {'+': 'good', '-': 'bad'};

function renderVerdictCell(row) {
  if (!row) return el('td', {class: 'soft'}, 'no time');
  return el('td', {}, row.ratio && [`${row.ratio}×`, renderUncheckedMark(!row.unchecked), ' ',
    el('span', {class: 'soft'}, row.interval), ' '],
  el('span', {class: `verdict ${VERDICT_TONES[row.verdict] ?? ''}`}, row.verdict));
}

const renderExplanation = text => el('pre', {class: 'explanation'}, text.split('\n').map(line =>
  el('span', {class: DIFF_TONES[line.match(/^(?: {2}){1,2}([+-]) /)?.[1]]}, `${line}\n`)));

function renderComparedStep(name, columns) {
  const rows = columns.map(({candidate}) => candidate.steps.find(step => step.name === name));
  const explained = columns.map(({entry}, i) => [entry, report.explanations[rows[i]?.explanation]])
    .filter(([, text]) => text);
  const createDetail = () => explained.map(([entry, text]) =>
    [el('h3', {}, renderName(entry)), renderExplanation(text)]);
  let detail = null;
  function toggleDetail(event) {
    detail?.remove();
    detail = detail ? null : renderDetailRow(columns.length + 1, createDetail());
    if (detail) element.after(detail);
    event.currentTarget.setAttribute('aria-expanded', Boolean(detail));
  }
  const element = el('tr', {},
    el('th', {scope: 'row'},
      explained.length > 0 ? el('button', {click: toggleDetail, 'aria-expanded': 'false'}, name) : name),
    rows.map(renderVerdictCell));
  return element;
}

function renderCandidates(baseline, findEntry) {
  const columns = baseline.candidates.map(candidate => ({candidate, entry: findEntry(candidate.run_id)}));
  const names = distinct(baseline.candidates.flatMap(candidate => candidate.steps.map(step => step.name)));
  const renderHead = ({candidate, entry}) => el('th', {scope: 'col'}, renderName(entry),
    candidate.basis && el('div', {class: candidate.basis === 'measured' ? 'soft' : 'soft warn'},
      `${candidate.basis} 95 % intervals`));
  return [
    el('div', {class: 'scroll'}, el('table', {class: 'compared'},
      el('thead', {}, el('tr', {}, el('th', {scope: 'col'}, 'Step'), columns.map(renderHead))),
      el('tbody', {},
        names.length > 1 && el('tr', {class: 'best'}, el('th', {scope: 'row'}, 'Geometric mean'),
          columns.map(({candidate}) => renderVerdictCell(candidate.geomean))),
        names.map(name => renderComparedStep(name, columns))))),
    columns.map(({candidate, entry}) => candidate.differences.length > 0 && renderDetails(
      [renderName(entry), `: ${formatCount(candidate.differences.length, 'difference')} from the baseline`],
      el('pre', {}, candidate.differences.join('\n')))),
  ];
}

function renderBaseline(group) {
  if (group.baselines.length === 0) return null;
  const findEntry = id => group.entries.find(entry => entry.run.id === id);
  return renderSelection('Baseline', 'baseline', group.baselines.map(baseline => findEntry(baseline.run_id).name),
    index => renderCandidates(group.baselines[index], findEntry));
}
