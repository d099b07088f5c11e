import { button, fill, h, key } from '../lib/dom.js';
import { bindKeys } from '../lib/keys.js';
import { Picker } from './picker.js';
import { Stretches } from './stretches.js';

/** @typedef {import('./stretches.js').Span} Span */
/** @typedef {{Objects: string[], Frames: Span[]}} Mark */

/** Marker holds who and when for the clip in a player: as proposed, or as the user has corrected that. */
export class Marker {
  /** @type {HTMLElement} */
  #proposing = h('.row.tight.proposal', { 'aria-live': 'polite' });
  /** @type {Span | undefined} */
  #clip;
  /** @type {Mark[]} */
  #proposals = [];
  #shown = -1;
  #decided = false; // the user has said, or cleared, who and when
  #picker;
  #stretches;

  /**
   * @param {import('./player.js').Player} player
   * @param {AbortSignal} signal
   */
  constructor(player, signal) {
    this.#picker = new Picker(player, signal);
    this.#stretches = new Stretches(frame => player.timeline.onseek(frame));
    player.timeline.element.append(h('.bars', null, this.#stretches.element));
    /** @type {HTMLElement} */
    this.element = h('.marker', null, this.#picker.element, this.#proposing);
    bindKeys({
      i: () => this.#clip && this.#stretches.moveEnd('First', player.stage.frame),
      o: () => this.#clip && this.#stretches.moveEnd('Last', player.stage.frame),
      p: () => this.#nextProposal(),
      x: () => this.#clear(),
    }, signal);
  }

  /** @returns {Mark} */
  get mark() { return { Objects: this.#picker.ids, Frames: this.#stretches.spans }; }

  /**
   * @param {Span} clip
   * @param {Mark} [mark] what was said of it before
   */
  show(clip, mark) {
    this.#clip = clip;
    this.#proposals = [];
    this.#shown = -1;
    this.#decided = mark !== undefined;
    this.#set(mark);
  }

  /**
   * propose shows the first proposal, unless the user has begun to mark.
   * @param {Mark[]} proposals
   */
  propose(proposals) {
    this.#proposals = proposals;
    const { Objects, Frames } = this.mark;
    if (this.#decided || Objects.length + Frames.length > 0) this.#offer(false);
    else this.#nextProposal();
  }

  #clear() {
    this.#decided = true;
    this.#set();
  }

  #nextProposal() {
    if (this.#proposals.length === 0) return;
    this.#shown = (this.#shown + 1) % this.#proposals.length;
    this.#set(this.#proposals[this.#shown], true);
  }

  /** @param {Mark} [mark] */
  #set(mark, proposed = false) {
    if (!this.#clip) return;
    this.#picker.show(this.#clip, mark?.Objects);
    this.#stretches.show(this.#clip, mark?.Frames ?? []);
    this.#offer(proposed);
  }

  /** @param {boolean} proposed whether the marks are a proposal */
  #offer(proposed) {
    const count = this.#proposals.length;
    fill(this.#proposing,
      proposed && h('span.soft', null, 'Proposed: Yes confirms who and when, as marked'),
      count > (proposed ? 1 : 0) && button('.quiet', () => this.#nextProposal(), proposed ? `Next of ${count}` : 'Propose', key('P')),
      button('.quiet', () => this.#clear(), 'Clear', key('X')));
  }
}
