// Tells how the script is doing: in the status line, at the line of an error, and in the log.
import type { Verdict } from "skulk";
import { find, html } from "./dom.js";
import type { Editor, Note } from "./editor.js";

const MOST_LOG_LINES = 40;
const MOST_MESSAGE_LETTERS = 400;

/** Finds the first "file:line" of this file in a message. */
function locate(message: string, file: string): { line: number; rest: string } | undefined {
  for (const { 0: all, 1: name, 2: line, index } of message.matchAll(/([\w-]+\.lua):(\d+):? ?/g)) {
    if (name === file) return { line: Number(line), rest: message.slice(index + all.length) };
  }
  return undefined;
}

export class Report {
  file = "";
  readonly #status = find("#status");
  readonly #log = find("#log");
  #unshownLog: string[] = [];
  #problemLine: number | undefined;

  constructor(private readonly editor: Editor) {
    this.#status.addEventListener("click", () => this.#problemLine && editor.goTo(this.#problemLine));
  }

  get hasProblem(): boolean {
    return this.#status.classList.contains("wrong");
  }

  /** Says that all is well. */
  clear(text: string): void {
    this.#problemLine = undefined;
    this.#status.textContent = text;
    this.#status.classList.remove("wrong");
    this.editor.showProblem(undefined);
  }

  /** Says something that is about no line. */
  complain(text: string): void {
    this.clear(text);
    this.#status.classList.add("wrong");
  }

  /** Shows an error of Skulk's, after what has come of it. */
  fail(outcome: string, error: string): void {
    const [message = ""] = error.slice(0, MOST_MESSAGE_LETTERS).split("\n");
    const place = locate(error, this.file);
    if (!place) return this.complain(`${outcome} ${message}`);

    const reason = locate(message, this.file)?.rest ?? message;
    this.complain(`${outcome} Line ${place.line}: ${reason}`);
    this.#problemLine = place.line;
    this.editor.showProblem({ line: place.line, message: reason });
  }

  /** Marks the line of each rule with why it does not hold, and of each wait with what that is for. */
  annotate(verdicts: Verdict[], colour: string): void {
    const notes = new Map<number, Note>();
    for (const { where, why, text, go } of verdicts) {
      const line = locate(where, this.file)?.line;
      if (line && !notes.has(line))
        notes.set(line, { line, text: go ? why : text, kind: go ? "rule" : "wait" });
    }
    this.editor.showNotes([...notes.values()], colour);
  }

  /** A script may print in every step, so lines wait for `showLog`. */
  log(message: string): void {
    if (this.#unshownLog.push(message.slice(0, MOST_MESSAGE_LETTERS)) > MOST_LOG_LINES)
      this.#unshownLog.shift();
  }

  showLog(): void {
    if (this.#unshownLog.length === 0) return;

    this.#log.append(...this.#unshownLog.splice(0).map((line) => html("li", {}, line)));
    while (this.#log.childElementCount > MOST_LOG_LINES) this.#log.firstElementChild?.remove();
    this.#log.scrollTop = this.#log.scrollHeight;
  }

  clearLog(): void {
    this.#unshownLog = [];
    this.#log.replaceChildren();
  }
}
