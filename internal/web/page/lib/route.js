// The address holds what is shown, as in #/ask?dataset=demo&q=..., so a reload or a link comes back to it.

export function currentRoute() {
  const [view, search] = location.hash.slice(2).split('?');
  return { view, params: Object.fromEntries(new URLSearchParams(search)) };
}

export const link = (view, params) => `#/${view}?${new URLSearchParams(Object.entries(params).filter(([, value]) => value))}`;

export function go(view, params) {
  const target = link(view, params);
  if (location.hash === target) dispatchEvent(new HashChangeEvent('hashchange'));
  else location.hash = target;
}

/** note puts something in the address without showing the view anew. */
export function note(changes) {
  const { view, params } = currentRoute();
  history.replaceState(null, '', link(view, { ...params, ...changes }));
}
