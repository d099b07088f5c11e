// The results of a sentence.
import { api, unlessRefused } from '../lib/api.js';
import { roleColor } from '../lib/colors.js';
import { fill, h } from '../lib/dom.js';
import { capital, percent } from '../lib/format.js';
import { icon } from '../lib/icons.js';
import { link } from '../lib/route.js';
import { empty } from '../lib/states.js';
import { nameOf } from '../player/clip.js';
import { stepLabel } from './events.js';
import { teachButton } from './tasks.js';

function understood(graph) {
  return graph.map((node, i) => h('.phrase', null,
    h('span.node', { style: { '--color': roleColor(i) } }, `${node.Number}`),
    h('', null, h('b', null, node.Phrase), node.Checks.map(check => h('p.soft', null, check)))));
}

/** barsOf gives a bar for each step if the segment holds the sentence's query, and else one for each object that matched. */
async function barsOf(clip, marks, { Dataset }, outline, signal) {
  const checks = outline && await api('explain', { Dataset, Text: outline.Query, Segment: clip.Segment.Name }, signal).catch(unlessRefused);
  const agrees = check => check.Holds && Object.values(check.Objects).every(id => marks.has(id));
  if (checks?.length && checks.every(agrees)) {
    return outline.Steps.map((_, i) => {
      const { FirstFrame, LastFrame } = checks.find(check => check.Step === i + 1);
      return { label: stepLabel(outline, i), first: FirstFrame, last: LastFrame };
    });
  }
  return clip.Tracks.filter(track => marks.has(track.ID)).slice(0, 6).map(track => (
    { label: `${nameOf(track)} is in view`, first: track.Frames[0], last: track.Frames.at(-1), color: marks.get(track.ID).color }));
}

export async function showHits({ question, gallery, results, meaning, verdict, signal }) {
  const first = await api('search', question, signal);
  const { Dataset: dataset, Camera: camera } = question;
  const outline = first.Query && await api('outline', { ...question, Text: first.Query }, signal).catch(unlessRefused);
  fill(verdict, first.Notes.map(note => h('p.note', null, capital(note))));
  fill(meaning, h('h3', null, 'What was understood'), understood(first.Graph)).hidden = false;
  fill(results, h('.row.wrap', null, h('h2', null, 'Best matches'), h('.spacer'),
    outline && h('a.button', { href: link('ask', { dataset, camera, q: first.Query }) }, icon('edit'), 'Edit as a query'),
    teachButton(dataset, 'Refine by labels', { text: question.Text, camera })), gallery.element);

  function itemOf(hit) {
    const marks = new Map(Object.entries(hit.Objects).flatMap(([phrase, ids]) => {
      const color = roleColor(Math.max(0, first.Graph.findIndex(node => node.Phrase === phrase)));
      return ids.map(id => [id, { color }]);
    }));
    return {
      title: hit.Segment, caption: `${percent(hit.Score)} match`, request: { Segment: hit.Segment }, marks,
      bars: (clip, choice) => barsOf(clip, marks, question, outline, choice),
    };
  }
  await gallery.list(async (shown, listing) => {
    const { Items, More } = shown.length ? await api('search', { ...question, Offset: shown.length }, listing) : first;
    return { more: More, items: Items.map(itemOf) };
  }, empty('search', 'Nothing matches', h('p', null, 'Name objects that this dataset has. Browse lists its classes.')));
}
