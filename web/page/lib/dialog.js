import { button, fill, h } from './dom.js';
import { attempt } from './states.js';

/** dialog asks until submit succeeds, and resolves to its result, or to undefined if it is dismissed. */
export function dialog({ title, body, action, style = '.primary', submit }) {
  const trouble = h('');
  const confirm = action && h(`button${style}`, null, action);
  let result;
  async function onsubmit(event) {
    event.preventDefault();
    confirm.disabled = true;
    fill(trouble);
    await attempt(trouble, null, async () => {
      result = await submit();
      element.close();
    });
    confirm.disabled = false;
  }
  const element = h('dialog', { 'aria-label': title }, h('form.stack', { onsubmit }, h('h2', null, title), body, trouble,
    h('.row.end', null, button('', () => element.close(), action ? 'Cancel' : 'Close'), confirm)));
  document.body.append(element);
  element.showModal();
  return new Promise(resolve => element.addEventListener('close', () => {
    element.remove();
    resolve(result);
  }));
}

/** confirmDeletion resolves to true once the user has agreed and remove has succeeded. */
export function confirmDeletion(title, consequence, remove) {
  return dialog({ title, body: h('p.soft', null, consequence), action: 'Delete', style: '.danger', submit: () => remove().then(() => true) });
}
