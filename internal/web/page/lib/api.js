// Calls the server. What is sent and returned has the field names of the Go types, so those start with capitals.

/** Refusal is the server's fault.Error. */
export class Refusal extends Error {
  constructor({ Code, Message, Detail, Hint, Source, Position }) {
    super(Message);
    Object.assign(this, { code: Code, detail: Detail, hint: Hint, source: Source, position: Position });
  }
}

export async function api(name, request, signal) {
  let response;
  try {
    response = await fetch(`api/${name}`, { method: 'POST', body: JSON.stringify(request), signal, keepalive: name === 'label' || name === 'review' });
  } catch {
    signal?.throwIfAborted();
    throw new Refusal({ Message: 'the server does not answer', Hint: 'run equivocal serve, and open the address that it prints' });
  }
  if (response.headers.get('Content-Type') !== 'application/json') throw new Refusal({ Message: (await response.text()).trim() });
  const body = await response.json();
  signal?.throwIfAborted();
  if (!response.ok) throw new Refusal(body);
  return body;
}

export const isAbort = error => error?.name === 'AbortError';

/** unlessRefused catches the refusal of something that a view can do without. */
export function unlessRefused(error) {
  if (!(error instanceof Refusal)) throw error;
}

export const address = (path, params) => `${path}?${new URLSearchParams(params)}`;
