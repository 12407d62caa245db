// What SQLite's plan for a query says about its cost.
import type { Database } from 'better-sqlite3';
import { IDS, KEYS, OFFSETS, PIECES } from './numbered-views.ts';

export interface Step {
  id: number;
  parent: number;
  detail: string;
}

export const planOf = (database: Database, query: string): Step[] =>
  database.prepare<[], Step>(`EXPLAIN QUERY PLAN ${query}`).all();

const isRead = ({ detail }: Step): boolean => /^(SEARCH|SCAN) /.test(detail);
const reads = (step: Step | undefined, alias: string): boolean =>
  step !== undefined && isRead(step) && step.detail.split(' ')[1] === alias;

/** A virtual table has no index, so a join or a recursion over it would take quadratic time. */
export function rereadsVirtualTable(plan: Step[]): boolean {
  const steps = plan.filter(isRead);
  return steps.length > 1 && steps.some(({ detail }) => detail.includes('VIRTUAL TABLE'));
}

function isRepeated(step: Step, plan: Step[]): boolean {
  const parent = plan.find(({ id }) => id === step.parent);
  const isInner = plan
    .slice(0, plan.indexOf(step))
    .some((other) => other.parent === step.parent && isRead(other));
  if (isRead(step) && isInner) return true;
  return (
    parent !== undefined && (/^(CORRELATED|RECURSIVE STEP)/.test(parent.detail) || isRepeated(parent, plan))
  );
}

/** Whether each key is given a value, and nothing goes through a whole numbered view again and again. */
export function suitsNumberedViews(plan: Step[]): boolean {
  return plan.every((step, at) => {
    if (reads(step, KEYS)) return /INDEX \d+:=/.test(step.detail);
    if (reads(step, IDS)) return step.detail.includes('INDEX 1:');
    if (!reads(step, PIECES)) return true;
    const next = plan.slice(at + 1).find((other) => other.parent === step.parent && isRead(other));
    return reads(next, OFFSETS) && (step.detail.includes('=?') || !isRepeated(step, plan));
  });
}
