import { button, fill, h } from '../lib/dom.js';
import { icon, iconButton } from '../lib/icons.js';
import { bindKeys } from '../lib/keys.js';
import { complain } from '../lib/states.js';
import { hasGround } from './above.js';
import { describe, timeAt } from './clip.js';
import { Stage } from './stage.js';
import { Timeline } from './timeline.js';

const speeds = [0.25, 0.5, 1, 2, 4];

/** Player is a stage with its controls and keys. Its speed carries over from one clip to the next. */
export class Player {
  onpick; // is given the track that was clicked
  onframe;
  #notice = h('.notice', { role: 'status' });
  #readout = h('span.readout');
  #toggle = iconButton('pause', 'Play or pause (Space)', () => this.#play(!this.stage.playing));
  #speed = button('.quiet.speed', () => this.#setSpeed(speeds[(speeds.indexOf(this.stage.speed) + 1) % speeds.length]));
  #trails = iconButton('trail', 'Trails (T)', () => this.#showTrails(!this.stage.trails));
  #above = iconButton('map', 'From above (M)', () => this.#turnView());

  constructor(dataset, signal) {
    const stage = this.stage = new Stage(dataset, signal);
    this.timeline = new Timeline(frame => this.#stopAt(frame));
    this.element = h('.player', null, h('.screen', null, stage.canvas, this.#notice), this.timeline.element, h('.transport', null,
      this.#toggle,
      iconButton('back', 'Back one frame (←)', () => this.#step(-1)),
      iconButton('forward', 'On one frame (→)', () => this.#step(1)),
      this.#readout, this.#speed, this.#above, this.#trails, iconButton('expand', 'Full screen (F)', () => this.#fillScreen())));
    this.#speed.title = 'Speed (− and +)';
    this.#setSpeed(Number(sessionStorage.speed ?? 1));
    this.#showTrails(true);
    this.#above.hidden = true;
    stage.onframe = () => this.#follow();
    stage.canvas.setAttribute('role', 'img');
    stage.canvas.addEventListener('pointermove', event => this.#hover(stage.objectAt(event.offsetX, event.offsetY)));
    stage.canvas.addEventListener('pointerleave', () => this.#hover(undefined));
    stage.canvas.addEventListener('pointerdown', event => {
      const track = stage.objectAt(event.offsetX, event.offsetY);
      if (track && stage.clip) this.onpick?.(track);
    });
    this.#bindKeys(signal);
  }

  /** show takes the options of Stage.show, the bars of the timeline, and whether to stay paused. */
  show(clip, options = {}) {
    this.stage.show(clip, options);
    this.stage.canvas.setAttribute('aria-label', `${clip.Video}, frames ${clip.First} to ${clip.Last}`);
    this.#above.hidden = Boolean(clip.Map) || this.stage.showsSite || !hasGround(clip);
    this.#above.setAttribute('aria-pressed', this.stage.above);
    this.timeline.show(clip, options.bars ?? []);
    this.#play(!options.paused);
  }

  #bindKeys(signal) {
    const shift = by => this.#setSpeed(speeds[speeds.indexOf(this.stage.speed) + by] ?? this.stage.speed);
    const stride = event => (event.shiftKey ? Math.round(this.stage.clip?.FPS ?? 1) : 1);
    bindKeys({
      ' ': () => this.#play(!this.stage.playing),
      arrowleft: event => this.#step(-stride(event)),
      arrowright: event => this.#step(stride(event)),
      '-': () => shift(-1),
      '+': () => shift(1),
      '=': () => shift(1),
      f: () => this.#fillScreen(),
      m: () => this.#turnView(),
      t: () => this.#showTrails(!this.stage.trails),
    }, signal);
  }

  #play(playing) {
    this.stage.play(playing);
    fill(this.#toggle, icon(playing ? 'pause' : 'play'));
  }

  #fillScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else this.stage.canvas.parentElement.requestFullscreen().catch(complain);
  }

  #step(frames) { this.#stopAt(this.stage.frame + frames); }

  #stopAt(frame) {
    this.#play(false);
    this.stage.seek(frame);
  }

  #setSpeed(speed) {
    sessionStorage.speed = this.stage.speed = speed;
    this.#speed.textContent = `${speed}×`;
  }

  #showTrails(shown) {
    this.stage.trails = shown;
    this.#trails.setAttribute('aria-pressed', shown);
    this.stage.redraw();
  }

  #turnView() {
    if (this.#above.hidden || !this.stage.clip) return;
    this.stage.prefersAbove = !this.stage.above;
    this.stage.chooseView();
    this.#above.setAttribute('aria-pressed', this.stage.above);
  }

  #hover(track) {
    const { stage } = this;
    if (track === stage.hovered) return;
    stage.hovered = track;
    stage.canvas.title = track ? describe(track, stage.frame) : '';
    stage.canvas.classList.toggle('pickable', Boolean(track && this.onpick));
    stage.redraw();
  }

  #follow() {
    const { clip, frame, footage } = this.stage;
    this.timeline.point(frame);
    this.onframe?.(frame);
    this.#readout.textContent = [timeAt(clip, frame), `frame ${frame}`].filter(Boolean).join('  ·  ');
    const notice = footage?.notice ?? '';
    if (this.#notice.textContent !== notice) this.#notice.textContent = notice;
  }
}
