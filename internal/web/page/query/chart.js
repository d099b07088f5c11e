import { h } from '../lib/dom.js';
import { counted, number } from '../lib/format.js';

const mostTicks = 12;
const period = { hour: 3600e3, day: 86400e3 };

/** periodBars leaves a gap where there is no footage, which is not the same as a count of 0. */
function periodBars({ By, Periods }) {
  const oneDay = Periods[0].LocalTime.slice(0, 10) === Periods.at(-1).LocalTime.slice(0, 10);
  return Periods.flatMap((p, i) => {
    const missing = i ? Math.round((Date.parse(p.Period) - Date.parse(Periods[i - 1].Period)) / period[By]) - 1 : 0;
    const [day, hour] = [p.LocalTime.slice(0, 10), p.LocalTime.slice(11, 16)];
    const rate = p.PerHour == null ? '' : `, ${number(+p.PerHour.toFixed(1))} an hour in ${number(+p.HoursObserved.toFixed(2))} h of footage`;
    return [...Array(Math.max(0, Math.min(missing, 48))).fill(null), {
      count: p.Events,
      tick: By === 'day' ? day : oneDay ? hour : `${day.slice(5)} ${hour}`,
      title: `${By === 'day' ? day : `${day} ${hour}`}: ${counted(p.Events, 'event')}${rate}`,
    }];
  });
}

/** chart draws the counts of events, unless they would make a single bar. */
export function chart(counts) {
  const bars = counts.By === 'video'
    ? counts.Videos.map(({ Name, Count }) => ({ count: Count, tick: Name, title: `${Name}: ${counted(Count, 'event')}` }))
    : periodBars(counts);
  if (bars.length < 2) return null;
  const most = bars.reduce((top, bar) => Math.max(top, bar?.count ?? 0), 1);
  const every = Math.ceil(bars.length / (bars.some(bar => bar?.tick.length > 6) ? mostTicks / 2 : mostTicks));
  const aside = counts.By === 'video'
    ? `${counts.Omitted ? `The ${bars.length} of ${number(bars.length + counts.Omitted)} with the most. ` : ''}Give the videos start times to count by hour.`
    : counts.Periods[0].LocalTime.slice(0, 10);
  return h('figure.chart.panel', null,
    h('figcaption', null, h('b', null, `Events by ${counts.By}`), h('span.soft', null, aside)),
    h(`.columns${bars.length > 40 ? '.dense' : ''}`, { role: 'list' }, bars.map((bar, i) => (bar
      ? h('.column', { role: 'listitem', title: bar.title, 'aria-label': bar.title, style: { '--share': bar.count / most } },
        h('span.count', null, (bars.length <= 30 || bar.count === most) && number(bar.count)), h('span.fill'), i % every === 0 && h('span.tick', null, bar.tick))
      : h('.column.unobserved', { title: 'No footage' })))));
}
