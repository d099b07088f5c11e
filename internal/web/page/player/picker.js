import { paintColor, roleColor } from '../lib/colors.js';
import { fill, h, key, swatch } from '../lib/dom.js';
import { bindKeys } from '../lib/keys.js';
import { colorOf, nameOf } from './clip.js';

const mostChips = 9; // one for each digit; the others are in a list

/** Picker lets the objects involved in an event be chosen: on the stage, by a chip, or by a digit. */
export class Picker {
  element = h('.picker');
  #tracks = [];
  #ids = new Set();

  constructor(player, signal) {
    this.stage = player.stage;
    player.onpick = track => this.#toggle(track);
    bindKeys(Object.fromEntries(Array.from({ length: mostChips }, (_, i) => [i + 1, () => this.#toggle(this.#tracks[i])])), signal);
  }

  get ids() { return [...this.#ids]; }

  show(clip, ids = []) {
    this.#tracks = clip.Tracks.toSorted((a, b) => a.ID.localeCompare(b.ID, 'en', { numeric: true }));
    this.#ids = new Set(ids);
    this.#draw();
  }

  #toggle(track) {
    if (!track) return;
    if (!this.#ids.delete(track.ID)) this.#ids.add(track.ID);
    const focused = [...this.element.children].indexOf(document.activeElement);
    this.#draw();
    this.element.children[focused]?.focus();
  }

  #draw() {
    const marks = this.stage.marks = new Map(this.ids.map((id, i) => [id, { color: roleColor(i) }]));
    this.stage.redraw();
    const title = track => [colorOf(track), nameOf(track)].filter(Boolean).join(' ');
    const chip = (track, i) => (i < mostChips || marks.has(track.ID)) && h('button.chip', {
      type: 'button', title: title(track), 'aria-pressed': marks.has(track.ID), style: { '--color': marks.get(track.ID)?.color ?? 'transparent' },
      onclick: () => this.#toggle(track),
    }, i < mostChips && key(`${i + 1}`), swatch(paintColor(colorOf(track))), nameOf(track));
    const others = this.#tracks.slice(mostChips).filter(track => !marks.has(track.ID));
    fill(this.element, h('span.soft', { title: 'Optional: naming the objects of a yes makes learning faster' }, 'Involved'),
      this.#tracks.map(chip),
      others.length > 0 && h('select.chip', { 'aria-label': 'Other objects', onchange: event => this.#toggle(others[event.target.selectedIndex - 1]) },
        h('option', null, `${others.length} more`), others.map(track => h('option', null, title(track)))));
  }
}
