// Draws on the canvas in pixels, and keeps labels from covering one another.
import type { Camera } from "./camera.js";
import type { Place } from "./cast.js";

interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

const LABEL_HEIGHT = 17;
const LABEL_PADDING = 5;
const MOST_LABEL_LETTERS = 48;

function overlap(a: Box, b: Box): boolean {
  return (
    a.left < b.left + b.width &&
    b.left < a.left + a.width &&
    a.top < b.top + b.height &&
    b.top < a.top + a.height
  );
}

/** It lasts for one frame. */
export class Pen {
  readonly #taken: Box[] = [];

  constructor(
    readonly context: CanvasRenderingContext2D,
    readonly camera: Camera,
  ) {
    context.font = "600 11.5px Inter, sans-serif";
    context.textAlign = "center";
    context.textBaseline = "middle";
    context.lineCap = context.lineJoin = "round";
  }

  /** Runs `draw` with these settings, in the level's own units. A `lineWidth` is still in pixels. */
  inLevel(
    settings: Partial<CanvasRenderingContext2D>,
    draw: (context: CanvasRenderingContext2D) => void,
  ): void {
    const { context, camera } = this;
    const origin = camera.toScreen({ x: 0, y: 0 });
    context.save();
    context.transform(camera.scale, 0, 0, camera.scale, origin.x, origin.y);
    Object.assign(context, settings, { lineWidth: (settings.lineWidth ?? 1) / camera.scale });
    draw(context);
    context.restore();
  }

  disc({ x, y }: Place, radius: number, colour: string): void {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    this.context.fillStyle = colour;
    this.context.fill();
  }

  ring({ x, y }: Place, radius: number, colour: string, width: number, dashes: number[] = []): void {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    this.#stroke(colour, width, dashes);
  }

  line(from: Place, to: Place, colour: string, width: number, dashes: number[] = []): void {
    this.context.beginPath();
    this.context.moveTo(from.x, from.y);
    this.context.lineTo(to.x, to.y);
    this.#stroke(colour, width, dashes);
  }

  #stroke(colour: string, width: number, dashes: number[]): void {
    this.context.strokeStyle = colour;
    this.context.lineWidth = width;
    this.context.setLineDash(dashes);
    this.context.stroke();
    this.context.setLineDash([]);
  }

  text({ x, y }: Place, text: string, colour: string): void {
    this.context.fillStyle = colour;
    this.context.fillText(text.slice(0, MOST_LABEL_LETTERS), x, y + 0.5);
  }

  /** Keeps labels off a body. */
  reserve({ x, y }: Place, radius: number): void {
    this.#taken.push({ left: x - radius, top: y - radius, width: 2 * radius, height: 2 * radius });
  }

  /** Keeps labels out from under an element that lies over the canvas. */
  avoid({ offsetLeft, offsetTop, offsetWidth, offsetHeight }: HTMLElement): void {
    this.#taken.push({ left: offsetLeft, top: offsetTop, width: offsetWidth, height: offsetHeight });
  }

  /** Puts a label at the first of the places that is free and in view, if any is. */
  label(text: string, colour: string, places: (halfWidth: number, halfHeight: number) => Place[]): void {
    const { context, camera } = this;
    const width = context.measureText(text.slice(0, MOST_LABEL_LETTERS)).width + 2 * LABEL_PADDING;

    for (const place of places(width / 2, LABEL_HEIGHT / 2)) {
      const box = { left: place.x - width / 2, top: place.y - LABEL_HEIGHT / 2, width, height: LABEL_HEIGHT };
      const isInView =
        camera.shows({ x: box.left, y: box.top }) &&
        camera.shows({ x: box.left + width, y: box.top + box.height });
      if (!isInView || this.#taken.some((other) => overlap(box, other))) continue;

      this.#taken.push(box);
      context.beginPath();
      context.roundRect(box.left, box.top, width, box.height, 4);
      context.fillStyle = "#12151cc8";
      context.fill();
      this.text(place, text, colour);
      return;
    }
  }
}
