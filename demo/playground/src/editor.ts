// The editor, which also marks the line of an error, and the lines at which the chosen enemy waits.
import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  StreamLanguage,
  syntaxHighlighting,
} from "@codemirror/language";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { EditorState, type Extension, StateEffect, StateField, type Text } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
  WidgetType,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { complete } from "./completion.js";
import { html } from "./dom.js";

export interface Problem {
  /** Counts from 1. */
  line: number;
  message: string;
}

export interface Note {
  line: number;
  text: string;
  kind: "rule" | "wait";
}

const HIGHLIGHTS = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--purple)" },
  { tag: tags.string, color: "var(--green)" },
  { tag: tags.number, color: "var(--orange)" },
  { tag: tags.comment, color: "var(--faint)" },
  { tag: tags.standard(tags.variableName), color: "var(--blue)" },
]);

class ProblemMessage extends WidgetType {
  constructor(readonly message: string) {
    super();
  }

  override eq(other: ProblemMessage): boolean {
    return other.message === this.message;
  }

  toDOM(): HTMLElement {
    return html("div", { class: "problem-message" }, this.message);
  }
}

/** Decorations that move with the text until they are replaced. */
function makeLayer() {
  const replace = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (old, { effects, changes }) =>
      effects.find((effect) => effect.is(replace))?.value ?? old.map(changes),
    provide: (self) => EditorView.decorations.from(self),
  });
  return { replace, field };
}

// A wrapped line goes on this many letters further in. A comment goes on under its own text.
const [CODE_HANG, COMMENT_HANG, MOST_HANG] = [4, 3, 20];

const hangingIndents = EditorView.decorations.compute(["doc"], ({ doc }) => {
  const marks = [];
  for (let number = 1; number <= doc.lines; number++) {
    const { from, text } = doc.line(number);
    const code = text.trimStart();
    const hang = text.length - code.length + (code.startsWith("--") ? COMMENT_HANG : CODE_HANG);
    marks.push(
      Decoration.line({ attributes: { style: `--hang: ${Math.min(hang, MOST_HANG)}ch` } }).range(from),
    );
  }
  return Decoration.set(marks);
});

const problems = makeLayer();
const notes = makeLayer();

const EXTENSIONS: Extension = [
  lineNumbers(),
  highlightActiveLineGutter(),
  history(),
  EditorView.lineWrapping,
  hangingIndents,
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  autocompletion({ override: [complete], icons: false }),
  keymap.of([
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...historyKeymap,
    { key: "Tab", run: acceptCompletion },
    indentWithTab,
  ]),
  StreamLanguage.define(lua),
  syntaxHighlighting(HIGHLIGHTS),
  EditorView.theme({}, { dark: true }),
  EditorView.contentAttributes.of({ "aria-label": "The enemy's Lua" }),
  problems.field,
  notes.field,
];

function lineOf(doc: Text, number: number) {
  return doc.line(Math.max(1, Math.min(doc.lines, number)));
}

export class Editor {
  readonly #view: EditorView;
  #shownNotes = "";

  constructor(
    parent: HTMLElement,
    private readonly onEdit: () => void,
  ) {
    this.#view = new EditorView({ parent });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Starts on another script, with nothing to undo. */
  open(text: string): void {
    const listener = EditorView.updateListener.of(({ docChanged }) => docChanged && this.onEdit());
    this.#view.setState(EditorState.create({ doc: text, extensions: [EXTENSIONS, listener] }));
    this.#view.scrollDOM.scrollTo(0, 0);
    this.#shownNotes = "";
  }

  /** An edit that can be undone. */
  replace(text: string): void {
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert: text } });
  }

  goTo(line: number): void {
    const { to } = lineOf(this.#view.state.doc, line);
    this.#view.dispatch({
      selection: { anchor: to },
      effects: EditorView.scrollIntoView(to, { y: "center" }),
    });
    this.#view.focus();
  }

  showProblem(problem: Problem | undefined): void {
    const marks = [];
    if (problem) {
      const { from, to } = lineOf(this.#view.state.doc, problem.line);
      marks.push(Decoration.line({ class: "problem" }).range(from));
      marks.push(
        Decoration.widget({ widget: new ProblemMessage(problem.message), block: true, side: 1 }).range(to),
      );
    }
    this.#view.dispatch({ effects: problems.replace.of(Decoration.set(marks, true)) });
  }

  showNotes(list: Note[], colour: string): void {
    const key = JSON.stringify([list, colour]);
    if (key === this.#shownNotes || this.#view.composing) return;
    this.#shownNotes = key;

    const marks = list.map(({ line, text, kind }) => {
      const attributes = { class: kind, "data-note": text, style: `--colour: ${colour}` };
      return Decoration.line({ attributes }).range(lineOf(this.#view.state.doc, line).from);
    });
    this.#view.dispatch({ effects: notes.replace.of(Decoration.set(marks, true)) });
  }
}
