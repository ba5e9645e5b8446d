// @ts-check
// Keeps the page current, and copies commands. Without this script every view still works.
"use strict";

const TICK_MS = 2000;
const TIMEOUT_MS = 30000;

/** @param {Document} from @param {string} id @returns {HTMLElement} */
function part(from, id) {
  const element = from.getElementById(id);
  if (element === null) throw new Error("the page has no " + id);
  return element;
}

/**
 * What this script needs of the library, which the page has loaded before it.
 * @type {{ morph(old: Element, next: Element, config: { callbacks: { beforeNodeMorphed(old: Node): boolean } }): void }}
 */
const idiomorph = Reflect.get(window, "Idiomorph");

/**
 * Changes only what differs in a part, so that the reader keeps their place, their focus and what they have typed.
 * @param {Document} next @param {string} id
 */
function update(next, id) {
  const focused = document.activeElement;
  idiomorph.morph(part(document, id), part(next, id), { callbacks: { beforeNodeMorphed: (old) => !(old instanceof HTMLFormElement) } });
  if (focused instanceof HTMLElement && focused.isConnected && focused !== document.activeElement) focused.focus({ preventScroll: true });
}

/** Shows one of the banners that only this script knows the need for, or none. @param {"offline" | "restarted" | "gone" | ""} id */
function warn(id) {
  for (const banner of ["offline", "restarted", "gone"]) part(document, banner).hidden = banner !== id;
  if ((id === "offline" || id === "restarted") && !document.title.startsWith("✕")) document.title = "✕ Old data · " + document.title;
}

/** The title, without any warning before it. */
const TITLE = document.title.replace(/^✕ .*? · /, "");

/** @param {number} last when the body was fetched @returns {Promise<void>} */
async function tick(last) {
  const every = Number(part(document, "main").dataset.every) * 1000;
  const whole = every > 0 && Date.now() - last >= every;
  try {
    const response = await fetch(whole ? location.href : String(document.body.dataset.pulse), { signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (response.status === 401) return warn("restarted");
    const next = new DOMParser().parseFromString(await response.text(), "text/html");
    document.title = (next.title.match(/^✕ .*? · /)?.[0] ?? "") + TITLE;
    update(next, "pulse");
    if (whole && response.status !== 404) update(next, "main");
    if (whole || part(document, "gone").hidden) warn(response.status === 404 ? "gone" : "");
  } catch {
    warn("offline");
  }
  const fetched = whole ? Date.now() : last;
  setTimeout(() => tick(fetched), TICK_MS);
}

const loaded = Date.now();
setTimeout(() => tick(loaded), TICK_MS);

document.addEventListener("click", async ({ target }) => {
  if (!(target instanceof HTMLElement) || !target.matches(".command button")) return;
  await navigator.clipboard.writeText(target.parentElement?.querySelector("code")?.textContent ?? "");
  target.textContent = "Copied";
  setTimeout(() => (target.textContent = "Copy"), TICK_MS);
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || document.activeElement?.matches("input, select")) return;
  event.preventDefault();
  part(document, "search").focus();
});
