import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { counted, duration, number } from '../lib/format.js';
import { link } from '../lib/route.js';
import { empty } from '../lib/states.js';
import { thumbnail } from '../player/thumbnail.js';

const some = (values, noun) => (values.length > 2 ? counted(values.length, noun) : values.join(', '));

/** formatOf tells a dataset's length, rate and size, as far as they are known. */
export function formatOf(d) {
  return [
    d.Seconds != null && duration(d.Seconds),
    d.FrameRates.length > 0 && some(d.FrameRates.map(rate => `${+rate.toFixed(2)} fps`), 'frame rate'),
    some(d.FrameSizes.map(size => size.replace('x', ' × ')), 'frame size'),
  ].filter(Boolean).join(' · ');
}

function card(d, signal) {
  async function busiestOfFirst() {
    const { Items } = await api('segments', { Dataset: d.Name }, signal);
    const { Name } = Items.reduce((best, segment) => (segment.Objects > best.Objects ? segment : best));
    return [await api('clip', { Dataset: d.Name, Segment: Name }, signal)];
  }
  const figure = (n, noun) => h('', null, h('dd', null, number(n)), h('dt', null, n === 1 ? noun : `${noun}s`));
  return h('a.card.dataset', { href: link('browse', { dataset: d.Name }) }, thumbnail(d.Name, busiestOfFirst, signal),
    h('.stack', null, h('', null, h('h2', null, d.Name), h('p.soft', null, formatOf(d) || 'No frame rate or size')),
      h('dl.figures', null, figure(d.Videos, 'video'), figure(d.Segments, 'segment'), figure(d.Objects, 'object'), figure(d.Labels, 'label'))));
}

export function datasetsView(datasets, signal) {
  if (!datasets.length) {
    return empty('grid', 'No datasets yet',
      h('p', null, 'Make a street to try things on:'), h('pre', null, 'equivocal demo'),
      h('p', null, 'Or import tracks of your own, and reload this page:'), h('pre', null, 'equivocal import street tracks.csv --video street.mp4'));
  }
  return h('.narrow.stack.loose', null,
    h('header', null, h('h1', null, 'Datasets'), h('p.soft', null, 'Choose one to watch, to ask, or to teach an event. ', h('code', null, 'equivocal import'), ' adds more.')),
    h('.cards.large', null, datasets.map(d => card(d, signal))));
}
