// The browser's half of actions.py. Only here is it known what was under the pointer, and when.
// Streamlit's sanitiser drops a script that holds an opening angle bracket, so this has none.
(() => {
  if (window.signalboxClicks) return;
  window.signalboxClicks = true;

  const BUTTON = "[data-testid=stButton] button, [data-testid=stFormSubmitButton] button";
  const FIELD = "[class*=st-key-typed-]";
  const STAND_IN = "stand-in-field";
  const TIME_TO_READ_MS = 700;
  const TREMOR_PX = 4;
  const PAUSE_MS = 300;
  const HEAD_START_MS = 100;
  const on = (type, handle) => document.addEventListener(type, handle, true);
  const drop = (event) => (event.preventDefault(), event.stopImmediatePropagation());

  let pointer = null;
  let aimedAt = null;
  let unread = null; // A place where clicks do not count, and until when.
  const spot = (event) => ({ x: event.clientX, y: event.clientY });
  const distance = (event, to) => Math.hypot(event.clientX - to.x, event.clientY - to.y);
  const holdOff = (event) => (unread = { ...spot(event), until: event.timeStamp + TIME_TO_READ_MS });

  on("pointermove", (event) => (pointer = spot(event)));
  on("wheel", () => (pointer = unread = null));

  // A button that slides under a resting pointer is not the one that the person aimed at.
  on("pointerover", (event) => {
    const button = event.target.closest?.(BUTTON) ?? null;
    const isResting = event.pointerType === "mouse" && pointer && distance(event, pointer) === 0;
    if (button && button !== aimedAt && isResting) holdOff(event);
    aimedAt = button;
  });

  on("click", (event) => {
    if (event.detail === 0) return; // From the keyboard.
    const isTooSoon = unread?.until > event.timeStamp && TREMOR_PX >= distance(event, unread);
    if (event.target.closest?.(BUTTON) && (isTooSoon || event.detail > 1)) return drop(event);
    holdOff(event);
  });

  // A text area passes its text on only when it is left, or on Ctrl+Enter. Pauses should do too.
  let typedAt = -Infinity;
  let pause = null;
  on("input", (event) => {
    if (!event.target.closest(FIELD)) return;
    typedAt = event.timeStamp;
    clearTimeout(pause);
    if (!event.target.matches("textarea") || event.isComposing) return;
    const commit = new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true });
    pause = setTimeout(() => event.target.dispatchEvent(commit), PAUSE_MS);
  });

  // Streamlit builds a field afresh when the page changes shape around it. The old one goes on
  // taking keys out of sight, and hands them and the keyboard to the new one when that appears.
  let held = null;
  const markOf = (field) => field.className.match(/st-key-typed-(\w+)/)[1];
  const letGo = () => {
    if (held?.box.classList.contains(STAND_IN)) held.box.remove();
    held = null;
  };
  on("focusin", ({ target: box }) => {
    if (box === held?.box) return;
    letGo();
    const field = box.matches("input, textarea") && box.closest(FIELD);
    if (field) held = { box, mark: markOf(field), isTypedIn: false };
  });
  on("input", ({ target: box }) => {
    const mark = box === held?.box ? held.mark : box.closest(FIELD) && markOf(box.closest(FIELD));
    if (mark) held = { box, mark, isTypedIn: true };
  });
  on("pointerdown", (event) => event.target !== held?.box && letGo());
  window.addEventListener("popstate", letGo);
  new MutationObserver(() => {
    if (!held || (held.box.isConnected && !held.box.classList.contains(STAND_IN))) return;
    const { box, mark, isTypedIn } = held;
    const { value, selectionStart, selectionEnd } = box;
    const fresh = document.querySelector(`.st-key-typed-${mark} :is(input, textarea)`);
    if (!fresh && box.isConnected) return;
    if (!fresh) {
      box.className = STAND_IN;
      document.body.append(box);
    }
    const next = fresh ?? box;
    next.focus({ preventScroll: true });
    if (fresh && isTypedIn) {
      // React takes no notice of a value that is assigned in the usual way.
      Object.getOwnPropertyDescriptor(Object.getPrototypeOf(fresh), "value").set.call(fresh, value);
      fresh.dispatchEvent(new Event("input", { bubbles: true }));
    }
    next.setSelectionRange(selectionStart, selectionEnd);
  }).observe(document.body, { childList: true, subtree: true });

  // Text must set out ahead of a click. A link would leave it behind, and a button that went in
  // one message with it would redraw only the field.
  const clickAfterText = (element) => setTimeout(() => element.click(), HEAD_START_MS);
  on("click", (event) => {
    const element = event.target.closest?.("a, button");
    const isPlain = event.isTrusted && !(event.ctrlKey || event.metaKey || event.shiftKey);
    if (!element || !isPlain || event.timeStamp - typedAt > 3 * PAUSE_MS) return;
    drop(event);
    clickAfterText(element);
  });

  // Enter in a field presses the one button that sends it. A held or doubled key does so once.
  let enteredAt = -Infinity;
  on("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    if (event.repeat && event.target.matches(`input, ${BUTTON}`)) return drop(event);
    const field = event.target.matches("input") && event.target.closest(FIELD);
    if (!field) return;
    if (enteredAt > typedAt && TIME_TO_READ_MS > event.timeStamp - enteredAt) return;
    enteredAt = event.timeStamp;
    letGo(); // Text that is sent must not come back.
    // While the page is redrawn, a button that has been replaced may linger beside the new one.
    const all = [...document.querySelectorAll(`[class*="-enter-${markOf(field)}"]`)];
    const owners = all.length > 1 ? all.filter((owner) => owner.dataset.stale !== "true") : all;
    if (owners.length === 1) clickAfterText(owners[0].querySelector("button"));
  });
})();
