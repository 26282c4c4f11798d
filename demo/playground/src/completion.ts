// Completes the names of Skulk's functions, with their parameters and their comments.
import type { CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { words } from "./catalogue.js";

// What stands before the name says whose it is. Any other method is taken for an agent's.
const OWNERS: [RegExp, string][] = [
  [/\bwhen\.$/, "when."],
  [/\btree\.$/, "tree."],
  [/\bskulk\.$/, "skulk."],
  [/\bworld:$/, "World:"],
  [/\bwhen\..*[)"]:$/, "Condition:"],
  [/\b(position|velocity|facing):$/, "Vector:"],
  [/\w:$/, "Agent:"],
];

export function complete(context: CompletionContext): CompletionResult | null {
  const name = context.matchBefore(/[.:]\w*/);
  if (!name) return null;

  const from = name.from + 1;
  const before = context.state.sliceDoc(context.state.doc.lineAt(from).from, from);
  const owner = OWNERS.find(([pattern]) => pattern.test(before))?.[1];
  if (!owner || before.includes("--")) return null;

  const options = (words[owner] ?? []).map((word) => ({
    ...word,
    info: word.info.replaceAll("`", "") || undefined,
  }));
  return { from, options, validFor: /^\w*$/ };
}
