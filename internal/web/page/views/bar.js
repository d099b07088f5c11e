// The bar at the top, and what works in every view.
import { dialog } from '../lib/dialog.js';
import { fill, h, select } from '../lib/dom.js';
import { icon, iconButton } from '../lib/icons.js';
import { bindKeys } from '../lib/keys.js';
import { currentRoute, go, link } from '../lib/route.js';

const tabs = [['browse', 'Browse', 'grid'], ['ask', 'Ask', 'search'], ['teach', 'Teach', 'teach'], ['zones', 'Zones', 'zone'], ['tables', 'Tables', 'table']];

const shortcuts = {
  Labelling: [['Y', 'Yes'], ['N', 'No'], ['S', 'Skip'], ['U', 'Undo'], ['C', 'Write a note on an event'], ['1 – 9', 'Pick an object'], ['I O', 'It starts, or ends, at this frame'], ['P', 'The next proposal'], ['X', 'Clear the marks'], ['E', 'Edit the learned query']],
  Player: [['Space', 'Play or pause'], ['← →', 'One frame; with Shift, a second'], ['− +', 'Speed'], ['T', 'Trails'], ['M', 'From above, or the picture'], ['F', 'Full screen']],
  Finding: [['/', 'Ask'], ['Tab', 'Complete a word'], ['Ctrl Space', 'List the words'], ['J K', 'Next or previous result']],
  Drawing: [['← ↑ → ↓', 'Move the cross; with Shift, finely'], ['Space', 'Add a point'], ['Backspace', 'Remove the last'], ['Enter', 'Finish']],
};

function showShortcuts() {
  dialog({
    title: 'Keys',
    body: h('.shortcuts', null, Object.entries(shortcuts).map(([group, keys]) => h('section', null, h('h3', null, group),
      h('dl', null, keys.map(([keys, action]) => [h('dt', null, h('kbd', null, keys)), h('dd', null, action)]))))),
  });
}

function switchTheme() {
  const dark = (localStorage.theme ?? (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light')) === 'dark';
  document.documentElement.dataset.theme = localStorage.theme = dark ? 'light' : 'dark';
}

function ask() {
  const { view, params: { dataset } } = currentRoute();
  if (view === 'ask') document.querySelector('.query-box textarea')?.focus();
  else if (dataset) go('ask', { dataset });
}

export function startBar() {
  if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
  bindKeys({ '?': showShortcuts, '/': ask });
}

export function drawBar(datasets, dataset, view) {
  const names = [...new Set([...datasets.map(d => d.Name), dataset])];
  fill(document.getElementById('bar'),
    h('a.brand', { href: '#/', title: 'All datasets' }, h('img', { src: 'icon.svg', alt: '' }), h('span', null, 'equivocal')),
    dataset && [
      select('Dataset', names.map(name => [name, name]), dataset, name => go(view, { dataset: name })),
      h('nav', null, tabs.map(([name, title, symbol]) => h('a', { href: link(name, { dataset }), 'aria-current': name === view ? 'page' : null }, icon(symbol), title))),
    ],
    h('.spacer'), iconButton('keys', 'Keys (?)', showShortcuts), iconButton('theme', 'Light or dark', switchTheme));
}
