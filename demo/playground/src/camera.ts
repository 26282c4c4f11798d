// Maps the level to the canvas. It shows all of the level, unless bodies would then be too small; it then follows one.
import type { Place } from "./cast.js";

// In pixels.
const [MARGIN_ACROSS, MARGIN_DOWN] = [16, 46];
const SMALLEST_RADIUS = 3.8;
const CLOSE_RADIUS = 6.5;

// The share of the view, about its middle, in which the followed body moves freely.
const FREE_SHARE = 0.35;
const CATCHING_UP_PER_SECOND = 5;

export class Camera {
  width = 1;
  height = 1;
  /** Pixels for a unit of the level. */
  scale = 1;
  #centre: Place | undefined;

  constructor(
    private readonly low: Place,
    private readonly high: Place,
    private readonly bodyRadius: number,
  ) {}

  update(width: number, height: number, followed: Place, dt: number): void {
    const { low, high } = this;
    const whole = Math.min(
      (width - 2 * MARGIN_ACROSS) / (high.x - low.x),
      (height - 2 * MARGIN_DOWN) / (high.y - low.y),
    );
    const fits = whole * this.bodyRadius >= SMALLEST_RADIUS;
    this.scale = fits ? whole : CLOSE_RADIUS / this.bodyRadius;
    this.width = width;
    this.height = height;

    const centre = this.#centre ?? followed;
    const share = Math.min(1, CATCHING_UP_PER_SECOND * dt);
    const follow = (axis: "x" | "y", pixels: number, margin: number) => {
      const free = (FREE_SHARE * pixels) / 2 / this.scale;
      const wanted = clamp(centre[axis], followed[axis] - free, followed[axis] + free);
      const half = Math.min((pixels / 2 - margin) / this.scale, (high[axis] - low[axis]) / 2);
      return clamp(centre[axis] + (wanted - centre[axis]) * share, low[axis] + half, high[axis] - half);
    };
    this.#centre = { x: follow("x", width, MARGIN_ACROSS), y: follow("y", height, MARGIN_DOWN) };
  }

  toScreen({ x, y }: Place): Place {
    const centre = this.#centre ?? this.low;
    return {
      x: this.width / 2 + (x - centre.x) * this.scale,
      y: this.height / 2 + (y - centre.y) * this.scale,
    };
  }

  toLevel({ x, y }: Place): Place {
    const origin = this.toScreen({ x: 0, y: 0 });
    return { x: (x - origin.x) / this.scale, y: (y - origin.y) / this.scale };
  }

  shows({ x, y }: Place, margin = 0): boolean {
    return x > -margin && y > -margin && x < this.width + margin && y < this.height + margin;
  }
}

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}
