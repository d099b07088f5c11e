import { button, fill, h, key } from '../lib/dom.js';
import { percent, sentence } from '../lib/format.js';
import { icon } from '../lib/icons.js';
import { link } from '../lib/route.js';
import { loading } from '../lib/states.js';
import { copyable, saveButton } from '../query/actions.js';
import { diagram } from '../query/diagram.js';

const statuses = { needs_positive: 'Needs an example', learning: 'Learning', settled: 'Settled', unexplained: 'No query fits' };

const forms = {
  Diagram: progress => (progress.Outline ? diagram(progress.Outline) : copyable(progress.Query)),
  Text: progress => copyable(progress.Query),
  SQL: progress => copyable(progress.Answers[0].SQL),
};

/** Learned is the side of Teach: the best query so far, how sure it is, its rivals, and the labels that look mistaken. */
export class Learned {
  element = h('.stack.learned', null, h('.panel', null, loading('Learning')));
  #form = 'Diagram';

  constructor({ dataset, task, edit, review }) { Object.assign(this, { dataset, task, edit, review }); }

  get query() { return this.progress?.Query || this.progress?.Answers[0]?.Query || ''; }

  show(progress) {
    this.progress = progress;
    const { Status, Query, Advice, Doubts, Answers } = progress;
    const others = Query ? Answers.slice(1) : Answers;
    const focused = [...this.element.querySelectorAll('button, a')].indexOf(document.activeElement);
    fill(this.element,
      h('section.panel.stack', null,
        h('header.row', null, h('h2', null, 'Best query'), h('.spacer'), h('span.status', { 'data-status': Status }, statuses[Status])),
        Query ? this.#best(progress) : [h('p.soft', null, sentence(Advice)), h('.row', null, this.#editButton())]),
      Doubts.length > 0 && h('section.panel.stack', null, h('h3', null, 'Labels that look mistaken'), h('ul.list', null, Doubts.map(doubt => h('li', null,
        button('.row', () => this.review(doubt.Segment), h(`span.tally.${doubt.Positive ? 'yes' : 'no'}`, null, doubt.Positive ? 'yes' : 'no'),
          h('span.grow', null, doubt.Segment), h('span.soft', null, `${percent(doubt.Chance)} likely wrong`)))))),
      others.length > 0 && h('section.panel.stack', null, h('h3', null, Query ? 'Alternatives' : 'Closest fits'), h('ul.list', null, others.map(answer => h('li', null,
        h('a.row', { href: this.#eventsOf(answer.Query), title: answer.Reading },
          h('code.grow', null, answer.Query), h('span.soft', { title: 'Its score' }, answer.Score.toFixed(2))))))));
    this.element.querySelectorAll('button, a')[focused]?.focus({ preventScroll: true });
  }

  #eventsOf(q) { return link('ask', { dataset: this.dataset, q, camera: this.progress.Camera, task: this.task }); }

  #editButton() { return button('', this.edit, icon('edit'), 'Edit', key('E')); }

  #best(progress) {
    const { Query, Reading, Confidence, ConfidenceLow, ConfidenceHigh, History, LabelF1, Advice } = progress;
    const tab = name => h('button', {
      type: 'button', 'aria-pressed': name === this.#form,
      onclick: () => {
        this.#form = name;
        this.show(progress);
      },
    }, name);
    return [
      h('p.reading.strong', null, `${Reading}.`),
      h('.tabs', null, Object.keys(forms).map(tab)),
      forms[this.#form](progress),
      h('.confidence', { title: 'The F1 that the query is expected to reach on the segments without labels' },
        h('.row', null, h('b', null, `F1 about ${Confidence.toFixed(2)}`), h('span.soft', null, `${ConfidenceLow.toFixed(2)} to ${ConfidenceHigh.toFixed(2)}`), h('.spacer'), h('span.soft', null, `${LabelF1.toFixed(2)} on your labels`)),
        h('.meter', { role: 'meter', 'aria-label': 'Confidence', 'aria-valuenow': Math.round(100 * Confidence), style: { '--share': Confidence } }),
        History?.length > 2 && h('.growth', { role: 'img', 'aria-label': 'How the estimate has grown with the labels' }, History.map(step => (
          h('span', { title: `${step.Confidence.toFixed(2)} from ${step.Labels} labels`, style: { '--share': step.Confidence } })))),
        h('small', null, sentence(Advice))),
      h('.row.wrap', null, h('a.button.primary', { href: this.#eventsOf(Query) }, icon('search'), 'Find the events'),
        this.#editButton(), saveButton(this.dataset, Query, this.task)),
    ];
  }
}
