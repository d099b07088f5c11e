import { api, isAbort, unlessRefused } from '../lib/api.js';
import { renewable } from '../lib/signals.js';
import { complain } from '../lib/states.js';
import { Footage } from '../player/footage.js';
import { labelsOn, leading } from './task.js';

const notReady = '55000'; // the SQLSTATE of a task that has nothing to go on

/**
 * Lesson is the conversation with a task. While a segment plays, it fetches the one that would follow
 * a no and the one that would follow a yes, so that an answer is met at once, however long learning takes.
 *
 * It tells its view: wait(), show(clip, footage), propose(marks), foreseen(), labels(), progress(progress), finish(progress), fail(error).
 */
export class Lesson {
  labels = [];
  clip; // that an answer would be for
  #forks = {}; // by answer: {clip, footage}, with a clip of null if no question would follow
  #undoable = [];
  #writes = Promise.resolve();
  #unsaved = 0;

  constructor(task, view, signal) {
    Object.assign(this, { task, view, nextTurn: renewable(signal) });
    addEventListener('beforeunload', event => this.#unsaved && event.preventDefault(), { signal });
    signal.addEventListener('abort', () => this.#dropForks());
  }

  labelOf(clip) { return leading(labelsOn(this.labels, clip), clip); }

  /** ask shows the task's next question. */
  ask() { return this.#turn(turn => this.#next(turn)); }

  /** review shows a segment, whether or not it has a label. */
  review(segment) { return this.#turn(turn => this.#open(segment, turn)); }

  answer(answer, mark) {
    const { clip } = this;
    if (!clip) return;
    const segment = clip.Segment.Name;
    const earlier = this.labelOf(clip);
    if (earlier && answer === 'skip') {
      this.ask();
      return;
    }
    // After a skip any good question will do.
    const way = answer === 'skip' && this.#forks.no?.clip ? 'no' : answer;
    const fork = this.#forks[way];
    delete this.#forks[way];
    const step = { segment, earlier: labelsOn(this.labels, clip) };
    this.#undoable.push(step);
    const said = answer === 'yes' ? mark : { Objects: [], Frames: [] };
    const label = { Segment: segment, Positive: answer === 'yes', Skipped: answer === 'skip', Source: 'asked', ...said };
    const stored = this.#store(segment, [label], { Answer: answer, ...said, Corrects: earlier?.Positive ? earlier.Objects : [] });
    this.#turn(async turn => {
      if (fork?.clip) this.#show(fork.clip, fork.footage);
      if (await stored) return this.#next(turn);
      this.#undoable = this.#undoable.filter(other => other !== step);
      turn.throwIfAborted();
      return this.#show(clip);
    });
  }

  /** undo takes back the last answer, also one from before a reload, and shows its segment again. */
  undo() {
    const last = this.labels.findLast(label => !label.Elsewhere);
    const { segment, earlier } = this.#undoable.pop() ?? { segment: last?.Segment, earlier: this.labels.filter(label => label !== last && label.Segment === last?.Segment) };
    if (!segment) return;
    const stored = this.#store(segment, earlier, { Answer: 'none', Restore: earlier });
    this.#turn(async turn => {
      await stored;
      await this.#open(segment, turn);
    });
  }

  /** A turn puts a segment on the stage, and then uses the time in which it is watched. A later turn ends it. */
  async #turn(begin) {
    const turn = this.nextTurn();
    this.clip = undefined;
    this.#dropForks();
    this.view.wait();
    try {
      await begin(turn);
      if (this.clip) this.view.propose(await this.#call('propose', { Segment: this.clip.Segment.Name }, turn).catch(unlessRefused) ?? []);
      const progress = await this.#call('progress', {}, turn);
      this.view.progress(progress);
      if (!this.clip) this.view.finish(progress);
      else if (!this.labelOf(this.clip)) await this.#foresee(turn);
    } catch (error) {
      if (isAbort(error)) return;
      if (this.clip) complain(error);
      else this.view.fail(error);
    }
  }

  // A call is left to finish when its turn ends: the server would lose what it has learned.
  async #call(name, request, turn) {
    turn.throwIfAborted();
    const response = await api(name, { ...this.task, ...request });
    turn.throwIfAborted();
    return response;
  }

  async #next(turn) {
    await this.#writes;
    const clip = await this.#call('next', {}, turn).catch(error => {
      if (error.code === notReady && !this.labels.some(label => label.Positive)) return null;
      throw error;
    });
    if (clip && !this.clip) this.#show(clip);
  }

  async #open(segment, turn) {
    this.#show(await api('clip', { Dataset: this.task.Dataset, Segment: segment }, turn));
  }

  #show(clip, footage) {
    this.clip = clip;
    this.view.show(clip, footage);
  }

  async #foresee(turn) {
    for (const answer of ['no', 'yes']) {
      const request = { If: { Segment: this.clip.Segment.Name, Positive: answer === 'yes' } };
      const clip = await this.#call('next', request, turn).catch(() => turn.throwIfAborted()); // the answer itself will tell
      this.#forks[answer] = { clip, footage: clip?.HasFootage ? new Footage(this.task.Dataset, clip, clip.First) : undefined };
    }
    this.view.foreseen();
  }

  #dropForks() {
    Object.values(this.#forks).forEach(fork => fork.footage?.close());
    this.#forks = {};
  }

  #list(labels) {
    this.labels = labels;
    this.view.labels();
  }

  /** store shows a segment's labels at once, sends a request after those before it, and resolves to whether it was kept. */
  #store(segment, labels, request) {
    const before = this.labels.filter(label => label.Segment === segment);
    const put = own => this.#list([...this.labels.filter(label => label.Segment !== segment && !own.includes(label)), ...own]);
    put(labels);
    this.#unsaved++;
    this.#writes = this.#writes.then(async () => {
      try {
        await api('label', { ...this.task, Segment: segment, Source: 'asked', ...request });
        const stored = this.#unsaved === 1 && await api('labels', this.task).catch(unlessRefused); // it may have revised others
        if (stored && this.#unsaved === 1) this.#list(stored);
        return true;
      } catch (error) {
        put(before);
        complain(Object.assign(error, { message: `the answer for ${segment} was not stored: ${error.message}` }));
        return false;
      } finally {
        this.#unsaved--;
      }
    });
    return this.#writes;
  }
}
