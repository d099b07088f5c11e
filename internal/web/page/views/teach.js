import { api } from '../lib/api.js';
import { button, fill, h, key } from '../lib/dom.js';
import { counted } from '../lib/format.js';
import { icon } from '../lib/icons.js';
import { bindKeys } from '../lib/keys.js';
import { link } from '../lib/route.js';
import { complain, empty, loading, problem } from '../lib/states.js';
import { Marker } from '../player/marker.js';
import { Player } from '../player/player.js';
import { Learned } from './learned.js';
import { Lesson } from './lesson.js';
import { answerOf, editStarter, rememberTask } from './task.js';

const moreLabels = 20;
const shownLabels = 200;

export async function teachView({ dataset, params: { task }, signal }) {
  const named = { Dataset: dataset, Task: task };
  const labels = await api('labels', named, signal);
  rememberTask(dataset, task);
  const player = new Player(dataset, signal);
  const marker = new Marker(player, signal);
  const question = h('header.row', { 'aria-live': 'polite' });
  const history = h('.history');
  const tally = h('.row.tight');
  const pause = h('.panel', null, loading('Choosing a segment'));

  const answer = given => lesson.answer(given, marker.mark);
  const choice = (given, text) => button(`.large.${given}`, () => answer(given), icon(given), text, key(text[0]));
  const undo = button('.large.quiet', () => lesson.undo(), icon('undo'), 'Undo', key('U'));
  const asking = h('section.panel.inspector.asking-about', { hidden: true }, question, player.element,
    h('.answers', null, choice('yes', 'Yes'), choice('no', 'No'), choice('skip', 'Skip'), undo), marker.element);

  async function edit() {
    if (await editStarter(dataset, task, learned.query, learned.progress?.Camera)) lesson.ask();
  }

  function interrupt(...content) {
    player.stage.clear();
    asking.hidden = true;
    fill(pause, content).hidden = false;
  }

  function ending({ Status, Budget, Positives, Negatives, Query, Camera }) {
    if (Status === 'needs_positive') {
      return empty('teach', 'Start with one example', h('p', null, 'Find a segment that shows the event and press Y on it, or describe the event roughly.'),
        h('.row', null, button('.primary', edit, 'Describe it'), h('a.button', { href: link('ask', { dataset, task }) }, 'Ask'), h('a.button', { href: link('browse', { dataset }) }, 'Browse')));
    }
    const extend = () => api('set-task', { ...named, Budget: Positives + Negatives + moreLabels }).then(() => lesson.ask(), complain);
    const spent = Budget > 0 && Positives + Negatives >= Budget;
    return empty('yes', spent ? `All ${counted(Budget, 'label')} are given` : 'No questions are left',
      h('p', null, Query ? 'See what the query finds. Any result can be labelled there too.' : 'Check the labels below, or edit the query.'),
      h('.row', null, Query && h('a.button.primary', { href: link('ask', { dataset, q: Query, camera: Camera, task }) }, 'Find the events'), spent && button('', extend, `Label ${moreLabels} more`)));
  }

  function drawLabels() {
    const count = given => lesson.labels.filter(label => answerOf(label) === given).length;
    fill(tally, h('span.tally.yes', null, `${count('yes')} yes`), h('span.tally.no', null, `${count('no')} no`), count('skip') > 0 && h('span.tally', null, `${count('skip')} skipped`));
    undo.disabled = !lesson.labels.length;
    fill(history, lesson.labels.slice(-shownLabels).map(label => h(`button.mark.${answerOf(label)}`, {
      type: 'button', title: `${label.Segment}: ${answerOf(label)}`, 'aria-label': `Review ${label.Segment}: ${answerOf(label)}`,
      onclick: () => lesson.review(label.Segment),
    }, icon(answerOf(label)))));
  }

  const lesson = new Lesson(named, {
    wait() { asking.dataset.state = 'waiting'; },
    foreseen() { asking.dataset.state = 'ready'; },
    show(clip, footage) {
      const earlier = lesson.labelOf(clip);
      [asking.hidden, pause.hidden, asking.dataset.state] = [false, true, 'playing'];
      fill(question, h('h2', null, earlier && (earlier.Skipped ? 'You skipped it. ' : `You said ${answerOf(earlier)}. `), 'Does this show the event?'), h('span.soft.segment', null, clip.Segment.Name));
      player.show(clip, { footage });
      marker.show(clip, earlier?.Positive ? earlier : undefined);
    },
    propose: marks => marker.propose(marks),
    labels: drawLabels,
    progress: progress => learned.show(progress),
    finish: progress => interrupt(ending(progress)),
    fail: error => interrupt(problem(error, button('', () => lesson.ask(), 'Try again'))),
  }, signal);
  const learned = new Learned({ dataset, task, edit, review: segment => lesson.review(segment) });

  bindKeys({ y: () => answer('yes'), n: () => answer('no'), s: () => answer('skip'), u: () => lesson.undo(), e: edit }, signal);
  lesson.labels = labels;
  drawLabels();
  lesson.ask();
  return h('.split.teach', null,
    h('.stack', null,
      h('header.row', null, h('h1', null, h('a.soft', { href: link('teach', { dataset }) }, 'Tasks'), h('span.soft', null, ' / '), task), h('.spacer'), tally),
      asking, pause, history),
    h('aside', null, learned.element));
}
