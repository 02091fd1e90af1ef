// What a failover, a restore or a wrong address has done to a target, and the ways out.

import { send, targetPath } from '../api.js';
import { may } from '../caller.js';
import { h } from '../dom.js';
import { bytes, objectName } from '../format.js';
import { table } from './blocks.js';
import { ask } from './dialog.js';
import { jobLinks } from './job-parts.js';
import { problem } from './notes.js';

export function targetTrouble({ name, problem: wrongServer, lostJobs }) {
  return [
    wrongServer && problem(wrongServer),
    lostJobs.length > 0 && h('p.note.warn',
      `The target ${name} has lost the changes of `, jobLinks(lostJobs), ' in a failover or a restore.'),
  ];
}

export function acceptButton({ name, problem: wrongServer, lostJobs }, refresh) {
  const onclick = () => ask({
    title: `Accept the server of ${name} as it is?`,
    content: h('p', wrongServer
      ? 'Every job that is held for this target then runs on the server that its address leads to now, '
        + 'including any DROP or TRUNCATE. First cancel the jobs that should not run there.'
      : 'This clears the list of lost changes. It does not make them again, and drops nothing.'),
    verb: 'Accept this server',
    danger: Boolean(wrongServer),
    act: () => send('POST', `${targetPath(name)}/accept`).finally(refresh),
  });
  return (wrongServer || lostJobs.length > 0) && h('button.risky', { onclick }, 'Accept server');
}

export function leftoverList(name, leftovers, reload) {
  if (leftovers.length === 0) return h('p.empty.leftovers', 'Every working table belongs to a job.');
  return h('div.leftovers', table(['Leftover', 'Job', 'Size', 'Contents', ''], leftovers.map((leftover) =>
    h('tr', { key: objectName(leftover.object) },
      h('td.wide', h('code', objectName(leftover.object))),
      h('td.tight', leftover.jobId),
      h('td.tight', bytes(leftover.bytes)),
      h('td.tight', leftover.holdsOldRows ? 'a table as it was before the job' : 'unfinished work'),
      h('td.actions', may('admin') && h('div.controls',
        h('button.risky', { onclick: () => dropLeftover(name, leftover, reload) }, 'Drop')))))));
}

function dropLeftover(name, { object, holdsOldRows }, reload) {
  ask({
    title: `Drop a leftover on ${name}?`,
    content: h('p', h('strong', objectName(object)),
      object.name == null && ', with every table in it,', ' is dropped for good.',
      holdsOldRows && ' It may be the only copy of a table that was replaced or dropped.'),
    verb: 'Drop for good',
    danger: true,
    act: () => send('POST', `${targetPath(name)}/leftovers/drop`, { objects: [object] }).finally(reload),
  });
}
