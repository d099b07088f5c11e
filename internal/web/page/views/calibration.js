import { api } from '../lib/api.js';
import { confirmDeletion } from '../lib/dialog.js';
import { button, field, fill, h, select } from '../lib/dom.js';
import { counted } from '../lib/format.js';
import { iconButton } from '../lib/icons.js';
import { attempt, toast } from '../lib/states.js';
import { paintTag } from '../player/paint.js';
import { groundGrid } from './grid.js';
import { scopeField, scopeName } from './scope.js';

const color = '#3cc8f4';
const leastPoints = 4;
const units = {
  metres: { title: 'Metres, from any origin', columns: { ground_x: 'x (m)', ground_y: 'y (m)' } },
  degrees: { title: 'Latitude and longitude', columns: { lat: 'Latitude', lon: 'Longitude' } },
};

const metres = length => `${length.toFixed(2)} m`;

/** Four points always fit exactly, so only a fifth can show a mistake. */
const quality = fit => (fit.HeldOutError == null
  ? 'Add a fifth point to learn how accurate it is.'
  : `A point that is left out of the fit lands ${metres(fit.HeldOutError)} from its place.`);

export function calibrationSummary({ dataset, site: { Calibration: fit, Moving }, edit, done }) {
  async function remove() {
    const drop = () => api('drop-calibration', { Dataset: dataset, Scope: { camera: fit.camera, video: fit.video } });
    if (await confirmDeletion('Delete the calibration?', `Metres could no longer be asked of ${scopeName(fit)}.`, drop)) done();
  }
  return h('section.panel.stack', null,
    h('header.row', null, h('h2', null, 'Ground plane'), h('.spacer'),
      !Moving && button('.calibrate', edit, fit ? 'Edit points' : 'Calibrate'), fit && iconButton('trash', 'Delete the calibration', remove)),
    h('p.soft', null, fit ? `Calibrated for ${scopeName(fit)} from ${counted(fit.Points.length, 'point')}. ${quality(fit)}`
      : Moving ? 'Only a fixed camera can be calibrated.' : 'Click four or more points whose places on the ground you know, to ask in metres and km/h.'));
}

export function calibrationEditor({ dataset, clip, sketch, done, cancel }, fit) {
  const points = structuredClone(fit?.Points ?? []);
  const errors = new Map(points.map((point, i) => [point, fit.PointErrors[i]]));
  let unit = points[0]?.lat == null ? 'metres' : 'degrees';
  const scope = scopeField(clip, fit);
  const grid = fit && groundGrid(fit);
  const table = h('table.points');
  const save = h('button.primary', null, 'Calibrate');
  const trouble = h('');

  function row(point, i) {
    const cell = ([column, title]) => h('td', null, h('input', {
      type: 'number', step: 'any', required: true, value: point[column], 'aria-label': `${title} of point ${i + 1}`,
      oninput: event => { point[column] = event.target.value === '' ? undefined : event.target.valueAsNumber; },
    }));
    function remove() {
      points.splice(i, 1);
      sketch.stage.redraw();
      draw();
    }
    return h('tr', null, h('td', null, h('span.node', { style: { '--color': color } }, `${i + 1}`)), Object.entries(units[unit].columns).map(cell),
      h('td.soft', null, errors.has(point) && metres(errors.get(point))), h('td', null, iconButton('no', `Remove point ${i + 1}`, remove)));
  }

  function draw() {
    save.disabled = points.length < leastPoints;
    fill(table, points.length > 0 && h('tr', null, ['', ...Object.values(units[unit].columns), fit ? 'Off by' : '', ''].map(title => h('th', null, title))), points.map(row));
  }

  function onsubmit(event) {
    event.preventDefault();
    const kept = ['x', 'y', ...Object.keys(units[unit].columns)];
    attempt(trouble, null, async () => {
      const Points = points.map(point => Object.fromEntries(kept.map(column => [column, point[column]])));
      const result = await api('calibrate', { Dataset: dataset, Scope: scope.chosen(), Size: `${clip.Width}x${clip.Height}`, Points });
      toast(`Calibrated ${counted(result.Videos, 'video')}. ${quality(result)}`);
      done();
    });
  }

  sketch.edit([points], { onchange: draw, onfinish: () => table.querySelector('input')?.focus() });
  draw();
  return {
    element: h('form.panel.stack', { onsubmit },
      h('h2', null, 'Calibrate the camera'),
      h('p.soft', null, 'Click four or more points on the ground, far apart and not in a line, and give the place of each.'),
      grid && h('p.soft', null, `The grid shows the stored calibration, in squares of ${+grid.side.toPrecision(1)} m.`),
      field('Places are in', select('Places are in', Object.entries(units).map(([name, { title }]) => [name, title]), unit, name => {
        unit = name;
        draw();
      })),
      table, scope.element, trouble, h('.row.end', null, button('', cancel, 'Cancel'), save)),
    paint(pen, view) {
      grid?.paint(pen, view, color);
      points.forEach(({ x, y }, i) => paintTag(pen, view, `${i + 1}`, [view.place(x, y).map(at => at + 6)], color));
      sketch.paint(pen, view, color);
    },
  };
}
