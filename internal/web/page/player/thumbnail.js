import { Stage } from './stage.js';

const mostFilms = 6; // that play at once without being pointed at, since each takes a decoder
const films = new Set();

/**
 * thumbnail is a canvas that plays while it is on screen. load resolves to a clip and the options
 * of Stage.show, and is first called when it comes into sight.
 */
export function thumbnail(dataset, load, signal) {
  const stage = new Stage(dataset, signal);
  const still = matchMedia('(prefers-reduced-motion: reduce)').matches;
  let visible = false;
  const rest = () => stage.play(!still && (!stage.footage || films.has(stage)));
  const sight = new IntersectionObserver(async entries => {
    visible = entries.at(-1).isIntersecting;
    films.delete(stage);
    stage.clear();
    // A clip that fails stays blank here, and tells why when it is chosen.
    const [clip, options] = (visible && await load().catch(() => {})) || [];
    if (!clip || !visible || signal.aborted) return;
    stage.show(clip, options);
    if (clip.HasFootage && films.size < mostFilms) films.add(stage);
    rest();
  });
  sight.observe(stage.canvas);
  signal.addEventListener('abort', () => {
    sight.disconnect();
    films.delete(stage);
  });
  stage.canvas.addEventListener('pointerenter', () => stage.play(true));
  stage.canvas.addEventListener('pointerleave', rest);
  return stage.canvas;
}
