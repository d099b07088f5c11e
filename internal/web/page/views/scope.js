// Which videos a zone or a calibration belongs to.
import { field, select } from '../lib/dom.js';
import { capital } from '../lib/format.js';

export const scopeName = ({ camera, video }) => (video ? `video ${video}` : camera ? `camera ${camera}` : 'the whole dataset');

/** scopeField offers the scopes of a clip's video, the camera first. What exists keeps its own. */
export function scopeField(clip, existing) {
  const scopes = existing ? [{ camera: existing.camera, video: existing.video }] : [clip.Camera && { camera: clip.Camera }, { video: clip.Video }, {}].filter(Boolean);
  const control = select('Applies to', scopes.map((scope, i) => [`${i}`, capital(scopeName(scope))]));
  control.disabled = Boolean(existing);
  return { element: field('Applies to', control), chosen: () => scopes[control.selectedIndex] };
}
