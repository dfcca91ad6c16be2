// Navigates, sorts and filters a report, then writes a snapshot into the page for --dump-dom.
const snapshot = {errors: []};
addEventListener('error', event => snapshot.errors.push(event.message));
addEventListener('securitypolicyviolation', event => snapshot.errors.push(event.blockedURI));

addEventListener('load', () => {
  const selectAll = selector => [...document.querySelectorAll(selector)];
  const getTexts = selector => selectAll(selector).map(element => element.textContent);
  function openPage(title) {
    location.hash = selectAll('nav a').find(link => link.textContent === title).hash;
    dispatchEvent(new Event('hashchange'));
  }
  function applyFilter(text) {
    const [search] = selectAll('input[type=search]');
    search.value = text;
    search.dispatchEvent(new Event('input'));
    return getTexts('.steps tbody th');
  }

  snapshot.sections = getTexts('nav a').flatMap(title => { openPage(title); return getTexts('h2'); });
  openPage('TPC-H analytical, SF 1');
  snapshot.headline = getTexts('.headline, .badge');
  snapshot.causes = getTexts('.cause');
  snapshot.cells = getTexts('.steps tbody td');
  snapshot.simulation = getTexts('.simulation');
  snapshot.counts = getTexts('.counts tbody tr');
  snapshot.chain = getTexts('.chain-summary, .chain-list code');
  snapshot.bars = selectAll('.band .request').map(bar => `${bar.className} ${bar.style.left} ${bar.style.width}`);
  const [baseline] = selectAll('select[name=baseline]');
  snapshot.baselines = [...baseline.options].map(option => {
    baseline.selectedIndex = option.index;
    baseline.dispatchEvent(new Event('change'));
    return `${option.text}: ${getTexts('.compared tbody td').join(' | ')}`;
  });
  selectAll('.compared tbody button').forEach(button => button.click());
  snapshot.explanations = getTexts('.explanation');
  baseline.dispatchEvent(new Event('change'));
  selectAll('.steps thead button')[1].click();
  snapshot.sorted = getTexts('.steps tbody th');
  snapshot.filtered = applyFilter('Q02');
  selectAll('.steps tbody button')[0].click();
  snapshot.opened = getTexts('.detail pre');
  applyFilter('');
  selectAll('input[type=checkbox]')[0].click();
  snapshot.failed_or_unchecked = getTexts('.steps tbody th');
  snapshot.requests = performance.getEntriesByType('resource').map(request => request.name);
  document.body.textContent = `SNAPSHOT:${encodeURIComponent(JSON.stringify(snapshot))}:`;
});
