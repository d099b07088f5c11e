// Turns a clip's positions on the ground into what is seen from above, in metres with y upward.
import { rowAt } from './clip.js';

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{x: number, y: number, width: number, height: number}} Bounds */
/**
 * @typedef {object} Track
 * @property {string} ID
 * @property {number[]} Frames
 * @property {(number | null)[]} [Footprints] x, y, heading, length and breadth for each frame
 * @property {Record<string, (number | null)[]>} [Keypoints]
 */
/**
 * Each footprint is its outline and then a mark at its front, or one point if it has no size. Boxes enclose them.
 * @typedef {Track & {Boxes: number[], Outlines: Point[][][]}} SeenTrack
 */
/**
 * @typedef {object} Clip
 * @property {number} FPS
 * @property {Track[]} Tracks
 * @property {Track | null} Ego
 * @property {{bounds?: number[]} | null} Map
 * @property {{paths: Point[][]}[]} Zones
 */

const smallSite = 250; // metres across, up to which every clip of a map shows all of it

/** @param {Clip} clip */
export const hasGround = clip => clip.Tracks.some(track => track.Footprints?.some((x, i) => i % 5 === 0 && x !== null));

/**
 * @param {Point} centre
 * @param {number} heading
 * @param {number} length
 * @param {number} breadth
 * @returns {Point[][]}
 */
function outline({ x, y }, heading, length, breadth) {
  const [cos, sin] = [Math.cos(heading), Math.sin(heading)];
  /** @type {(ahead: number, left: number) => Point} */
  const at = (ahead, left) => ({ x: x + ahead * cos - left * sin, y: y + ahead * sin + left * cos });
  const [front, side] = [length / 2, breadth / 2];
  const shoulder = front - Math.min(front, side);
  return [
    [at(front, side), at(-front, side), at(-front, -side), at(front, -side)],
    [at(front, 0), at(shoulder, side), at(shoulder, -side)],
  ];
}

/**
 * courses gives the way that a track moves in each frame. While it stands it keeps the one before, or else the next.
 * @param {number[]} frames
 * @param {Point[]} centres
 * @param {number} fps
 * @param {number} standing the metres in a second below which it stands
 */
function courses(frames, centres, fps, standing) {
  const known = frames.map(frame => {
    const [from, to] = [-0.5, 0.5].map(seconds => centres[Math.max(0, rowAt({ Frames: frames }, frame + seconds * fps))]);
    return Math.hypot(to.x - from.x, to.y - from.y) > standing ? Math.atan2(to.y - from.y, to.x - from.x) : undefined;
  });
  let last = known.find(course => course !== undefined) ?? 0;
  return known.map(course => {
    last = course ?? last;
    return last;
  });
}

/**
 * @param {Point[]} points
 * @returns {number[]} the least x and y, then the greatest
 */
const extent = points => points.reduce(
  ([x1, y1, x2, y2], { x, y }) => [Math.min(x1, x), Math.min(y1, y), Math.max(x2, x), Math.max(y2, y)],
  [Infinity, Infinity, -Infinity, -Infinity]);

/** @param {number[]} boxes */
const cornersOf = boxes => Array.from({ length: boxes.length / 2 }, (_, i) => ({ x: boxes[2 * i], y: boxes[2 * i + 1] }));

/**
 * @param {Track} track
 * @param {Clip} clip
 * @returns {SeenTrack} without the frames in which its position is unknown
 */
function trackFromAbove(track, clip) {
  const rows = track.Frames.flatMap((frame, row) => {
    const [x, y, heading, length, breadth] = track.Footprints?.slice(5 * row, 5 * row + 5) ?? [];
    return x == null || y == null ? [] : [{ frame, centre: { x, y }, heading, length, breadth }];
  });
  const Frames = rows.map(row => row.frame);
  const moving = courses(Frames, rows.map(row => row.centre), clip.FPS, (rows[0]?.length ?? 0) / 10);
  const Outlines = rows.map(({ centre, heading, length, breadth }, i) => (
    length && breadth ? outline(centre, heading ?? moving[i], length, breadth) : [[centre]]));
  const Keypoints = clip.Map ? track.Keypoints : undefined; // those of a picture are in its pixels
  return { ...track, Frames, Outlines, Boxes: Outlines.flatMap(([ring]) => extent(ring)), Keypoints };
}

/**
 * fromAbove returns the clip to draw, and the bounds to show: those of a small site, or else of the marked objects,
 * or else of all. With whole set they take in any site, and its zones.
 * @param {Clip} clip
 * @param {Map<string, unknown>} marks
 * @param {boolean} whole
 */
export function fromAbove(clip, marks, whole) {
  const Tracks = clip.Tracks.map(track => trackFromAbove(track, clip));
  const Ego = clip.Ego && trackFromAbove(clip.Ego, clip);
  const Zones = clip.Map ? clip.Zones : [];
  const site = clip.Map?.bounds;
  const marked = Tracks.filter(track => marks.has(track.ID) && track.Frames.length > 0);
  const shown = site && (whole || Math.max(site[2] - site[0], site[3] - site[1]) <= smallSite)
    ? site
    : [...(marked.length > 0 ? marked : Tracks).flatMap(track => track.Boxes), ...(Ego?.Boxes ?? [])];
  const points = [...cornersOf(shown), ...(whole ? Zones.flatMap(zone => zone.paths.flat()) : [])];
  const [x1, y1, x2, y2] = points.length > 0 ? extent(points) : [0, 0, 0, 0];
  const margin = 0.08 * Math.max(x2 - x1, y2 - y1) || 5;
  /** @type {Bounds} */
  const bounds = { x: x1 - margin, y: y1 - margin, width: x2 - x1 + 2 * margin, height: y2 - y1 + 2 * margin };
  return { drawn: { ...clip, Tracks, Ego, Zones }, bounds };
}
