// Values that survive a reload of this tab. Closing the tab or signing out forgets them.

export function loadSaved(name) {
  return JSON.parse(sessionStorage.getItem(`alterflow.${name}`));
}

export function save(name, value) {
  try {
    sessionStorage.setItem(`alterflow.${name}`, JSON.stringify(value));
  } catch {
    // A script of several megabytes exceeds the browser's quota. An older value must not come back
    // in its place after a reload.
    sessionStorage.removeItem(`alterflow.${name}`);
  }
}
