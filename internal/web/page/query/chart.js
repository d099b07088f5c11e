import { h } from '../lib/dom.js';
import { number } from '../lib/format.js';

/** chart draws the counts of events. */
export function chart({ Title, Caption, Bars: bars }) {
  return h('figure.chart.panel', null,
    h('figcaption', null, h('b', null, Title), h('span.soft', null, Caption)),
    h(`.columns${bars.length > 40 ? '.dense' : ''}`, { role: 'list' }, bars.map(bar => (bar.Gap
      ? h('.column.unobserved', { title: bar.Title })
      : h(bar.Partial ? '.column.partial' : '.column', { role: 'listitem', title: bar.Title, 'aria-label': bar.Title, style: { '--share': bar.Share } },
        h('span.count', null, (bars.length <= 30 || bar.Share === 1) && number(bar.Events)), h('span.fill'), bar.Tick && h('span.tick', null, bar.Tick))))));
}
