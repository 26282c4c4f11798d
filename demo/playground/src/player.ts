// The hero, which follows the pointer. While the pointer is elsewhere, its own script plays it.
import type { Agent, Vector, World } from "skulk";
import { distance, type Place } from "./cast.js";

// The hero cannot die, since that would interrupt whoever is editing.
const HEALTH = 1e9;

// Each new destination asks for a path.
const SECONDS_BETWEEN_ORDERS = 0.08;

export class Player {
  readonly agent: Agent;
  /** The events that the hero's script takes with a point: "attack", and those of its field `abilities`. */
  readonly abilities: string[];

  #goal: Place | undefined;
  #orderedGoal: Place | undefined;
  #orderedAt = -Infinity;
  #isControlled = false;

  constructor(private readonly world: World) {
    const [low, high] = world.bounds();
    this.agent =
      world.find("Player")[0] ??
      world.spawn({ behaviour: "hero", at: world.snap([(low.x + high.x) / 2, high.y], 1) });
    this.agent.health = HEALTH;

    const { abilities } = this.agent;
    this.abilities = ["attack", ...(Array.isArray(abilities) ? abilities.map(String) : [])];
  }

  walkTo(point: Place): void {
    if (!this.#goal || distance(point, this.#goal) > this.agent.radius / 4) this.#goal = point;
    if (this.#isControlled || !this.agent.exists) return;

    this.#isControlled = true;
    this.agent.send("take_control");
  }

  /** Hands the hero back to its script. */
  letGo(): void {
    const { behaviour, exists } = this.agent;
    const start = behaviour && this.world.diagram(behaviour).states[0]?.start;
    if (this.#isControlled && exists && start) this.agent.go(start);

    this.#isControlled = false;
    this.#goal = undefined;
  }

  use(ability: string, at: Vector): void {
    if (this.agent.exists) this.agent.send(ability, at);
  }

  // The script hears of its loss of control only in a step, and stops the hero then. So orders come after that.
  afterStep(): void {
    const isDue =
      this.#goal !== this.#orderedGoal && this.world.time >= this.#orderedAt + SECONDS_BETWEEN_ORDERS;
    if (!this.#goal || !isDue || !this.agent.exists) return;

    this.agent.setDestination(this.#goal);
    this.#orderedGoal = this.#goal;
    this.#orderedAt = this.world.time;
  }
}
