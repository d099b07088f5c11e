// What is shown when there is nothing, nothing yet, or an error.
import { isAbort } from './api.js';
import { button, fill, h } from './dom.js';
import { capital, sentence } from './format.js';
import { icon } from './icons.js';

export const loading = (text = 'Loading') => h('.loading', { role: 'status' }, h('.spinner'), text);

export const empty = (symbol, title, ...advice) => h('.empty', null, icon(symbol), h('h2', null, title), advice);

export function problem(error, ...actions) {
  return h('.problem', { role: 'alert' }, icon('alert'), h('', null,
    h('strong', null, capital(error.message)),
    error.hint && h('p', null, error.hint.startsWith('equivocal ') ? h('code', null, error.hint) : sentence(error.hint)),
    error.detail && h('small', null, sentence(error.detail))), actions);
}

/** attempt runs work, and puts its error in a place, with a way to try again. */
export async function attempt(place, retry, work) {
  try {
    await work();
  } catch (error) {
    if (!isAbort(error)) fill(place, problem(error, retry && button('', retry, 'Try again')));
  }
}

export function toast(text, style = '') {
  const element = h(`.toast${style}`, null, text);
  document.getElementById('toasts').append(element);
  setTimeout(() => element.remove(), style ? 9000 : 2500 + 40 * text.length);
}

/** complain tells of an error that has no place of its own. */
export function complain(error) {
  if (!isAbort(error)) toast([error.message, error.hint].filter(Boolean).map(sentence).join(' '), '.bad');
}
