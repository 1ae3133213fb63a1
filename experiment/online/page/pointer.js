// The mouse, the wheel and fingers: on the canvas, and on the buttons that stand in for keys.

import { press } from "./keyboard.js";

const REPEAT_AFTER_MS = 400;
const REPEAT_MS = 60;

/** @param {import("./screens.js").Screens} screens @param {HTMLTextAreaElement} box @param {Reporter} report */
export function watchPointer(screens, box, report) {
  const { painter } = screens;
  const { canvas } = painter;
  let draggedAt = 0;

  /** @param {string} action @param {PointerEvent} event */
  function point(action, event) {
    const [x, y] = painter.place(event);
    screens.pointer = [x, y];
    screens.redraw();
    // The page moves a held card itself, so the server needs few of the moves.
    if (action === "drag" && event.timeStamp < draggedAt + 100) return;
    draggedAt = event.timeStamp;
    report({ kind: "mouse", action, x, y }, event.timeStamp);
  }

  canvas.onpointerdown = (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    canvas.setPointerCapture(event.pointerId);
    point("press", event);
  };
  canvas.onpointermove = (event) => canvas.hasPointerCapture(event.pointerId) && point("drag", event);
  canvas.onpointerup = (event) => canvas.hasPointerCapture(event.pointerId) && point("release", event);
  canvas.onmousedown = canvas.oncontextmenu = (event) => event.preventDefault();
  // A tablet opens its keyboard only in answer to a tap.
  canvas.onclick = (event) => {
    const [x, y] = painter.place(event);
    const [left, top, w, h] = screens.wanted?.field?.box ?? [0, 0, 0, 0];
    if (x >= left && x < left + w && y >= top && y < top + h) box.focus();
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    const isANotch = event.deltaMode !== 0 || Math.abs(event.deltaY) >= 50;
    const steps = isANotch ? -Math.sign(event.deltaY) : -event.deltaY / 50;
    if (steps) report({ kind: "turn", steps, by: "wheel" }, event.timeStamp);
  };
}

/** @param {HTMLElement} bar @param {ScreenMessage["keys"]} keys @param {Reporter} report */
export function showKeys(bar, keys, report) {
  if (bar.dataset.keys === String(keys)) return;
  bar.dataset.keys = String(keys);
  const buttons = keys.map(([name, caption], place) => {
    const button = document.createElement("button");
    let timer = 0;
    const repeat = () => {
      press(report, name, performance.now(), true);
      if (button.isConnected) timer = setTimeout(repeat, REPEAT_MS);
    };
    button.textContent = caption;
    button.dataset.key = name;
    button.classList.toggle("answer", place === 0 || place === keys.length - 1);
    button.onpointerdown = (event) => {
      event.preventDefault();
      press(report, name, event.timeStamp);
      timer = setTimeout(repeat, REPEAT_AFTER_MS);
    };
    button.onmousedown = button.oncontextmenu = (event) => event.preventDefault();
    button.onpointerup = button.onpointercancel = button.onpointerleave = () => clearTimeout(timer);
    return button;
  });
  bar.replaceChildren(...buttons);
}
