// What a person must know about a planned script before submitting it.

import { h } from '../dom.js';
import { clip, plural } from '../format.js';
import { sqlBlock } from './blocks.js';
import { problem, warnings } from './notes.js';
import { isTroubled } from './plans.js';

/** The bar stays in view, so it must leave room for the page. The confirmation lists them all. */
const MOST_IN_BAR = 3;

/** A statement can remove something without a warning, as when the old table is kept for a while. */
const removes = (plan) => /\b(drop|truncate)\b/i.test(plan.sql);

/** The script's first errors and warnings, for the bar that holds the Submit button. */
export function riskSummary(plans) {
  const all = plans.flatMap((plan, index) => [plan.error, ...plan.warnings].filter(Boolean)
    .map(({ message }, position) => h(plan.error && position === 0 ? 'div.bad-text' : 'div.warn-text',
      plans.length > 1 && `Statement ${index + 1}: `, clip(message, 200))));
  const hidden = all.length - MOST_IN_BAR;
  return all.length > 0 && h('div.risks',
    all.slice(0, MOST_IN_BAR),
    hidden > 0 && h('div.muted', `and ${plural(hidden, 'more warning')} in the plans above`));
}

/** Every statement that removes something or has a warning, for the confirmation. */
export function riskList(request, plans) {
  const risks = plans.filter((plan) => removes(plan) || isTroubled(plan)).map((plan) => h('div.risk',
    sqlBlock(plan.sql),
    plan.error && problem(plan.error),
    warnings(plan.warnings),
    !plan.error && h('p', plan.revertible
      ? 'What it removes is kept for a while, so it can be reverted.'
      : 'It cannot be reverted.')));
  if (request.options.strategy === 'native') {
    risks.push(h('p', 'The strategy native may block writes while it runs.'));
  }
  return risks;
}
