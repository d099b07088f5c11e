import { api } from '../lib/api.js';
import { button, fill, h } from '../lib/dom.js';
import { icon } from '../lib/icons.js';
import { bindKeys } from '../lib/keys.js';
import { renewable } from '../lib/signals.js';
import { attempt, complain, loading } from '../lib/states.js';
import { Marker } from '../player/marker.js';
import { Player } from '../player/player.js';
import { thumbnail } from '../player/thumbnail.js';
import { LabelBar } from './labelbar.js';

const eventOf = ({ event, marks }) => event && { Objects: [...marks.keys()], Frames: [{ First: event[0], Last: event[1] }] };

/**
 * Gallery is a grid of results that play, and an inspector in which the chosen one is watched and labelled.
 * An item is {title, caption, request, marks, event, bars}: request gets its clip, event is its first and
 * last frame, and bars resolves to the timeline's, given the clip. Only the first three are needed.
 */
export class Gallery {
  #cards = h('.cards');
  #footer = h('.more');
  #heading = h('header.row');
  #trouble = h('');
  #entries = [];
  #chosen = -1;
  element = h('.stack', null, this.#cards, this.#footer);

  /** With picks, who and when can be marked. source and starter are those of LabelBar. */
  constructor({ dataset, signal, source, starter, picks }) {
    Object.assign(this, { dataset, nextList: renewable(signal), nextChoice: renewable(signal) });
    this.player = new Player(dataset, signal);
    this.marker = picks ? new Marker(this.player, signal) : undefined;
    this.labelBar = new LabelBar({ dataset, signal, source, starter, marker: this.marker, onchange: () => this.#entries.forEach(e => this.#badge(e)) });
    this.inspector = h('section.panel.inspector', { hidden: true, 'aria-label': 'The chosen result' },
      this.#heading, this.#trouble, this.player.element, this.marker?.element, this.labelBar.element);
    bindKeys({ j: () => this.#move(1), k: () => this.#move(-1) }, signal);
  }

  /** list shows what pages gives: it takes the items so far and a signal, and resolves to {items, more}. */
  async list(pages, nothing) {
    const signal = this.nextList();
    [this.#entries, this.#chosen] = [[], -1];
    fill(this.#cards);
    const extend = () => attempt(this.#footer, extend, async () => {
      this.extend = undefined;
      fill(this.#footer, loading());
      const { items, more } = await pages(this.#entries.map(entry => entry.item), signal);
      this.#cards.append(...items.map(item => this.#add(item, signal)));
      this.extend = more ? extend : undefined;
      fill(this.#footer, more && button('', extend, 'Show more'), !this.#entries.length && nothing);
    });
    await extend();
    if (signal.aborted) return;
    this.inspector.hidden = !this.#entries.length;
    if (this.#entries.length) this.#choose(0);
    else this.#chooseNone();
  }

  #chooseNone() {
    this.nextChoice();
    this.labelBar.show(undefined);
    this.player.stage.clear();
  }

  #add(item, signal) {
    const index = this.#entries.length;
    const entry = { item, badge: h('span.badge') };
    entry.load = async () => {
      if (!entry.clip) entry.loading ??= api('clip', { Dataset: this.dataset, ...item.request }, signal).finally(() => { entry.loading = undefined; });
      entry.clip ??= await entry.loading;
      this.#badge(entry);
      const { First, Last, FPS } = entry.clip;
      const loop = item.event && [Math.max(First, item.event[0] - Math.ceil(FPS / 2)), Math.min(Last, item.event[1] + Math.ceil(FPS / 2))];
      return [entry.clip, { marks: item.marks, dim: item.marks?.size > 0, loop }];
    };
    entry.card = h('button.card', { type: 'button', tabindex: -1, onclick: () => this.#choose(index) },
      thumbnail(this.dataset, entry.load, signal), entry.badge, h('.caption', null, h('b', { title: item.title }, item.title), h('span', null, item.caption)));
    this.#entries.push(entry);
    return entry.card;
  }

  #badge({ clip, badge, item }) {
    const answer = clip && this.labelBar.answerFor(clip, eventOf(item));
    badge.dataset.answer = answer ?? '';
    fill(badge, answer && icon(answer));
  }

  async #move(by) {
    if (this.#chosen + by === this.#entries.length) await this.extend?.();
    const entry = this.#entries[this.#chosen + by];
    if (!entry) return;
    this.#choose(this.#chosen + by);
    entry.card.focus();
  }

  #choose(index) {
    const signal = this.nextChoice();
    const { item, load } = this.#entries[this.#chosen = index];
    this.#entries.forEach(({ card }, i) => {
      card.setAttribute('aria-current', i === index);
      card.tabIndex = i === index ? 0 : -1; // one stop for Tab, and J and K within
    });
    fill(this.#heading, h('h2', null, item.title), h('span.soft', null, item.caption));
    fill(this.#trouble);
    this.labelBar.show(undefined); // what has not been seen cannot be labelled
    this.inspector.dataset.state = 'waiting';
    attempt(this.#trouble, () => this.#choose(index), async () => {
      const [clip, { marks, dim, loop }] = await load();
      signal.throwIfAborted();
      this.player.show(clip, { marks, dim, start: loop?.[0] });
      this.labelBar.show(clip, eventOf(item));
      this.inspector.dataset.state = 'playing';
      const bars = await Promise.resolve(item.bars?.(clip, signal)).catch(complain);
      if (bars && !signal.aborted) this.player.timeline.setBars(bars);
    });
  }
}
