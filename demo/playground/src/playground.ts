// Ties the editor to the scene, and plays the frames.
import { type Skulk, SkulkError } from "skulk";
import { distance, nearest, type Place } from "./cast.js";
import { type Enemy, fileOf, shippedText } from "./catalogue.js";
import { type Controlled, Controls } from "./controls.js";
import { find } from "./dom.js";
import { Editor } from "./editor.js";
import { Game, type Listener } from "./game.js";
import { Inspector } from "./inspector.js";
import { writeFragment } from "./link.js";
import { COLOURS } from "./palette.js";
import { Report } from "./report.js";
import { type Layers, Stage } from "./stage.js";

const MILLISECONDS_AFTER_TYPING = 200;
const SECONDS_BETWEEN_PANELS = 0.1;

// A slow frame slows the scene down, and does not make the next one slower still.
const LONGEST_STEP = 1 / 20;

// How far from a body a click or a tap may be.
const PICKING_PIXELS = 14;

const OLD_CODE_PLAYS = "The old code plays on.";

/** All that starts afresh with a scene. */
interface Play {
  game: Game;
  stage: Stage;
  inspector: Inspector;
}

export class Playground implements Controlled, Listener {
  readonly layers: Layers = { rings: true, senses: true, paths: true, labels: true, mesh: false };
  readonly editor = new Editor(find("#editor"), () => this.#noteEdit());
  readonly report = new Report(this.editor);
  isPaused = false;

  readonly #canvas = find<HTMLCanvasElement>("#stage canvas");
  readonly #controls = new Controls(this.#canvas, this);
  #play: Play;
  #editTimer = 0;
  #untilPanels = 0;

  constructor(
    private readonly skulk: Skulk,
    enemy: Enemy,
    text: string,
  ) {
    this.#play = this.#open(enemy, text);
  }

  get enemy(): Enemy {
    return this.#play.game.enemy;
  }

  // Scenes.

  /** Goes over to another enemy, or to the script of a link. */
  open(enemy: Enemy, text: string): void {
    const old = this.#play.game;
    this.#play = this.#open(enemy, text);
    old.world.close();
  }

  restart(): void {
    const old = this.#play.game;
    this.#play = this.#start(old.enemy, [this.editor.text, old.runningText]);
    old.world.close();
  }

  #open(enemy: Enemy, text: string): Play {
    clearTimeout(this.#editTimer);
    this.editor.open(text);
    this.report.file = find("#file").textContent = fileOf(enemy);
    find<HTMLSelectElement>("#enemy").value = enemy.name;
    find("#revert").hidden = text === shippedText(enemy);
    return this.#start(enemy, [this.editor.text]);
  }

  /** Starts with the first of the texts that has no error, or else with the shipped script. */
  #start(enemy: Enemy, texts: string[]): Play {
    this.report.clear("Edit the script. It applies as you type.");
    this.report.clearLog();

    let game: Game | undefined;
    for (const text of texts) {
      try {
        game ??= new Game(this.skulk, enemy, text, this);
      } catch (error) {
        if (!(error instanceof SkulkError)) throw error;
        if (!this.report.hasProblem) this.report.fail(OLD_CODE_PLAYS, error.message);
      }
    }
    game ??= new Game(this.skulk, enemy, shippedText(enemy), this);

    const stage = new Stage(this.#canvas, game);
    this.#controls.showAbilities(game.player.abilities);
    this.#untilPanels = 0;
    game.step(0);
    return { game, stage, inspector: new Inspector(game) };
  }

  // Edits.

  #noteEdit(): void {
    clearTimeout(this.#editTimer);
    this.#editTimer = setTimeout(() => this.#applyEdit(), MILLISECONDS_AFTER_TYPING);
  }

  #applyEdit(): void {
    const { text } = this.editor;
    const error = this.#play.game.edit(text);
    if (error === undefined) this.report.clear("Applied. The enemies go on from where they were.");
    else this.report.fail(OLD_CODE_PLAYS, error);

    find("#revert").hidden = text === shippedText(this.enemy);
    void this.updateLink();
  }

  /** Puts the script into the page's address, and gives that. */
  async updateLink(): Promise<string> {
    history.replaceState(null, "", await writeFragment(this.enemy, this.editor.text));
    return location.href;
  }

  log(message: string): void {
    this.report.log(message);
  }

  fault(message: string): void {
    if (!this.report.hasProblem)
      this.report.fail("An error has stopped an agent until your next edit.", message);
  }

  // The player.

  point(pixel: Place | undefined): void {
    const { game, stage } = this.#play;
    if (pixel) game.player.walkTo(stage.camera.toLevel(pixel));
    else game.player.letGo();
  }

  press(pixel: Place): void {
    const { game, stage, inspector } = this.#play;
    const place = stage.camera.toLevel(pixel);
    const look = nearest(game.cast.living(game.enemy.name), place);
    if (look && distance(look, place) < look.radius + PICKING_PIXELS / stage.camera.scale)
      inspector.pin(look.agent);
  }

  use(index: number, pixel: Place | undefined): void {
    const { game, stage, inspector } = this.#play;
    const { x, y } = pixel ? stage.camera.toLevel(pixel) : (inspector.chosen ?? game.player.agent).position;
    const ability = game.player.abilities[index];
    if (ability) game.player.use(ability, this.skulk.vec(x, y));
  }

  // Frames.

  frame(seconds: number): void {
    if (this.#play.game.isOver) this.restart();
    const { game, stage, inspector } = this.#play;
    const dt = Math.min(seconds, LONGEST_STEP);

    if (!this.isPaused) {
      if (this.#controls.pixel) this.point(this.#controls.pixel);
      game.step(dt);
    }
    inspector.choose();
    stage.paint(this.layers, inspector.chosen, dt);

    this.#untilPanels -= seconds;
    if (this.#untilPanels > 0) return;
    this.#untilPanels = SECONDS_BETWEEN_PANELS;

    // The lines of code that is not running are not those of the editor.
    const verdicts = inspector.show();
    const colour = game.cast.lookOf(inspector.chosen)?.colour ?? COLOURS.grey;
    this.report.annotate(this.editor.text === game.runningText ? verdicts : [], colour);
    this.report.showLog();
  }
}
