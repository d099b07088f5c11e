import { api } from '../lib/api.js';
import { button, fill, h, key, select } from '../lib/dom.js';
import { icon, iconButton } from '../lib/icons.js';
import { bindKeys } from '../lib/keys.js';
import { link } from '../lib/route.js';
import { complain } from '../lib/states.js';
import { answerOf, lastTask, newTask, rememberTask } from './task.js';

/** LabelBar labels a segment for a task, outside the task's own view. */
export class LabelBar {
  element = h('.label-bar');
  #tasks = [];
  #task = '';
  #labels = new Map();

  /** source says how the segments were come by, and starter is offered to a new task. */
  constructor({ dataset, signal, source, starter, picker, onchange }) {
    Object.assign(this, { dataset, signal, source, starter, picker, onchange });
    bindKeys({ y: () => this.#label('yes'), n: () => this.#label('no'), u: () => this.#task && this.#label('none') }, signal);
    this.ready = this.#open(lastTask(dataset)).catch(complain);
  }

  answerFor(segment) { return this.#labels.has(segment) ? answerOf(this.#labels.get(segment)) : undefined; }

  show(clip, event) {
    Object.assign(this, { clip, event });
    if (!clip) return;
    this.picker?.show(clip, this.#labels.get(clip.Segment.Name)?.Objects);
    this.#draw();
  }

  async #open(task) {
    this.#tasks = (await api('tasks', { Dataset: this.dataset }, this.signal)).map(t => t.Name);
    this.#task = this.#tasks.includes(task) ? task : '';
    rememberTask(this.dataset, this.#task);
    await this.#load();
  }

  async #load() {
    const labels = this.#task ? await api('labels', { Dataset: this.dataset, Task: this.#task }, this.signal) : [];
    this.#labels = new Map(labels.map(label => [label.Segment, label]));
    this.#draw();
    this.onchange();
  }

  async #label(answer) {
    const segment = this.clip?.Segment.Name;
    const objects = answer === 'yes' ? this.picker?.ids ?? [] : [];
    if (!segment) return;
    try {
      await this.ready;
      if (!this.#task) await this.#open(await newTask(this.dataset, this.starter));
      if (!this.#task) return;
      await api('label', { Dataset: this.dataset, Task: this.#task, Segment: segment, Answer: answer, Source: this.source, Objects: objects });
      await this.#load();
    } catch (error) {
      complain(error);
    }
  }

  #draw() {
    if (!this.clip) return;
    const { Name, FirstFrame, LastFrame } = this.clip.Segment;
    const choice = (answer, text) => {
      const element = button(`.${answer}`, () => this.#label(answer), icon(answer), text, key(text[0]));
      element.setAttribute('aria-pressed', this.answerFor(Name) === answer);
      return element;
    };
    const focused = [...this.element.querySelectorAll('button, select')].indexOf(document.activeElement);
    fill(this.element,
      h('.row', null, h('span.soft', null, 'Label for'),
        select('Task to label for', [['', 'New task…'], ...this.#tasks.map(task => [task, task])], this.#task, task => this.#open(task).catch(complain)),
        choice('yes', 'Yes'), choice('no', 'No'),
        this.answerFor(Name) && iconButton('undo', 'Remove the label (U)', () => this.#label('none')), h('.spacer'),
        this.#task && h('a', { href: link('teach', { dataset: this.dataset, task: this.#task }) }, `Teach (${this.#labels.size}) →`)),
      this.event && (this.event[0] < FirstFrame || this.event[1] > LastFrame)
        && h('small', null, `This event crosses a cut. A label is for the segment ${Name}, frames ${FirstFrame} to ${LastFrame}.`));
    this.element.querySelectorAll('button, select')[focused]?.focus();
  }
}
