// Draws a query as its region graphs: for each step, a node for each object, with what holds of it
// below, and an arrow for each relation. Arrows have a level each, so no label can cover another.
import { roleColor } from '../lib/colors.js';
import { h, svg } from '../lib/dom.js';

const width = 380;
const radius = 15;
const line = 23; // the height of a label, with its spacing

function pill(text, x, y, room, style) {
  const letter = 6.4;
  const most = Math.floor((room - 14) / letter);
  const shown = text.length > most ? `${text.slice(0, most - 1)}…` : text;
  const length = shown.length * letter + 14;
  return svg(`g.pill${style}`, null, svg('title', null, text),
    svg('rect', { x: x - length / 2, y: y - 9.5, width: length, height: 19, rx: 6 }), svg('text', { x, y }, shown));
}

function arrow(from, to, y, level) {
  const way = Math.sign(to - from);
  if (level === 0) {
    const tip = to - way * (radius + 3);
    return svg('path.arrow', { d: `M${from + way * radius} ${y}H${tip}m${-6 * way} -4l${6 * way} 4l${-6 * way} 4` });
  }
  const [top, tip, bend] = [y - 10 - level * line, y - radius - 3, 8];
  // Higher arrows stand further out, so that those at one node stay apart.
  const inset = way * Math.max(1, 13 - 4 * level);
  const [start, end] = [from + inset, to - inset];
  return svg('path.arrow', {
    d: `M${start} ${y - 6}V${top + bend}q0 ${-bend} ${way * bend} ${-bend}H${end - way * bend}q${way * bend} 0 ${way * bend} ${bend}V${tip}m-4 -6l4 6l4 -6`,
  });
}

function graph(conditions, variables) {
  const named = conditions.flatMap(c => c.Objects);
  const nodes = [...variables, 'ego'].filter(variable => named.includes(variable));
  if (!nodes.length) return null;
  const column = width / nodes.length;
  const x = variable => (nodes.length === 2 ? [0.2, 0.8][nodes.indexOf(variable)] * width : column * (nodes.indexOf(variable) + 0.5));
  const edges = conditions.filter(c => c.Objects.length === 2);
  const level = i => (nodes.length === 2 ? i : i + 1);
  const y = Math.max(radius + 2, edges.length ? level(edges.length - 1) * line + 21 : 0);
  const labelsOf = variable => conditions.filter(c => c.Objects.length === 1 && c.Objects[0] === variable);
  const height = y + radius + 4 + line * Math.max(...nodes.map(variable => labelsOf(variable).length));
  return svg('svg.graph', { viewBox: `0 0 ${width} ${height}`, 'aria-hidden': true },
    edges.map(({ Objects: [a, b] }, i) => arrow(x(a), x(b), y, level(i))),
    edges.map(({ Label, Objects: [a, b] }, i) => pill(Label, (x(a) + x(b)) / 2, level(i) ? y - 10 - level(i) * line : y, 176, '.relation')),
    nodes.map(variable => [
      svg('circle', { cx: x(variable), cy: y, r: radius, fill: variable === 'ego' ? '#c5cbd6' : roleColor(variables.indexOf(variable)) }),
      svg('text.variable', { x: x(variable), y }, svg('title', null, variable), variable.slice(0, 3)),
      labelsOf(variable).map((c, i) => pill(c.Label, x(variable), y + radius + 15 + i * line, Math.min(column - 4, nodes.length === 2 ? 150 : width), '')),
    ]));
}

export function diagram({ Steps, Variables, Within, Merge }) {
  const whole = [Within && `all within ${Within}`, Merge && `repeats up to ${Merge} apart are one`].filter(Boolean).join(' · ');
  return h('.diagram', null, Steps.map((step, i) => [
    i > 0 && h('.then', null, step.Alternative ? 'or' : step.Gap ? `then, after ${step.Gap}` : 'then'),
    h('.step', { role: 'img', 'aria-label': step.Reading, title: step.Reading },
      h('header', null, h('b', null, `Step ${i + 1}`), [step.Duration, step.Tolerance && `breaks up to ${step.Tolerance}`, step.Within && `this form within ${step.Within}`].filter(Boolean).join(' · ')),
      graph(step.Conditions, Variables),
      step.Conditions.filter(c => !c.Objects.length).map(c => h('code.condition', null, c.Label))),
  ]), whole && h('.whole', null, whole));
}
