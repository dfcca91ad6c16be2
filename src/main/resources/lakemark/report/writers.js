// The matrix of writers by readers, with the files of each writer's tables. All texts are precomputed.

function renderMatrixCell({text, ratio, has_failures: hasFailures}) {
  const hasRatio = ratio !== undefined;
  const opacity = hasRatio ? Math.min(0.45, 0.18 * Math.log2(ratio)) : 0;
  return el('td', {
    class: hasFailures && !hasRatio && 'bad',
    style: {background: `rgb(var(--heat) / ${opacity})`},
  },
  hasFailures && hasRatio && el('span', {class: 'bad', title: 'Other steps failed'}, '! '),
  text,
  hasRatio && el('div', {class: 'soft'}, formatRatio(ratio)));
}

function renderWriterMatrix({writer_matrix: matrix}) {
  if (!matrix) return null;
  const renderHeading = text => el('th', {scope: 'col'}, text);
  return [
    el('div', {class: 'scroll'}, el('table', {class: 'counts'},
      el('thead', {}, el('tr', {},
        ['Writer', 'Data files', 'Delete files', 'Size', ...matrix.readers].map(renderHeading))),
      el('tbody', {}, matrix.rows.map(row => el('tr', {},
        el('th', {scope: 'row'}, row.writer, el('span', {class: 'soft'}, ` on ${row.catalog}`)),
        row.files.map(text => el('td', {}, text || '–')),
        row.cells.map(renderMatrixCell)))))),
    renderNote(`Each time is the ${matrix.description}, above its ratio to the fastest.`),
  ];
}
