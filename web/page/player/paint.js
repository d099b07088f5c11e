// Draws on a canvas, in CSS pixels. A view maps the video's pixels to those.
import { classColor, paintColor } from '../lib/colors.js';
import { boxOf, colorOf, nameOf, rowAt } from './clip.js';

const trailSeconds = 2;
const crowd = 25; // objects, beyond which only marked ones are named
export const font = (size, weight = 600) => `${weight} ${size}px ${getComputedStyle(document.body).fontFamily}`;

/** fit centres the bounds in a canvas. */
export function fit(bounds, width, height) {
  const scale = Math.min(width / bounds.width, height / bounds.height);
  const left = (width - scale * bounds.width) / 2 - scale * bounds.x;
  const top = (height - scale * bounds.height) / 2 - scale * bounds.y;
  return {
    width, height, scale, small: width < 380,
    frame: [left + scale * bounds.x, top + scale * bounds.y, scale * bounds.width, scale * bounds.height],
    place: (x, y) => [left + scale * x, top + scale * y],
    pixel: (x, y) => ({ x: (x - left) / scale, y: (y - top) / scale }),
  };
}

/** paintGround stands in for footage. */
export function paintGround(pen, view) {
  const [left, top, width, height] = view.frame;
  pen.fillStyle = '#1b202b';
  pen.fillRect(left, top, width, height);
  pen.fillStyle = '#ffffff14';
  const spacing = width / (view.small ? 16 : 32);
  for (let x = spacing; x < width - 1; x += spacing) {
    for (let y = spacing; y < height - 1; y += spacing) pen.fillRect(left + x, top + y, 1, 1);
  }
}

export function trace(pen, view, paths, closed) {
  pen.beginPath();
  for (const path of paths) {
    path.forEach(({ x, y }, i) => pen[i ? 'lineTo' : 'moveTo'](...view.place(x, y)));
    if (closed) pen.closePath();
  }
}

export function paintZone(pen, view, zone, color, strength) {
  trace(pen, view, zone.paths, !zone.line);
  Object.assign(pen, { fillStyle: color, strokeStyle: color, lineWidth: strength > 0.5 ? 2 : 1, globalAlpha: 0.16 * strength });
  if (!zone.line) pen.fill('evenodd');
  pen.globalAlpha = strength;
  pen.stroke();
  pen.globalAlpha = 1;
}

/** paintTrail follows the bottom centre of a track's boxes. */
export function paintTrail(pen, view, track, first, last, color, alpha) {
  pen.beginPath();
  for (let row = first; row <= last; row++) {
    const [x1, , x2, y2] = boxOf(track, row);
    pen.lineTo(...view.place((x1 + x2) / 2, y2));
  }
  Object.assign(pen, { strokeStyle: color, lineWidth: 1.5, lineJoin: 'round', globalAlpha: alpha });
  pen.stroke();
  pen.globalAlpha = 1;
}

/** paintTag writes a text above a point, or lower where it would leave the canvas, or higher where another of the tags is. */
export function paintTag(pen, view, text, x, y, color, { solid = true, tags = [] } = {}) {
  const height = view.small ? 14 : 18;
  const width = Math.min(pen.measureText(text).width, 220) + 10;
  const left = Math.max(0, Math.min(x, view.width - width));
  let top = Math.max(0, Math.min(y, view.height) - height - 2);
  const covered = () => tags.some(tag => left < tag.left + tag.width && tag.left < left + width && Math.abs(top - tag.top) < height);
  for (let tries = 0; tries < 2 && top > height && covered(); tries++) top -= height + 1;
  tags.push({ left, top, width });
  pen.beginPath();
  pen.roundRect(left, top, width, height, 4);
  pen.fillStyle = solid ? color : '#0d1016c0';
  pen.fill();
  Object.assign(pen, { fillStyle: solid ? '#11141b' : color, textBaseline: 'middle' });
  pen.fillText(text, left + 5, top + height / 2 + 0.5, width - 10);
}

/**
 * paintObjects draws a frame's boxes, and returns where they are. Marks give some ids a {color, label},
 * and with dim set the others recede.
 */
export function paintObjects(pen, view, { clip, frame, stride, marks, dim, trails, filmed, hovered }) {
  const shown = [];
  for (const track of clip.Tracks) {
    const row = rowAt(track, frame);
    if (row < 0 || frame - track.Frames[row] >= stride) continue;
    const [x1, y1, x2, y2] = boxOf(track, row);
    const [[left, top], [right, bottom]] = [view.place(x1, y1), view.place(x2, y2)];
    const [width, height] = [Math.max(right - left, 6), Math.max(bottom - top, 6)]; // a point has no size
    const mark = marks.get(track.ID);
    shown.push({
      track, row, mark, width, height, left: (left + right - width) / 2, top: (top + bottom - height) / 2,
      color: mark?.color ?? classColor(track.Class), faint: dim && !mark && track !== hovered,
    });
  }
  shown.sort((a, b) => !!a.mark - !!b.mark || a.top + a.height - b.top - b.height);
  for (const { track, row, mark, color, faint, left, top, width, height } of shown) {
    if (trails) paintTrail(pen, view, track, Math.max(0, rowAt(track, frame - trailSeconds * clip.FPS)), row, color, faint ? 0.2 : 0.7);
    const paint = filmed ? undefined : paintColor(colorOf(track));
    pen.beginPath();
    pen.roundRect(left, top, width, height, 3);
    Object.assign(pen, { fillStyle: paint ?? color, globalAlpha: (paint ? 0.72 : filmed ? 0.06 : 0.2) * (faint ? 0.35 : 1) });
    pen.fill();
    Object.assign(pen, { strokeStyle: color, globalAlpha: faint ? 0.4 : 1, lineWidth: (mark || track === hovered ? 2.5 : 1.5) * (view.small ? 0.7 : 1) });
    pen.stroke();
    pen.globalAlpha = 1;
  }
  pen.font = font(view.small ? 10 : 11.5);
  const tags = [];
  for (const { track, mark, color, faint, left, top } of shown.toReversed()) {
    if (mark && !view.small) paintTag(pen, view, mark.label ? `${mark.label} · ${nameOf(track)}` : nameOf(track), left, top, color, { tags });
    else if (track === hovered || !(view.small || faint || shown.length > crowd)) paintTag(pen, view, nameOf(track), left, top, color, { solid: false, tags });
  }
  return shown;
}
