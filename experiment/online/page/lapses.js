// Spans in which the page was hidden, out of focus or out of full screen.

/**
 * @param {Reporter} report
 * @returns {() => void} To call as a screen ends, so that each gets its own share.
 */
export function watchLapses(report) {
  /** @type {Map<string, number>} */
  const since = new Map();

  /** @param {string} lapse @param {boolean} isGoingOn */
  function set(lapse, isGoingOn) {
    const now = performance.now();
    const began = since.get(lapse);
    if (began !== undefined) report({ kind: "lapse", lapse, seconds: (now - began) / 1000 }, now);
    if (isGoingOn) since.set(lapse, now);
    else since.delete(lapse);
  }

  document.addEventListener("visibilitychange", () => set("hidden", document.hidden));
  document.addEventListener("fullscreenchange", () => set("windowed", !document.fullscreenElement));
  addEventListener("blur", () => set("unfocused", true));
  addEventListener("focus", () => set("unfocused", false));
  // Leaving full screen disturbs one screen. Staying out of it disturbs no further ones.
  return () => [...since.keys()].forEach((lapse) => set(lapse, lapse !== "windowed"));
}
