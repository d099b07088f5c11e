// What can be done with a query, wherever it is shown.
import { address, api } from '../lib/api.js';
import { dialog } from '../lib/dialog.js';
import { button, field, h } from '../lib/dom.js';
import { icon, iconButton } from '../lib/icons.js';
import { complain, toast } from '../lib/states.js';

const duplicate = '42710';

async function save(dataset, query, suggestedName) {
  const name = h('input', { required: true, maxlength: 200, value: suggestedName });
  const description = h('input');
  let taken;
  const saved = await dialog({
    title: 'Save this query',
    body: [h('pre', null, query), field('Name', name, 'It can stand for the query here, in SQL and on the command line.'), field('Description', description)],
    action: 'Save',
    async submit() {
      try {
        return await api('save-query', { Dataset: dataset, Name: name.value, Query: query, Description: description.value, Replace: taken === name.value });
      } catch (error) {
        if (error.code === duplicate) [taken, error.hint] = [name.value, 'choose another name, or save again to replace it'];
        throw error;
      }
    },
  });
  if (saved) toast(`Saved as ${name.value}`);
}

export const saveButton = (dataset, query, suggestedName = '') => button('', () => save(dataset, query, suggestedName), icon('save'), 'Save');

export function downloadLinks(request) {
  return h('.joined', null, ['csv', 'json'].map(format => h('a.button', {
    href: address('events', { request: JSON.stringify(request), format }),
    download: true, title: `Download these events as ${format.toUpperCase()}`,
  }, format === 'csv' && icon('download'), format.toUpperCase())));
}

export function copyable(text) {
  const copy = () => navigator.clipboard.writeText(text).then(() => toast('Copied'), complain);
  return h('.copyable', null, h('pre', { tabindex: 0 }, text), navigator.clipboard && iconButton('copy', 'Copy', copy));
}
