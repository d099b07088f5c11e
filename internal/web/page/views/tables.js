// The counts at a site's zones and lines, its movements and its speeds.
import { api } from '../lib/api.js';
import { roleColor } from '../lib/colors.js';
import { h, select } from '../lib/dom.js';
import { capital, number } from '../lib/format.js';
import { go, link } from '../lib/route.js';
import { empty } from '../lib/states.js';
import { Player } from '../player/player.js';
import { reportButton } from '../review/report.js';
import { paintPaths, paintZones } from './zones.js';

/** @typedef {{Title: string, Caption: string, Columns: string[], Names: number, Rows: string[][]}} Table */

/**
 * @param {Table} table
 * @param {unknown} controls
 */
function section({ Title, Caption, Columns, Names, Rows }, controls) {
  /** @type {(tag: string, texts: string[]) => HTMLElement} */
  const row = (tag, texts) => h('tr', null, texts.map((text, i) => h(i < Names ? tag : `${tag}.numeric`, null, text)));
  return h('section.stack', { 'aria-label': Title },
    h('', null, h('h2', null, Title), h('small', null, Caption)), controls,
    Rows.length > 0 && h('.sheet', null, h('table', null,
      h('thead', null, row('th', Columns)), h('tbody', null, Rows.map(cells => row('td', cells))))));
}

/** @param {{dataset: string, params: Record<string, string | undefined>, signal: AbortSignal}} context */
export async function tablesView({ dataset, params, signal }) {
  const request = { Dataset: dataset, Site: params.site ?? '', Arms: params.arms?.split('\n') ?? [] };
  const site = await api('tables', request, signal);
  if (!site) return empty('table', 'There are no tracks to count');
  /** @type {{Clip: {Zones: {name: string}[]}}} */
  const { Clip: clip } = await api('site', { Dataset: dataset, Video: site.Video }, signal);

  const player = new Player(dataset, signal);
  /** @type {(zone: {name: string}) => string} */
  const label = ({ name }) => (Object.hasOwn(site.Counts, name) ? `${name}: ${number(site.Counts[name])}` : name);
  /** @type {(pen: CanvasRenderingContext2D, view: import('../player/map.js').View) => void} */
  const overlay = (pen, view) => {
    paintPaths(pen, view, player.stage);
    paintZones(pen, view, clip.Zones, clip.Zones, label);
  };
  Object.assign(player.stage, { overlay, showsSite: true, prefersAbove: false });
  player.show(clip, { paused: true, dim: true });

  /** @type {string[]} */
  const arms = site.Arms;
  const armChips = h('.row.wrap.tight.arms', null, clip.Zones.map(({ name }, i) => {
    const chosen = arms.includes(name);
    const others = chosen ? arms.filter(arm => arm !== name) : [...arms, name];
    return h('button.chip', {
      type: 'button', 'aria-pressed': chosen, disabled: others.length < 2, style: { '--color': roleColor(i) },
      onclick: () => go('tables', { ...params, arms: others.join('\n') }),
    }, name);
  }));
  const names = site.Sites.map((/** @type {string} */ name) => [name, capital(name)]);
  return h('.split.tables', null,
    h('.stack.loose', null,
      h('header.row.wrap', null,
        h('', null, h('h1', null, 'Tables'), h('p.soft', null, `${capital(site.Site)}: ${site.Observed}`)),
        h('.spacer'),
        names.length > 1
          && select('Site', names, site.Site, (/** @type {string} */ name) => go('tables', { dataset, site: name })),
        reportButton({ ...request, Site: site.Site })),
      site.Tables.map((/** @type {Table} */ table) => section(table, table.Title === 'Movements' && armChips)),
      clip.Zones.length === 0 && h('p.soft', null,
        h('a', { href: link('zones', { dataset, video: site.Video }) }, 'Draw zones or lines'),
        ' to get counts, occupancy and turning movements.')),
    h('aside', null, h('section.panel.inspector', null, player.element)));
}
