import { button, fill, h } from './dom.js';
import { problem } from './states.js';

/** dialog asks until submit succeeds, and resolves to its result, or to undefined if it is dismissed. Given blame, that shows the errors. */
export function dialog({ title, body, action, style = '.primary', submit, blame }) {
  const trouble = h('');
  const confirm = action && h(`button${style}`, null, action);
  let result;
  async function onsubmit(event) {
    event.preventDefault();
    confirm.disabled = true;
    fill(trouble);
    try {
      result = await submit();
      element.close();
    } catch (error) {
      if (blame) blame(error);
      else fill(trouble, problem(error));
    }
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
