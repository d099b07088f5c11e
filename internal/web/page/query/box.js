import { api, isAbort } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { pause, renewable } from '../lib/signals.js';
import { problem } from '../lib/states.js';
import { insertionOf, isQuery, suggest } from './completion.js';

const typingPause = 350; // ms before a query is checked
let boxes = 0;

/** loadVocabulary gets what a QueryBox completes from. */
export async function loadVocabulary(dataset, signal) {
  const [words, contents] = await Promise.all(['vocabulary', 'dataset'].map(name => api(name, { Dataset: dataset }, signal)));
  return { words, contents };
}

/** QueryBox takes a query or a sentence. It completes a query and checks it as it is typed. Enter submits its form. */
export class QueryBox {
  #mirror = h('.mirror', { 'aria-hidden': true }); // lies behind the input, gives it its height, and marks an error
  #list = h('ul.suggestions', { role: 'listbox', id: `suggestions-${++boxes}`, hidden: true });
  #kind = h('span.kind');
  #suggestions = [];
  #chosen = -1;
  verdict = h('.verdict', { 'aria-live': 'polite' });

  constructor({ dataset, camera = '', vocabulary, text = '', placeholder, signal }) {
    Object.assign(this, { dataset, camera, vocabulary, nextCheck: renewable(signal) });
    this.input = h('textarea', {
      rows: 1, placeholder, spellcheck: 'false', autocapitalize: 'off', role: 'combobox', 'aria-label': 'Query or sentence',
      'aria-autocomplete': 'list', 'aria-controls': this.#list.id,
      oninput: () => this.#changed(), onkeydown: event => this.#key(event), onblur: () => this.#offer([]),
    }, text);
    this.element = h('.query-box', null, h('.editor', null, this.#mirror, this.input), this.#kind, this.#list);
    this.input.setSelectionRange(text.length, text.length);
    this.#reflect();
    this.#offer([]);
  }

  edit(place) {
    this.input.focus();
    this.input.setSelectionRange(place, place);
  }

  get text() { return this.input.value; }

  get isQuery() { return isQuery(this.text, this.vocabulary.contents.Saved); }

  /** blame shows an error, and marks its place if it is in this text. It returns that place, or the end. */
  blame(error) {
    this.nextCheck(); // so that a check under way does not hide it
    fill(this.verdict, problem(error));
    if (!error.position || error.source !== this.text) return this.text.length;
    const characters = [...this.text];
    const rest = characters.slice(error.position - 1).join('');
    const fault = rest.match(/^(?:[\p{L}\w.]+|'[^']*'?|.)/su)?.[0] ?? '';
    fill(this.#mirror, characters.slice(0, error.position - 1).join(''), h('mark', null, fault || ' '), `${rest.slice(fault.length)}\n`);
    return this.text.length - rest.length;
  }

  /** insert adds a word's template at the caret. */
  insert(word) {
    const { selectionStart: start, selectionEnd: end } = this.input;
    const [before, after] = insertionOf(word, this.text, this.vocabulary.contents);
    this.#accept({ start, end, insert: [(/\)\s*$/.test(this.text.slice(0, start)) ? ', ' : '') + before, after] });
  }

  #reflect() {
    fill(this.#mirror, `${this.text}\n`);
    this.element.classList.toggle('code', this.isQuery);
    this.#kind.textContent = this.text.trim() && (this.isQuery ? 'query' : 'sentence');
  }

  #changed() {
    this.#reflect();
    this.#offer(suggest(this.text, this.input.selectionStart, this.vocabulary));
    this.#check(this.nextCheck()).catch(error => isAbort(error) || this.blame(error));
  }

  async #check(signal) {
    await pause(typingPause, signal);
    if (!this.isQuery || this.#suggestions.length) return fill(this.verdict);
    const { Reading } = await api('outline', { Dataset: this.dataset, Text: this.text, Camera: this.camera }, signal);
    return fill(this.verdict, h('p.reading', null, `${Reading}.`));
  }

  #offer(suggestions, chosen = -1) {
    [this.#suggestions, this.#chosen] = [suggestions, chosen];
    fill(this.#list, suggestions.map((suggestion, i) => h('li', {
      role: 'option', id: `${this.#list.id}-${i}`, 'aria-selected': i === chosen,
      onmousedown: event => {
        event.preventDefault();
        this.#accept(suggestion);
      },
    }, h('code', null, suggestion.label), h('span', null, suggestion.doc))));
    this.#list.hidden = !suggestions.length;
    this.input.setAttribute('aria-expanded', !this.#list.hidden);
    this.input.setAttribute('aria-activedescendant', this.#list.children[chosen]?.id ?? '');
    this.#list.children[chosen]?.scrollIntoView({ block: 'nearest' });
  }

  #accept({ start, end, insert: [before, after] }) {
    this.input.setRangeText(before + after, start, end);
    this.edit(start + before.length);
    this.#changed();
    if (!after) this.#offer([]);
  }

  #key(event) {
    const count = this.#suggestions.length;
    if (event.isComposing) return;
    if (event.key === ' ' && event.ctrlKey) this.#offer(suggest(this.text, this.input.selectionStart, this.vocabulary, true));
    else if (count && event.key === 'ArrowDown') this.#offer(this.#suggestions, (this.#chosen + 1) % count);
    else if (count && event.key === 'ArrowUp') this.#offer(this.#suggestions, (Math.max(this.#chosen, 0) + count - 1) % count);
    else if (count && event.key === 'Escape') this.#offer([]);
    else if (count && event.key === 'Tab' && !event.shiftKey) this.#accept(this.#suggestions[Math.max(this.#chosen, 0)]);
    else if (event.key === 'Enter' && this.#chosen >= 0) this.#accept(this.#suggestions[this.#chosen]);
    else if (event.key === 'Enter' && !event.shiftKey) this.input.form.requestSubmit();
    else if (event.key === 'Escape' && !this.input.closest('dialog')) this.input.blur();
    else return;
    event.preventDefault();
  }
}
