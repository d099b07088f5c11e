import { api } from '../lib/api.js';
import { button, fill, h, key, select } from '../lib/dom.js';
import { icon, iconButton } from '../lib/icons.js';
import { bindKeys } from '../lib/keys.js';
import { link, note } from '../lib/route.js';
import { complain } from '../lib/states.js';
import { answerOf, labelsOn, lastTask, leading, newTask, rememberTask } from './task.js';

/** LabelBar labels a segment for a task, outside the task's own view. */
export class LabelBar {
  element = h('.label-bar');
  #tasks = [];
  #task = '';
  #labels = [];

  /** source says how the segments were come by, and starter is offered to a new task. */
  constructor({ dataset, signal, source, starter, marker, task = lastTask(dataset) }) {
    Object.assign(this, { dataset, signal, source, starter, marker });
    bindKeys({ y: () => this.#label('yes'), n: () => this.#label('no'), u: () => this.#task && this.#label('none') }, signal);
    this.ready = this.#open(task).catch(complain);
  }

  answerFor(clip) {
    const label = clip && this.#labelOf(clip);
    return label && answerOf(label);
  }

  #labelOf(clip) { return leading(labelsOn(this.#labels, clip), clip); }

  show(clip) {
    this.clip = clip;
    if (!clip) return;
    const earlier = this.#labelOf(clip);
    this.marker?.show(clip, earlier?.Positive ? earlier : undefined);
    this.#draw();
  }

  async #open(task) {
    this.#tasks = (await api('tasks', { Dataset: this.dataset }, this.signal)).map(t => t.Name);
    this.#task = this.#tasks.includes(task) ? task : '';
    if (this.source === 'result') note({ task: this.#task });
    if (this.#task || this.source !== 'result') rememberTask(this.dataset, this.#task);
    await this.#load();
  }

  async #load() {
    this.#labels = this.#task ? await api('labels', { Dataset: this.dataset, Task: this.#task }, this.signal) : [];
    this.#draw();
    this.onchange();
  }

  #said(answer, clip, mark) {
    const earlier = this.#labelOf(clip);
    return answer === 'yes' ? { ...mark, Corrects: mark && earlier?.Positive ? earlier.Objects : [] } : {};
  }

  async #label(answer) {
    const { clip } = this;
    const mark = this.marker?.mark;
    if (!clip) return;
    try {
      await this.ready;
      if (!this.#task) await this.#open(await newTask(this.dataset, this.starter));
      if (!this.#task) return;
      await api('label', { Dataset: this.dataset, Task: this.#task, Segment: clip.Segment.Name, Answer: answer, Source: this.source, ...this.#said(answer, clip, mark) });
      await this.#load();
    } catch (error) {
      complain(error);
    }
  }

  #draw() {
    if (!this.clip) return;
    const given = this.answerFor(this.clip);
    const choice = (answer, text) => {
      const element = button(`.${answer}`, () => this.#label(answer), icon(answer), text, key(text[0]));
      element.setAttribute('aria-pressed', given === answer);
      return element;
    };
    const focused = [...this.element.querySelectorAll('button, select')].indexOf(document.activeElement);
    fill(this.element,
      h('.row', null, h('span.soft', null, 'Label for'),
        select('Task to label for', [['', 'New task…'], ...this.#tasks.map(task => [task, task])], this.#task, task => this.#open(task).catch(complain)),
        choice('yes', 'Yes'), choice('no', 'No'),
        given && iconButton('undo', 'Remove the label (U)', () => this.#label('none')), h('.spacer'),
        this.#task && h('a', { href: link('teach', { dataset: this.dataset, task: this.#task }) }, `Teach (${this.#labels.length}) →`)));
    this.element.querySelectorAll('button, select')[focused]?.focus();
  }
}
