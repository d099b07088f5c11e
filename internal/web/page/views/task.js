// Making and changing a task, and what the views that label have in common.
import { api } from '../lib/api.js';
import { dialog } from '../lib/dialog.js';
import { field, h } from '../lib/dom.js';
import { sentence } from '../lib/format.js';
import { complain, toast } from '../lib/states.js';
import { loadVocabulary, QueryBox } from '../query/box.js';

export const answerOf = label => (label.Skipped ? 'skip' : label.Positive ? 'yes' : 'no');

const overlap = (spans, first, last) => spans.some(span => span.First <= last && first <= span.Last);

/** labelsOn lists the labels of a clip's segment, with the bouts that reach into it. */
export const labelsOn = (labels, { Video, Segment }) => labels.filter(label => label.Segment === Segment.Name
  || (label.Video === Video && overlap(label.Frames, Segment.FirstFrame, Segment.LastFrame)));

/** leading is the label that stands for a segment: a yes, or else one that covers all of it. */
export const leading = (labels, { Segment }) => labels.find(label => label.Positive) ?? labels.find(label => !label.Objects.length
  && (!label.Frames.length || label.Frames.some(span => span.First <= Segment.FirstFrame && Segment.LastFrame <= span.Last)));

export const lastTask = dataset => sessionStorage.getItem(`task ${dataset}`) ?? '';

export const rememberTask = (dataset, task) => sessionStorage.setItem(`task ${dataset}`, task);

/** starterDialog asks for a query or a sentence, and stores it with the rest of what request returns. */
async function starterDialog({ dataset, text, camera, title, action, fields, hint, request }) {
  const closed = new AbortController();
  const vocabulary = await loadVocabulary(dataset).catch(complain);
  if (!vocabulary) return undefined;
  const box = new QueryBox({ dataset, camera, vocabulary, text, placeholder: 'A sentence or a query', signal: closed.signal });
  const task = await dialog({
    title, action,
    body: [fields, field('Start from', box.element, hint), box.verdict],
    blame: error => box.blame(error),
    async submit() {
      const starter = box.isQuery || !box.text.trim() ? { Starter: box.text.trim() } : { Sentence: box.text };
      const notes = await api('set-task', { Dataset: dataset, ...starter, ...request() });
      notes.forEach(note => toast(sentence(note)));
      return request().Task;
    },
  });
  closed.abort();
  return task;
}

/** newTask resolves to the name of the task that the user made, if any. */
export function newTask(dataset, { text = '', camera = '' } = {}) {
  const name = h('input', { required: true, maxlength: 200, placeholder: 'close-pass' });
  return starterDialog({
    dataset, text, camera, title: 'Teach a new event', action: 'Create task', fields: field('Name', name),
    hint: 'Optional. A rough idea is enough: it guides the first questions, and your labels correct it.',
    request: () => ({ Task: name.value.trim(), New: true, Camera: camera }),
  });
}

export function editStarter(dataset, task, text, camera) {
  return starterDialog({
    dataset, text, camera, title: 'Edit the query', action: 'Go on from this',
    hint: 'Your labels stay, and learning goes on from here. Ctrl+Space lists what can be asked.', request: () => ({ Task: task }),
  });
}
