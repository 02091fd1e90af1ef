// Requests to the node that served the page. Paths are relative, so a proxy may add a prefix.

import { setClock } from './clock.js';

const TOKEN = 'alterflow.token';

/** A read takes a few rows; a node that needs longer is as good as away. */
const READ_TIMEOUT_MS = 10_000;

/** A plan tries each of up to 20,000 statements on a clone. */
const WRITE_TIMEOUT_MS = 600_000;

export class Refusal extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }

  get isOutage() {
    return this.code === 'UNAVAILABLE';
  }
}

export function setToken(token) {
  if (token) sessionStorage.setItem(TOKEN, token);
  else sessionStorage.removeItem(TOKEN);
}

export function hasToken() {
  return sessionStorage.getItem(TOKEN) !== null;
}

export function get(path, parameters = {}) {
  return call('GET', path + queryOf(parameters), {}, undefined, READ_TIMEOUT_MS);
}

export function send(method, path, body, headers = {}) {
  const json = { 'Content-Type': 'application/json', ...headers };
  return call(method, path, json, body && JSON.stringify(body), WRITE_TIMEOUT_MS);
}

export async function listJobs(filter) {
  return (await get('jobs', filter)).jobs;
}

export function targetPath(name) {
  return `targets/${encodeURIComponent(name)}`;
}

/** Returns '?a=1' for the parameters that have a value, or nothing. */
export function queryOf(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value != null && value !== '');
  return given.length ? `?${new URLSearchParams(given)}` : '';
}

async function call(method, path, headers, body, timeoutMs) {
  if (hasToken()) headers.Authorization = `Bearer ${sessionStorage.getItem(TOKEN)}`;
  let response;
  let reply;
  try {
    const signal = AbortSignal.timeout(timeoutMs);
    response = await fetch(`v1/${path}`, { method, headers, body, signal, redirect: 'error' });
    reply = await response.json();
  } catch {
    throw unreachable(method, response);
  }
  setClock(response.headers.get('Date'));
  if (response.ok) return reply;
  if (!reply?.error?.code) throw unreachable(method, response);
  throw new Refusal(reply.error.code, reply.error.message);
}

function unreachable(method, response) {
  const cause = response?.ok === false ? `: a proxy answered with HTTP ${response.status}` : '';
  const doubt = method === 'GET' ? '' : ' The request may still have taken effect.';
  return new Refusal('UNAVAILABLE', `Cannot reach the node${cause}.${doubt}`);
}
