import { api } from '../lib/api.js';
import { button, h, key } from '../lib/dom.js';
import { icon, iconButton } from '../lib/icons.js';
import { bindKeys } from '../lib/keys.js';
import { complain } from '../lib/states.js';

/** @typedef {import('./event.js').Item} Item */

/** VerdictBar gives the chosen event of a query its verdict and its note. */
export class VerdictBar {
  onchange = () => {};
  /** @type {(before: string, after: string) => void} */
  onverdict = () => {};
  /** @type {Item | undefined} */
  #item;
  #stored = Promise.resolve(); // so that changes arrive in order
  #choices = ['yes', 'no'].map(verdict => button(`.${verdict}`, () => this.#store({ Verdict: verdict }),
    icon(verdict), verdict === 'yes' ? 'Yes' : 'No', key(verdict[0].toUpperCase())));
  #undo = iconButton('undo', 'Remove the verdict (U)', () => this.#store({ Verdict: 'none' }));
  #note = h('input.grow', {
    placeholder: 'Note (C)', 'aria-label': 'Note', maxlength: 10000,
    onchange: () => this.#store({ Note: this.#note.value.trim() }),
    onkeydown: (/** @type {KeyboardEvent} */ event) => ['Enter', 'Escape'].includes(event.key) && this.#note.blur(),
  });
  element = h('.label-bar.verdict-bar', null, h('.row', null, this.#choices, this.#undo, this.#note));

  /**
   * @param {import('./event.js').Question} question
   * @param {AbortSignal} signal
   */
  constructor(question, signal) {
    this.question = question;
    bindKeys({
      y: () => this.#store({ Verdict: 'yes' }),
      n: () => this.#store({ Verdict: 'no' }),
      u: () => this.#store({ Verdict: 'none' }),
      c: () => this.#note.focus(),
    }, signal);
  }

  /**
   * @param {unknown} _clip
   * @param {Item} item
   */
  answerFor(_clip, { found }) { return found.Review.Verdict === 'none' ? undefined : found.Review.Verdict; }

  /**
   * @param {unknown} _clip
   * @param {Item} [item] left out while nothing is shown
   */
  show(_clip, item) {
    this.#note.blur(); // which stores what was typed for the event before
    this.#item = item;
    this.#note.value = item?.found.Review.Note ?? '';
    this.#note.disabled = !item;
    this.#draw();
  }

  #draw() {
    const given = this.#item?.found.Review.Verdict ?? 'none';
    for (const choice of this.#choices) choice.setAttribute('aria-pressed', choice.classList.contains(given));
    this.#undo.disabled = given === 'none';
  }

  /** @param {{Verdict?: string, Note?: string}} change */
  #store(change) {
    const event = this.#item?.found;
    if (!event) return;
    const { Dataset, Text } = this.question;
    const { Video, FirstFrame: First, LastFrame: Last, Objects } = event;
    this.#stored = this.#stored.then(async () => {
      await api('review', { Dataset, Text, Video, First, Last, Objects, ...change });
      const before = event.Review.Verdict;
      Object.assign(event.Review, change);
      this.#draw();
      this.onchange();
      this.onverdict(before, event.Review.Verdict);
    }).catch(complain);
  }
}
