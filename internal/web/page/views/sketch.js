const grip = 9; // CSS pixels within which a point is caught

/**
 * Sketch places and moves points on a stage, by pointer or by keys. It edits the paths that it is given,
 * in the video's pixels or a map's metres, and new points go on the last of them.
 */
export class Sketch {
  #paths;
  #held;
  #cross; // where Space would put a point, once an arrow has been pressed

  constructor(stage) {
    this.stage = stage;
    const { canvas } = stage;
    canvas.addEventListener('pointerdown', event => this.#press(event));
    canvas.addEventListener('pointermove', event => this.#drag(event));
    canvas.addEventListener('pointerup', () => this.#release());
    canvas.addEventListener('keydown', event => this.#key(event));
  }

  /** edit calls onchange whenever points are added or removed or have moved, and onfinish on Enter. */
  edit(paths, { onchange, onfinish }) {
    Object.assign(this, { onchange, onfinish });
    this.#begin(paths);
    this.stage.canvas.focus({ preventScroll: true });
  }

  stop() { this.#begin(undefined); }

  #begin(paths) {
    [this.#paths, this.#held, this.#cross] = [paths, undefined, undefined];
    this.stage.canvas.classList.toggle('sketching', Boolean(paths));
    this.stage.canvas.tabIndex = paths ? 0 : -1;
    this.stage.redraw();
  }

  paint(pen, view, color) {
    Object.assign(pen, { fillStyle: color, strokeStyle: '#11141b', lineWidth: 2 });
    for (const { x, y } of this.#paths?.flat() ?? []) {
      pen.beginPath();
      pen.arc(...view.place(x, y), 5.5, 0, 2 * Math.PI);
      pen.fill();
      pen.stroke();
    }
    if (!this.#cross) return;
    const [x, y] = view.place(this.#cross.x, this.#cross.y);
    pen.fillStyle = '#fff';
    pen.fillRect(x - 12, y - 0.5, 24, 1);
    pen.fillRect(x - 0.5, y - 12, 1, 24);
  }

  #pixelAt(event) { return rounded(this.stage.view.pixel(event.offsetX, event.offsetY), this.stage.view); }

  #add(point) {
    this.#paths.at(-1).push(point);
    this.#changed();
  }

  #changed() {
    this.stage.redraw();
    this.onchange();
  }

  #press(event) {
    if (!this.#paths || event.button !== 0) return;
    const at = this.#pixelAt(event);
    this.#held = this.#paths.flat().find(p => Math.hypot(p.x - at.x, p.y - at.y) * this.stage.view.scale < grip);
    if (this.#held) this.stage.canvas.setPointerCapture(event.pointerId);
    else this.#add(at);
  }

  #drag(event) {
    if (!this.#held) return;
    Object.assign(this.#held, this.#pixelAt(event));
    this.stage.redraw();
  }

  #release() {
    if (this.#held) this.#changed();
    this.#held = undefined;
  }

  #key(event) {
    if (!this.#paths) return;
    const { x, y, width, height } = this.stage.bounds;
    const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    const cross = this.#cross ?? { x: x + width / 2, y: y + height / 2 };
    if (move) {
      const step = (event.shiftKey ? 1 : 20) / this.stage.view.scale;
      const within = (value, from, length) => Math.max(from, Math.min(from + length, value));
      this.#cross = { x: within(cross.x + step * move[0], x, width), y: within(cross.y + step * (this.stage.above ? -move[1] : move[1]), y, height) };
      this.stage.redraw();
    } else if (event.key === ' ') {
      this.#add(rounded(this.#cross = cross, this.stage.view));
    } else if (event.key === 'Backspace') {
      this.#paths.at(-1).pop();
      this.#changed();
    } else if (event.key === 'Enter') {
      this.onfinish();
    } else {
      return;
    }
    event.preventDefault();
  }
}

/** rounded keeps the decimals that a view can tell apart. */
function rounded({ x, y }, view) {
  const decimals = Math.max(0, Math.ceil(Math.log10(view.scale)) + 1);
  return { x: +x.toFixed(decimals), y: +y.toFixed(decimals) };
}
