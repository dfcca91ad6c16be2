// DOM helpers and number formats. Text enters the page only as text nodes, never as markup.

const report = JSON.parse(document.getElementById('data').textContent);

function populate(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (name === 'style') Object.assign(element.style, value);
    else if (value) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

const el = (tag, attributes, ...children) => populate(document.createElement(tag), attributes, children);
const svgEl = (tag, attributes, ...children) =>
  populate(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

const renderNote = (...text) => el('p', {class: 'soft'}, text);
/** Lightens the color in dark mode. */
const toThemeColor = color => `color-mix(in srgb, ${color}, white var(--lift))`;
const renderSwatch = color => el('span', {class: 'dot', style: {background: toThemeColor(color)}});
const renderName = entry => el('span', {}, renderSwatch(entry.color), entry.name);
const renderLegend = entries => el('div', {class: 'legend'}, entries.map(renderName));
const renderDetails = (title, ...content) => el('details', {}, el('summary', {}, title), content);
const renderPanel = (title, content) => content && el('div', {}, el('h3', {}, title), content);
const renderPairs = rows => el('table', {class: 'pairs'},
  rows.map(([name, value]) => el('tr', {}, el('th', {}, name), el('td', {}, String(value)))));

/** Lays panels out side by side if they fit. Returns false if all are empty. */
function renderPanels(...candidates) {
  const nonEmpty = candidates.flat().filter(Boolean);
  return nonEmpty.length > 0 && el('div', {class: 'panels'}, nonEmpty);
}

/** Returns a select of `names`, and the content that `render` returns for the selected index. */
function renderSelection(label, name, names, render) {
  const content = el('div', {});
  const select = el('select', {name, change: showSelected}, names.map(text => el('option', {}, text)));
  function showSelected() {
    content.replaceChildren(el('div', {}, render(select.selectedIndex)));
  }
  showSelected();
  return [el('div', {class: 'controls'}, el('label', {}, `${label} `, select)), content];
}

const distinct = values => [...new Set(values)];
const sum = values => values.reduce((a, b) => a + b, 0);
const maxOf = values => values.reduce((a, b) => Math.max(a, b), -Infinity);
const minOf = values => values.reduce((a, b) => Math.min(a, b), Infinity);
const geomean = values => Math.exp(sum(values.map(Math.log)) / values.length);

const THREE_DIGITS = new Intl.NumberFormat('en-US', {maximumSignificantDigits: 3});
const INTEGER = new Intl.NumberFormat('en-US', {maximumFractionDigits: 0});
const formatNumber = value => (value < 1000 ? THREE_DIGITS : INTEGER).format(value);
const formatThreeDigits = value => value < 999.5 ? value.toPrecision(3) : INTEGER.format(value);
const formatMillis = ms => ms < 999.5 ? `${formatThreeDigits(ms)} ms` : `${formatThreeDigits(ms / 1000)} s`;
const formatRatio = ratio => `${ratio < 10 ? ratio.toFixed(2) : formatThreeDigits(ratio)}×`;
const formatCount = (n, noun) => `${INTEGER.format(n)} ${noun}${n === 1 ? '' : 's'}`;
const formatTimestamp = instant => instant ? `${instant.slice(0, 16).replace('T', ' ')} UTC` : 'date unknown';

function formatBytes(value) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, value)) / 10));
  return `${formatNumber(value / 1024 ** power)} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
}

const hasTime = step => step?.ms !== undefined;
const isFailed = step => step.status !== 'ok';
const isUnchecked = step => hasTime(step) && !step.checked;
const findStep = (entry, name) => (entry.byName ??= new Map(entry.steps.map(s => [s.name, s]))).get(name);
const getStepNames = group => distinct(group.entries.flatMap(entry => entry.steps.map(step => step.name)));
const renderUncheckedMark = checked => !checked && el('span', {class: 'warn', title: 'Unchecked'}, ' ?');
const describeMissingTime = step => !step ? 'not run' : isFailed(step) ? step.status : 'no time';
