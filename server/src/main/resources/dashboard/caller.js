// Who is signed in. This only decides which controls show: the node checks every request itself.

const ROLES = ['viewer', 'operator', 'admin'];

/** The reply of /v1/me, or null. */
export let caller = null;

export function setCaller(identity) {
  caller = identity;
}

export function may(role) {
  return ROLES.indexOf(caller?.role) >= ROLES.indexOf(role);
}
