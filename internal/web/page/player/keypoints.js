import { roleColor } from '../lib/colors.js';

/**
 * paintKeypoints draws those that are known in one row of a track, each part in its own colour.
 * @param {CanvasRenderingContext2D} pen
 * @param {import('./map.js').View} view
 * @param {import('./above.js').Track} track
 * @param {number} row
 * @param {number} alpha
 * @returns {{name: string, color: string, left: number, top: number}[]} where they are on the canvas
 */
export function paintKeypoints(pen, view, track, row, alpha) {
  const points = Object.entries(track.Keypoints ?? {}).flatMap(([name, places], i) => {
    const [x, y] = places.slice(2 * row, 2 * row + 2);
    if (x === null || y === null) return [];
    const [left, top] = view.place(x, y);
    return [{ name, color: roleColor(i), left, top }];
  });
  for (const { color, left, top } of points) {
    pen.beginPath();
    pen.arc(left, top, view.small ? 1.8 : 3, 0, 2 * Math.PI);
    Object.assign(pen, { fillStyle: color, strokeStyle: '#11141b', lineWidth: view.small ? 1 : 2, globalAlpha: alpha });
    pen.stroke();
    pen.fill();
  }
  pen.globalAlpha = 1;
  return points;
}
