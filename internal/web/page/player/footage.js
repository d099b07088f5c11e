import { address, api, isAbort } from '../lib/api.js';
import { sentence } from '../lib/format.js';

/** Footage is the video behind one clip. Until it is ready, and if it fails, the stage plays the tracks alone. */
export class Footage {
  state = 'loading'; // or converting, ready, failed
  notice = '';
  onchange = () => {};
  video = Object.assign(document.createElement('video'), { muted: true, playsInline: true, preload: 'auto' });
  #closed = new AbortController();

  constructor(dataset, clip, frame) {
    this.clip = clip;
    this.#load(dataset, frame).catch(error => isAbort(error) || this.#become('failed', sentence(error.message)));
  }

  async #load(dataset, frame) {
    const { video, clip } = this;
    const { signal } = this.#closed;
    while (!await api('footage', { Dataset: dataset, Video: clip.Video }, signal)) {
      this.#become('converting', 'Converting the footage for the browser. Until then, these are the tracks alone.');
    }
    const on = (type, listener) => video.addEventListener(type, listener, { signal });
    on('error', () => this.#become('failed', 'This browser cannot play the footage, so these are the tracks alone.'));
    on('loadedmetadata', () => {
      if (this.#timeOf(frame) < video.duration) this.seek(frame);
      else this.#become('failed', 'The footage ends before these frames.');
    });
    on('seeked', () => this.#become('ready', ''));
    video.src = address('footage', { dataset, video: clip.Video });
  }

  #become(state, notice) {
    Object.assign(this, { state, notice });
    this.onchange();
  }

  // The middle of a frame, so that rounding cannot give its neighbour.
  #timeOf(frame) { return Math.max(0, (Math.floor(frame) - this.clip.StartFrame + 0.5) / this.clip.FPS); }

  seek(frame) { this.video.currentTime = this.#timeOf(frame); }

  get frame() { return this.clip.StartFrame + this.video.currentTime * this.clip.FPS; }

  /** run plays at a speed, or pauses at 0. */
  run(speed) {
    if (speed && this.video.playbackRate !== speed) this.video.playbackRate = speed;
    if (speed && this.video.paused) this.video.play().catch(() => {}); // a pause may overtake it
    if (!speed && !this.video.paused) this.video.pause();
  }

  close() {
    this.#closed.abort();
    this.video.removeAttribute('src');
    this.video.load();
  }
}
