import { address, api, isAbort } from '../lib/api.js';
import { sentence } from '../lib/format.js';

/** Footage is the video behind one clip. Until it is ready, and if it fails, the stage plays the tracks alone. */
export class Footage {
  state = 'loading'; // or converting, ready, failed
  notice = '';
  onchange = () => {};
  video = Object.assign(document.createElement('video'), { muted: true, playsInline: true, preload: 'auto' });
  #closed = new AbortController();
  #wanted; // the frame to show, which can change while it loads
  #times; // the middle of the picture of each of the clip's frames

  constructor(dataset, clip, frame) {
    this.clip = clip;
    this.#wanted = frame;
    this.#load(dataset).catch(error => isAbort(error) || this.#become('failed', sentence(error.message)));
  }

  async #load(dataset) {
    const { video, clip } = this;
    const { signal } = this.#closed;
    while (!(this.#times = await api('footage', { Dataset: dataset, Video: clip.Video, First: clip.First, Last: clip.Last }, signal))) {
      this.#become('converting', 'Converting the footage for the browser. Until then, these are the tracks alone.');
    }
    const on = (type, listener) => video.addEventListener(type, listener, { signal });
    on('error', () => this.#become('failed', 'This browser cannot play the footage, so these are the tracks alone.'));
    on('loadedmetadata', () => {
      if (this.#wanted - clip.First < this.#times.length) this.seek(this.#wanted);
      else this.#become('failed', 'The footage ends before these frames.');
    });
    on('seeked', () => this.#become('ready', ''));
    video.src = address('footage', { dataset, video: clip.Video });
  }

  #become(state, notice) {
    Object.assign(this, { state, notice });
    this.onchange();
  }

  seek(frame) {
    const times = this.#times;
    this.#wanted = frame;
    if (this.state === 'failed' || !this.video.readyState) return;
    this.video.currentTime = times[Math.max(0, Math.min(Math.floor(frame) - this.clip.First, times.length - 1))];
  }

  get frame() {
    const times = this.#times, now = this.video.currentTime;
    const next = times.findIndex(time => time > now), at = next < 0 ? times.length - 1 : Math.max(0, next - 1);
    const between = next > 0 ? times[next] - times[at] : 1 / this.clip.FPS;
    return this.clip.First + at + 0.5 + (now - times[at]) / between;
  }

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
