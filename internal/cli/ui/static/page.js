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

/** What each part held when it came, since copying changes a button. @type {Map<string, string>} */
const shown = new Map(["pulse", "main"].map((id) => [id, part(document, id).innerHTML]));

/** Replaces a part that has changed. The focus stays on the same link or button. @param {Document} next @param {string} id */
function swap(next, id) {
  const [old, fresh] = [part(document, id), part(next, id)];
  if (shown.get(id) === fresh.innerHTML) return;
  shown.set(id, fresh.innerHTML);
  const focused = old.contains(document.activeElement) ? document.activeElement?.outerHTML : undefined;
  old.replaceChildren(...fresh.childNodes);
  for (const element of old.querySelectorAll("a, button, pre")) {
    if (element instanceof HTMLElement && element.outerHTML === focused) return element.focus({ preventScroll: true });
  }
}

/** @returns {boolean} whether a swap would take away what someone is typing */
function typing() {
  return document.activeElement?.matches("main input, main select") ?? false;
}

/** @param {number} last when the body was fetched @returns {Promise<void>} */
async function tick(last) {
  const every = Number(part(document, "main").dataset.every) * 1000;
  const whole = every > 0 && Date.now() - last >= every && !typing();
  try {
    const response = await fetch(whole ? location.href : String(document.body.dataset.pulse), { signal: AbortSignal.timeout(TIMEOUT_MS) });
    const next = new DOMParser().parseFromString(await response.text(), "text/html");
    swap(next, "pulse");
    if (whole) swap(next, "main");
    part(document, "offline").hidden = true;
  } catch {
    part(document, "offline").hidden = false;
  }
  const fetched = whole ? Date.now() : last;
  setTimeout(() => tick(fetched), TICK_MS);
}

const loaded = Date.now();
setTimeout(() => tick(loaded), TICK_MS);

document.addEventListener("click", async ({ target }) => {
  if (!(target instanceof HTMLElement) || !target.matches(".command button")) return;
  await navigator.clipboard.writeText(target.previousElementSibling?.textContent ?? "");
  target.textContent = "Copied";
  setTimeout(() => (target.textContent = "Copy"), TICK_MS);
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || document.activeElement?.matches("input, select")) return;
  event.preventDefault();
  part(document, "search").focus();
});
