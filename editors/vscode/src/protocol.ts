// What the server adds to LSP, and what the extension and its panel tell each other.

import type { CodeAction } from 'vscode-languageclient';

/** The result of `lemmata/goal` and `lemmata/suggest`. */
export interface Advice {
  goal: { name: string; status: 'open' | 'closed' | 'undecided'; remaining: string };
  assumptions: string[];
  /** Set while the learner may still add suggestions. */
  learning: boolean;
  suggestions: Suggestion[];
}

export interface Suggestion {
  title: string;
  /** The instance, formula, condition or proof command. */
  text: string;
  closes: boolean;
  reasons?: Reason[];
  /** Absent if no edit is safe. */
  action?: CodeAction;
}

export interface Reason {
  lemma: string;
  statement: string;
  why: string;
}

export type ToPanel = { notice: string } | { advice: Advice; forSequent: boolean };

export type FromPanel = { kind: 'ready' } | { kind: 'apply'; action: CodeAction } | { kind: 'copy'; text: string };

/** One of the results of `lemmata/model`. */
export interface Model {
  name?: string;
  equivalent?: boolean;
  witness?: string;
  program?: string;
  diagram?: { edges?: unknown[] };
  /** The diagram for Graphviz, with its labels quoted. */
  dot?: string;
  notes?: string[];
}

export type ToDiagrams = { notice: string } | { models: Model[] };
