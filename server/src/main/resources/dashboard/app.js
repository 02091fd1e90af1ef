// Signs in, maps the address to a page, and keeps that page up to date.
//
// A page is a function of {id, query, redraw, refresh} that returns {title, view(data)} and, if it
// is live, load() for its data.

import { get, hasToken, setToken } from './api.js';
import { caller, setCaller } from './caller.js';
import { now } from './clock.js';
import { h, render } from './dom.js';
import { dateTime } from './format.js';
import { activityPage } from './pages/activity.js';
import { historyPage } from './pages/history.js';
import { jobPage } from './pages/job.js';
import { newRolloutPage } from './pages/new-rollout.js';
import { rolloutPage } from './pages/rollout.js';
import { rolloutsPage } from './pages/rollouts.js';
import { signInPage } from './pages/sign-in.js';
import { submitPage } from './pages/submit.js';
import { targetsPage } from './pages/targets.js';
import { bar } from './parts/bar.js';
import { closeDialog } from './parts/dialog.js';
import { problem } from './parts/notes.js';
import { poll } from './poll.js';

/** The node's own figures are up to 2 s old, so asking much more often shows nothing new. */
const PAUSE_MS = 1500;

const ROUTES = [
  [/^\/?$/, activityPage],
  [/^\/jobs\/(\d+)$/, jobPage],
  [/^\/history$/, historyPage],
  [/^\/rollouts$/, rolloutsPage],
  [/^\/rollouts\/new$/, newRolloutPage],
  [/^\/rollouts\/(\d+)$/, rolloutPage],
  [/^\/targets$/, targetsPage],
  [/^\/submit$/, submitPage],
  [/(?:)/, missingPage],
];

const main = document.querySelector('main');
let visits = 0;
let shown = null;

function missingPage() {
  const home = h('a', { href: '#/' }, 'Go to the running jobs');
  return { title: 'No such page', view: () => [h('h1', 'No such page'), h('p', home)] };
}

/** Waits for the node to say who we are; one without tokens says so without a sign-in. */
function connectingPage() {
  return {
    title: 'Connecting',
    load: () => get('me'),
    loaded: enter,
    view: () => null,
  };
}

function enter(identity) {
  setCaller(identity);
  route();
}

function route() {
  if (!caller) return;
  const [, path, query = ''] = location.hash.match(/^#?([^?]*)(?:\?(.*))?$/);
  const [pattern, page] = ROUTES.find(([candidate]) => candidate.test(path));
  show(page, { id: path.match(pattern)[1], query: Object.fromEntries(new URLSearchParams(query)) });
}

function show(makePage, address = {}) {
  shown?.poller?.stop();
  closeDialog();
  // A page that only changes its query, as a filter does, keeps its elements and so the focus.
  const stays = shown?.makePage === makePage && shown.id === address.id;
  const visit = { makePage, id: address.id, key: stays ? shown.key : ++visits };
  visit.page = makePage({ ...address, redraw, refresh: () => visit.poller?.refresh() });
  shown = visit;
  if (visit.page.load) visit.poller = poll(visit.page.load, PAUSE_MS, onData, onError);
  redraw();
  if (!stays) {
    window.scrollTo(0, 0);
    (main.querySelector('[data-first]') ?? main).focus({ preventScroll: true });
  }
}

function onData(data) {
  Object.assign(shown, { data, loadedAt: now(), error: null });
  shown.page.loaded?.(data);
  redraw();
}

function onError(error) {
  if (error.code !== 'UNAUTHENTICATED') {
    shown.error = error;
    redraw();
    return;
  }
  const reason = hasToken() ? 'The node no longer accepts your token.' : null;
  setToken(null);
  setCaller(null);
  show(() => signInPage({ redraw, reason, enter }));
}

function redraw() {
  const { page, data, error, loadedAt, key } = shown;
  document.title = `${page.title} · Alterflow`;
  document.body.classList.toggle('stale', Boolean(error));
  render(document.getElementById('bar'), bar());
  render(document.getElementById('outage'), error?.isOutage && outage(error, loadedAt));
  const waiting = page.load && data === undefined;
  render(main, h('div.page', { key },
    page.header?.(),
    error && !error.isOutage && problem(error),
    waiting ? !error && h('p.empty', 'Loading…') : page.view(data)));
}

function outage(error, loadedAt) {
  const age = loadedAt ? ` What you see is from ${dateTime(loadedAt)}.` : '';
  return h('p', h('strong', error.message), age, ' Trying again.');
}

window.addEventListener('hashchange', route);
show(connectingPage);
