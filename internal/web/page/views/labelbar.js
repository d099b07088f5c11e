import { api } from '../lib/api.js';
import { button, fill, h, key, select } from '../lib/dom.js';
import { icon, iconButton } from '../lib/icons.js';
import { bindKeys } from '../lib/keys.js';
import { link } from '../lib/route.js';
import { complain } from '../lib/states.js';
import { joined } from '../player/stretches.js';
import { answerOf, labelOfEvent, labelsOn, lastTask, leading, newTask, rememberTask, sameObjects } from './task.js';

/** LabelBar labels a segment, or one event, for a task, outside the task's own view. */
export class LabelBar {
  element = h('.label-bar');
  #tasks = [];
  #task = '';
  #labels = [];

  /** source says how the segments were come by, and starter is offered to a new task. */
  constructor({ dataset, signal, source, starter, marker, onchange }) {
    Object.assign(this, { dataset, signal, source, starter, marker, onchange });
    bindKeys({ y: () => this.#label('yes'), n: () => this.#label('no'), u: () => this.#task && this.#label('none') }, signal);
    this.ready = this.#open(lastTask(dataset)).catch(complain);
  }

  answerFor(clip, event) {
    const label = this.#labelOf(clip, event);
    return label && answerOf(label);
  }

  #labelOf(clip, event) {
    const labels = labelsOn(this.#labels, clip);
    return event ? labelOfEvent(labels, event) : leading(labels, clip);
  }

  /** An event is {Objects, Frames}. Without one, a label is for the clip's segment. */
  show(clip, event) {
    Object.assign(this, { clip, event });
    if (!clip) return;
    const earlier = this.#labelOf(clip);
    this.marker?.show(clip, earlier?.Positive ? earlier : undefined);
    this.#draw();
  }

  async #open(task) {
    this.#tasks = (await api('tasks', { Dataset: this.dataset }, this.signal)).map(t => t.Name);
    this.#task = this.#tasks.includes(task) ? task : '';
    rememberTask(this.dataset, this.#task);
    await this.#load();
  }

  async #load() {
    this.#labels = this.#task ? await api('labels', { Dataset: this.dataset, Task: this.#task }, this.signal) : [];
    this.#draw();
    this.onchange();
  }

  /** A yes gives all the frames of its objects in a segment, so that of an event includes their other events. */
  #said(answer, clip, event, mark) {
    const earlier = this.#labelOf(clip);
    if (!event) return answer === 'yes' ? { ...mark, Corrects: mark && earlier?.Positive ? earlier.Objects : [] } : {};
    const others = answer === 'yes' ? labelsOn(this.#labels, clip).filter(label => label.Positive && sameObjects(label, event)) : [];
    return { Objects: event.Objects, Frames: joined([...event.Frames, ...others.flatMap(label => label.Frames)]) };
  }

  async #label(answer) {
    const { clip, event } = this;
    const mark = this.marker?.mark;
    if (!clip) return;
    try {
      await this.ready;
      if (!this.#task) await this.#open(await newTask(this.dataset, this.starter));
      if (!this.#task) return;
      await api('label', { Dataset: this.dataset, Task: this.#task, Segment: clip.Segment.Name, Answer: answer, Source: this.source, ...this.#said(answer, clip, event, mark) });
      await this.#load();
    } catch (error) {
      complain(error);
    }
  }

  #draw() {
    if (!this.clip) return;
    const given = this.answerFor(this.clip, this.event);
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
