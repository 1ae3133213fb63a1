// The page: it shows the server's notices and screens, and reports what the participant does. It knows no experiment.

import { watchKeyboard } from "./keyboard.js";
import { watchLapses } from "./lapses.js";
import { Line } from "./line.js";
import { Painter } from "./painter.js";
import { showKeys, watchPointer } from "./pointer.js";
import { Screens } from "./screens.js";

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const random = () => [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

const typing = /** @type {HTMLTextAreaElement} */ (element("typing"));
const isTouch = matchMedia("(pointer: coarse)").matches;
const page = random();
const token = keptToken();
let wantsToStart = false;
/**
 * The session's clock minus the browser's, in seconds. It is set once, so that no drop moves it.
 * @type {number | null}
 */
let offset = null;
let loading = Promise.resolve();

/** @type {Reporter} */
const report = (what, time) => {
  if (offset === null || !screens.number) return;
  line.send({ ...what, screen: screens.number, time: Math.max(time / 1000 + offset, 0) });
};
const painter = new Painter(/** @type {HTMLCanvasElement} */ (element("canvas")));
const screens = new Screens(painter, report, watchLapses(report));
const line = new Line(hello, receive, (isDown) => (element("offline").hidden = !isDown));

/** The same for a reload and a second tab. Where the browser keeps nothing, a reload loses the session. */
function keptToken() {
  try {
    localStorage[location.pathname] ??= random();
    return String(localStorage[location.pathname]);
  } catch {
    return random();
  }
}

function hello() {
  const names = { Edge: /Edg/, Firefox: /Firefox|FxiOS/, Chrome: /Chrome|CriOS/, Safari: /Safari/ };
  const browser = Object.entries(names).find(([, sign]) => sign.test(navigator.userAgent))?.[0] ?? "other";
  const device = { window_width: innerWidth, window_height: innerHeight, pixel_ratio: devicePixelRatio, touch: isTouch, browser };
  return { token, page, query: location.search.slice(0, 1000), start: wantsToStart, device };
}

/** @param {ServerMessage} message */
function receive(message) {
  if (message.kind === "joined") {
    offset ??= message.clock - performance.now() / 1000;
    wantsToStart = false;
    painter.size = message.size;
    element("offline").textContent = message.reconnecting;
  } else if (message.kind === "screen") {
    loading = loading.then(() => painter.load(message)).then(() => showScreen(message));
  } else if (message.kind === "notice") {
    loading = loading.then(() => showNotice(message));
  }
}

/** @param {ScreenMessage} message */
function showScreen(message) {
  element("notice").hidden = true;
  element("session").hidden = false;
  element("keys").hidden = !isTouch;
  showKeys(element("keys"), message.keys, report);
  painter.canvas.style.cursor = message.pointer ? "default" : "none";
  typing.inputMode = message.field?.digits ? "decimal" : "text";
  if (!isTouch) typing.focus();
  else if (!message.field) typing.blur();
  screens.take(message);
}

/** @param {Notice} notice */
function showNotice(notice) {
  screens.clear();
  offset = null;
  wantsToStart = false;
  element("session").hidden = true;
  element("notice").hidden = false;
  element("text").textContent = notice.text;
  const button = element("button");
  Object.assign(button, { hidden: !notice.button, disabled: false, textContent: notice.button ?? "" });
  button.onclick = async () => {
    if (notice.url) return location.assign(notice.url);
    Object.assign(button, { disabled: true });
    wantsToStart = notice.action === "start";
    if (wantsToStart) await fillScreen();
    line.connect();
  };
  if (document.fullscreenElement) document.exitFullscreen();
  if (notice.forget) localStorage.removeItem(location.pathname);
  if (notice.action === "leave" && notice.url) location.assign(notice.url);
}

/** A browser may refuse, and the session then runs in its window. */
async function fillScreen() {
  await document.documentElement.requestFullscreen?.().catch(() => {});
}

function resized() {
  // A tablet's keyboard covers part of the window, and only the visual viewport tells.
  element("session").style.height = `${visualViewport?.height ?? innerHeight}px`;
  element("fill").hidden = !document.fullscreenEnabled || Boolean(document.fullscreenElement);
  screens.redraw();
}

watchKeyboard(typing, report, () => screens.number);
watchPointer(screens, typing, report);
element("fill").onclick = () => fillScreen().then(() => element("fill").blur());
(visualViewport ?? window).addEventListener("resize", resized);
document.addEventListener("fullscreenchange", resized);
resized();
line.connect();
