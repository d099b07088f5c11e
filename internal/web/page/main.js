// Shows the view that the address names. A view is a function of {dataset, params, signal}; the signal ends with it.
import { api } from './lib/api.js';
import { attempt, loading } from './lib/states.js';
import { currentRoute } from './lib/route.js';
import { renewable } from './lib/signals.js';
import { askView } from './views/ask.js';
import { drawBar, startBar } from './views/bar.js';
import { browseView } from './views/browse.js';
import { datasetsView } from './views/datasets.js';
import { tablesView } from './views/tables.js';
import { tasksView } from './views/tasks.js';
import { teachView } from './views/teach.js';
import { zonesView } from './views/zones.js';

const views = new Map(Object.entries({
  browse: browseView,
  ask: askView,
  teach: context => (context.params.task ? teachView : tasksView)(context),
  zones: zonesView,
  tables: tablesView,
}));

const main = document.getElementById('view');
const nextSignal = renewable();
let datasets = []; // as they last were, so that the bar need not wait

function render() {
  const signal = nextSignal();
  const { view, params } = currentRoute();
  const dataset = views.has(view) ? params.dataset : undefined;
  document.title = [params.task, dataset, 'equivocal'].filter(Boolean).join(' · ');
  drawBar(datasets, dataset, view);
  main.replaceChildren(loading());
  attempt(main, render, async () => {
    if (!dataset || !datasets.some(d => d.Name === dataset)) {
      datasets = await api('datasets', {}, signal);
      drawBar(datasets, dataset, view);
    }
    const element = dataset ? await views.get(view)({ dataset, params, signal }) : datasetsView(datasets, signal);
    signal.throwIfAborted();
    main.replaceChildren(element);
    scrollTo(0, 0);
    (main.querySelector('[data-focused]') ?? main).focus({ preventScroll: true });
  });
}

startBar();
addEventListener('hashchange', render);
render();
