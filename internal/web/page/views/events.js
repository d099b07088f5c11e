// The results of a query.
import { api } from '../lib/api.js';
import { roleColor } from '../lib/colors.js';
import { fill, h, select } from '../lib/dom.js';
import { counted } from '../lib/format.js';
import { attempt, empty } from '../lib/states.js';
import { downloadLinks, saveButton } from '../query/actions.js';
import { chart } from '../query/chart.js';
import { diagram } from '../query/diagram.js';
import { teachButton } from './tasks.js';

const orders = [
  { by: '', title: 'In order of time' },
  { by: 'distance', title: 'Closest first', field: 'Distance', unit: 'm' },
  { by: 'gap', title: 'Least gap first', field: 'Gap', unit: 'm' },
  { by: 'closing_speed', title: 'Fastest closing first', field: 'ClosingSpeed', unit: 'm/s' },
  { by: 'ttc', title: 'Least time to collision', field: 'TimeToCollision', unit: 's' },
  { by: 'pet', title: 'Least post-encroachment', field: 'PostEncroachment', unit: 's' },
  { by: 'angle', title: 'Widest conflict angle', field: 'Angle', unit: '°' },
];

export const stepLabel = (outline, i) => `${i + 1}. ${outline.Steps[i].Reading}`;

/** barLabel names a step of an event. In a union, that may be of any form with as many steps. */
function barLabel(outline, steps, i) {
  const starts = outline.Steps.flatMap((step, at) => (at === 0 || step.Alternative ? [at] : []));
  const fitting = starts.filter((start, form) => (starts[form + 1] ?? outline.Steps.length) - start === steps);
  return fitting.map(start => stepLabel(outline, start + i)).join(', or ');
}

function itemOf(event, outline, order) {
  const severity = event.Severity?.[order.field];
  const timed = !event.Start.startsWith('0001');
  return {
    title: event.Video,
    caption: severity != null ? `${severity.toFixed(2)} ${order.unit}` : timed ? event.Start.slice(11, 19) : `frames ${event.FirstFrame}–${event.LastFrame}`,
    request: { Video: event.Video, First: event.FirstFrame, Last: event.LastFrame },
    event: [event.FirstFrame, event.LastFrame],
    marks: new Map(outline.Variables.map((variable, i) => [event.Objects[variable], { label: variable, color: roleColor(i) }])),
    bars: () => event.Steps.map(([first, last], i) => ({ label: barLabel(outline, event.Steps.length, i), first, last })),
  };
}

export async function showEvents({ question, sort, vocabulary, gallery, results, meaning, verdict, ask, signal }) {
  const outline = await api('outline', question, signal);
  fill(verdict, h('p.reading', null, `${outline.Reading}.`));
  fill(meaning, h('h3', null, 'The query'), diagram(outline)).hidden = false;

  const inMetres = vocabulary.words.some(word => word.Available && word.Name === 'TimeToCollision');
  const sortable = inMetres && (outline.Variables.length > 1 || /\bego\b/i.test(outline.Query));
  const order = (sortable && orders.find(o => o.by === sort)) || orders[0];
  const sorted = { ...question, SortBy: order.by };
  const total = h('h2', null, 'Events');
  const counts = h('');
  fill(results, h('.row.wrap', null, total,
    sortable && select('Order', orders.map(o => [o.by, o.title]), order.by, by => ask({ sort: by })), h('.spacer'),
    saveButton(question.Dataset, outline.Query), downloadLinks(sorted), teachButton(question.Dataset, 'Refine by labels', { text: outline.Query, camera: question.Camera })),
  counts, gallery.element);

  let found = false;
  await gallery.list(async (shown, listing) => {
    const { Items, More } = await api('find', { ...sorted, Offset: shown.length }, listing);
    found ||= Items.length > 0;
    return { more: More, items: Items.map(event => itemOf(event, outline, order)) };
  }, empty('search', 'No events', h('p', null, 'Loosen a threshold, shorten a duration or leave out a predicate. Or describe the event in a sentence, which also finds near misses.')));
  if (!found) return;
  await attempt(counts, null, async () => {
    const tally = await api('count', question, signal);
    total.textContent = counted(tally.Events, 'event');
    fill(counts, chart(tally));
  });
}
