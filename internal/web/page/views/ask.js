import { isAbort } from '../lib/api.js';
import { fill, h, select } from '../lib/dom.js';
import { icon } from '../lib/icons.js';
import { currentRoute, go } from '../lib/route.js';
import { loading } from '../lib/states.js';
import { loadVocabulary, QueryBox } from '../query/box.js';
import { VerdictBar } from '../review/verdicts.js';
import { showEvents } from './events.js';
import { Gallery } from './gallery.js';
import { showHits } from './hits.js';
import { ideas } from './ideas.js';

export async function askView({ dataset, params, signal }) {
  const { q: text = '', camera = '', task = '' } = params;
  const vocabulary = await loadVocabulary(dataset, signal);
  const box = new QueryBox({ dataset, camera, vocabulary, text, signal, placeholder: 'Describe an event, or write a query' });
  const ask = changes => go('ask', { ...currentRoute().params, ...changes });
  function submit(changes) {
    const q = box.text.trim();
    if (q === text) ask({ event: '', video: '', ...changes });
    else go('ask', { dataset, q, camera, show: params.show, task: text ? '' : task, ...changes });
  }
  const { Cameras } = vocabulary.contents;
  const form = h('form.ask', {
    role: 'search',
    onsubmit: event => {
      event.preventDefault();
      submit();
    },
  }, box.element,
  (Cameras.length > 1 || camera) && select('Camera', [['', 'All cameras'], ...Cameras.map(c => [c.Name, c.Name])], camera, name => submit({ camera: name })),
  h('button.primary', null, icon('search'), 'Find'));

  if (!text) {
    box.input.dataset.focused = true;
    return h('.narrow.stack.loose', null, h('.stack', null, form, box.verdict), ideas(dataset, vocabulary, box));
  }

  const question = { Dataset: dataset, Text: text, Camera: camera };
  const verdictBar = box.isQuery ? new VerdictBar(question, signal) : undefined;
  const gallery = new Gallery({ dataset, signal, source: 'result', starter: { text, camera }, task, verdictBar });
  const results = h('.stack.loose', null, loading('Looking'));
  const meaning = h('section.panel.stack', { hidden: true });
  const show = box.isQuery ? showEvents : showHits;
  show({ question, params, vocabulary, gallery, results, meaning, verdict: box.verdict, ask, signal }).catch(error => {
    if (isAbort(error)) return;
    fill(results);
    box.edit(box.blame(error));
  });
  return h('.split', null, h('.stack.loose', null, h('.stack', null, form, box.verdict), results), h('aside', null, gallery.inspector, meaning));
}
