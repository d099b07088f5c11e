import { api } from '../lib/api.js';
import { confirmDeletion } from '../lib/dialog.js';
import { button, h } from '../lib/dom.js';
import { counted } from '../lib/format.js';
import { icon, iconButton } from '../lib/icons.js';
import { go, link } from '../lib/route.js';
import { empty } from '../lib/states.js';
import { newTask } from './task.js';

/** teachButton makes a task, and opens it. */
export function teachButton(dataset, text, starter) {
  async function start() {
    const task = await newTask(dataset, starter);
    if (task) go('teach', { dataset, task });
  }
  return button(starter ? '' : '.primary', start, icon(starter ? 'teach' : 'plus'), text);
}

function row(dataset, { Name, Positives, Negatives, Options }) {
  async function remove() {
    const loss = `Its ${counted(Positives + Negatives, 'label')} will be deleted with it. This cannot be undone.`;
    if (await confirmDeletion(`Delete the task ${Name}?`, loss, () => api('drop-task', { Dataset: dataset, Task: Name }))) go('teach', { dataset });
  }
  return h('li.row', null,
    h('a.grow.row', { href: link('teach', { dataset, task: Name }) },
      h('.grow', null, h('b', null, Name), Options.starter && h('code.block', null, Options.starter)),
      h('span.tally.yes', null, `${Positives} yes`), h('span.tally.no', null, `${Negatives} no`)),
    iconButton('trash', `Delete ${Name}`, remove));
}

export async function tasksView({ dataset, signal }) {
  const tasks = await api('tasks', { Dataset: dataset }, signal);
  const pitch = 'Say yes or no to a few segments, and get a query that finds the event everywhere.';
  if (!tasks.length) return empty('teach', 'Teach an event by example', h('p', null, pitch), teachButton(dataset, 'New task'));
  return h('.narrow.stack.loose', null,
    h('header.row', null, h('', null, h('h1', null, 'Tasks'), h('p.soft', null, pitch)), h('.spacer'), teachButton(dataset, 'New task')),
    h('ul.list.panel', null, tasks.map(task => row(dataset, task))));
}
