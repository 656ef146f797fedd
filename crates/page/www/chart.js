// Paints a plot on a canvas, in the colours of the page, and says what lies at a point of it.

/** @import { Plot } from "./replies.js" */

/**
 * @typedef {{from: number, to: number}} Range
 * @typedef {{x: Range, y: Range}} View what is shown, in the plot's own numbers
 * @typedef {{x: number, y: number, width: number, height: number, count: number}} Mark a dot, or a bin that holds several
 */

/** The room for the labels, in pixels. */
const MARGINS = { left: 58, right: 14, top: 24, bottom: 42 };
/** Labels on the axes are at least so many pixels apart. */
const ACROSS_GAP = 80;
const UPRIGHT_GAP = 32;
/** The radius of a dot in pixels, however close or far the view is. */
const DOT = { least: 1, most: 5 };
const CROSS = 4;
/** The pointer finds a mark within so many pixels. */
const REACH = 24;

/**
 * The dots or the bins of a plot.
 * @param {Plot} plot
 * @returns {Mark[]}
 */
export function marksOf({ marks }) {
  if ("dots" in marks) return marks.dots.map(([x, y]) => ({ x, y, width: 1, height: 1, count: 1 }));
  const { bin, columns, counts } = marks.bins;
  const [width, height] = bin;
  const all = counts.map((count, index) => ({ x: (index % columns) * width, y: Math.floor(index / columns) * height, width, height, count }));
  return all.filter(({ count }) => count > 0);
}

/**
 * Round whole numbers in a range, of which there are at most about `count`.
 * @param {Range} range
 * @param {number} count
 */
function ticks({ from, to }, count) {
  const rough = Math.max(1, (to - from) / Math.max(count, 1));
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, index) => (first + index) * step);
}

/** A plot as it is seen on a canvas. */
export class Chart {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Plot} plot
   * @param {Mark[]} marks
   * @param {View} view
   */
  constructor(canvas, plot, marks, view) {
    this.canvas = canvas;
    this.plot = plot;
    this.marks = marks;
    this.view = view;
    this.width = canvas.clientWidth - MARGINS.left - MARGINS.right;
    this.height = canvas.clientHeight - MARGINS.top - MARGINS.bottom;
    /** Pixels for a step of 1. */
    this.scale = { x: this.width / (view.x.to - view.x.from), y: this.height / (view.y.to - view.y.from) };
  }

  /** @param {number} x */
  left = (x) => MARGINS.left + (x - this.view.x.from) * this.scale.x;

  /** @param {number} y */
  top = (y) => MARGINS.top + (this.view.y.to - y) * this.scale.y;

  /**
   * The plot's own numbers at a pixel.
   * @param {number} left
   * @param {number} top
   */
  numbersAt = (left, top) => ({
    x: this.view.x.from + (left - MARGINS.left) / this.scale.x,
    y: this.view.y.to - (top - MARGINS.top) / this.scale.y,
  });

  /**
   * The mark that is nearest to a pixel, if one is within reach.
   * @param {number} left
   * @param {number} top
   */
  markAt(left, top) {
    let nearest = null;
    let least = REACH;
    for (const mark of this.marks) {
      const distance = Math.hypot(this.left(mark.x + (mark.width - 1) / 2) - left, this.top(mark.y + (mark.height - 1) / 2) - top);
      if (distance < least) [nearest, least] = [mark, distance];
    }
    return nearest;
  }

  /**
   * Paints it all.
   * @param {Mark[]} ringed the marks that stand out
   */
  paint(ringed) {
    const { canvas } = this;
    const pen = canvas.getContext("2d");
    if (!pen || this.width <= 0) return;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(canvas);
    /** @param {string} name */
    const use = (name) => (pen.fillStyle = pen.strokeStyle = style.getPropertyValue(name));
    use("--quiet");
    pen.font = `13px ${style.fontFamily}`;
    this.paintAxes(pen);

    pen.beginPath();
    pen.rect(MARGINS.left, MARGINS.top, this.width, this.height);
    pen.clip();
    use("--line");
    if (this.plot.preperiod > 0) pen.fillRect(0, 0, Math.max(0, this.left(this.plot.preperiod - 0.5)), canvas.clientHeight);
    use("--ink");
    this.paintMarks(pen);
    use("--accent");
    pen.lineWidth = 2;
    this.paintCrosses(pen);
    for (const { x, y, width, height } of ringed) {
      pen.beginPath();
      pen.arc(this.left(x + (width - 1) / 2), this.top(y + (height - 1) / 2), DOT.most + 3, 0, 2 * Math.PI);
      pen.stroke();
    }
  }

  /** @param {CanvasRenderingContext2D} pen */
  paintAxes(pen) {
    const { axes, levels, lowest } = this.plot;
    const bottom = MARGINS.top + this.height;
    pen.strokeRect(MARGINS.left - 0.5, MARGINS.top - 0.5, this.width + 1, this.height + 1);
    pen.textBaseline = "middle";
    pen.fillText(axes[1], 0, MARGINS.top / 2 - 2);
    pen.textAlign = "center";
    pen.fillText(axes[0], MARGINS.left + this.width / 2, bottom + 32);
    for (const x of ticks(this.view.x, this.width / ACROSS_GAP)) {
      const half = pen.measureText(String(x)).width / 2;
      pen.fillText(String(x), Math.min(this.left(x), this.canvas.clientWidth - half), bottom + 13);
    }
    pen.textAlign = "right";
    const heights = { from: this.view.y.from + lowest, to: this.view.y.to + lowest };
    for (const y of ticks(heights, this.height / UPRIGHT_GAP)) {
      pen.fillText(levels?.[y] ?? String(y), MARGINS.left - 6, this.top(y - lowest), MARGINS.left - 6);
    }
  }

  /** @param {CanvasRenderingContext2D} pen */
  paintMarks(pen) {
    const radius = Math.min(DOT.most, Math.max(DOT.least, this.scale.x * 0.4, this.plot.plane ? 2 : 0));
    const fullest = this.marks.reduce((most, { count }) => Math.max(most, count), 1);
    for (const { x, y, width, height, count } of this.marks) {
      if (x + width < this.view.x.from || x > this.view.x.to) continue;
      if (width > 1) {
        pen.globalAlpha = 0.35 + (0.65 * count) / fullest;
        pen.fillRect(this.left(x - 0.5), this.top(y + height - 0.5), width * this.scale.x + 0.5, height * this.scale.y);
      } else if (radius === DOT.least) {
        pen.fillRect(this.left(x) - radius, this.top(y) - radius, 2 * radius, 2 * radius);
      } else {
        pen.beginPath();
        pen.arc(this.left(x), this.top(y), radius, 0, 2 * Math.PI);
        pen.fill();
      }
    }
    pen.globalAlpha = 1;
  }

  /** @param {CanvasRenderingContext2D} pen */
  paintCrosses(pen) {
    pen.beginPath();
    for (const [x, y] of this.plot.rare) {
      for (const slant of [CROSS, -CROSS]) {
        pen.moveTo(this.left(x) - CROSS, this.top(y) - slant);
        pen.lineTo(this.left(x) + CROSS, this.top(y) + slant);
      }
    }
    pen.stroke();
  }
}
