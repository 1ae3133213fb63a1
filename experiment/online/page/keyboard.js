// Keys, named by their place on a US keyboard, and typed text, which follows the layout and any input method.

const SUBMIT = "\r";
const ERASE = "\b";
/** @type {Record<string, number>} */
const ARROWS = { left: -1, down: -1, right: 1, up: 1 };

/** @param {string} code */
function nameOf(code) {
  const name = code.replace(/^(Key|Digit|Arrow)/, "").replace(/^Numpad(\d)/, "num_$1");
  return name.replace(/^(Numpad)?Enter$/, "return").toLowerCase().replace(/[^a-z0-9_]/g, "").slice(0, 12);
}

/**
 * What a real key and its button both do.
 * @param {Reporter} report
 * @param {string} name
 * @param {number} time
 */
export function press(report, name, time, isRepeat = false, withShift = false) {
  if (!isRepeat) report({ kind: "key", name }, time);
  if (name in ARROWS) report({ kind: "turn", steps: ARROWS[name], by: "arrow" }, time);
  if (name === "return" && !isRepeat) report({ kind: "typed", text: withShift ? "\n" : SUBMIT, key: name }, time);
  if (name === "backspace") report({ kind: "typed", text: ERASE, key: name }, time);
}

/**
 * @param {HTMLTextAreaElement} box The hidden element that takes the typing.
 * @param {Reporter} report
 * @param {() => number} screen The present screen's number, or 0 outside a session.
 */
export function watchKeyboard(box, report, screen) {
  let pressedOn = 0;
  /** @type {string[]} */
  let before = [];

  function empty() {
    box.value = "";
    before = [];
  }

  addEventListener("keydown", (event) => {
    if (!event.isComposing) {
      // Only the end of the box is typed at, and nothing is left in it from an earlier screen.
      if (pressedOn !== screen()) empty();
      box.setSelectionRange(box.value.length, box.value.length);
    }
    const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey);
    if (!screen() || event.isComposing || isShortcut) return;
    const name = nameOf(event.code || event.key);
    if (!event.repeat) pressedOn = screen();
    // A key that is still down from the last screen does nothing on this one.
    if (pressedOn !== screen()) return event.preventDefault();
    press(report, name, event.timeStamp, event.repeat, event.shiftKey);
    if (name in ARROWS || ["return", "backspace", "tab"].includes(name)) {
      event.preventDefault();
      empty();
    } else if (document.activeElement !== box) {
      box.focus();
    }
  });

  // An input method replaces what it has typed so far, so the change is sent: erasures, and then new text.
  box.addEventListener("input", (event) => {
    const now = [...box.value];
    let same = 0;
    while (same < before.length && before[same] === now[same]) same++;
    before.slice(same).forEach(() => report({ kind: "typed", text: ERASE }, event.timeStamp));
    for (let at = same; at < Math.min(now.length, same + 5000); at += 100) {
      report({ kind: "typed", text: now.slice(at, at + 100).join("") }, event.timeStamp);
    }
    before = now;
  });
}
