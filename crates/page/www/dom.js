// Small helpers for the document. Strings become text nodes, never markup.

/**
 * The element with this id, which must be of this kind.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return element;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/** @param {string} id */
export const field = (id) => find(id, HTMLInputElement);
/** @param {string} id */
export const menu = (id) => find(id, HTMLSelectElement);

/**
 * A new element with these properties and children.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Calls `act` with the button that submits a form, in the place of sending the form.
 * @param {string} id
 * @param {(button: HTMLElement | null) => void} act
 */
export function onSubmit(id, act) {
  find(id, HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    act(event.submitter);
  });
}

/**
 * The message with a capital first letter.
 * @param {string} message
 */
export const sentence = (message) => message.charAt(0).toUpperCase() + message.slice(1);

/**
 * A button that calls `onclick`, and submits no form.
 * @param {string} label
 * @param {() => void} onclick
 * @param {string} [className]
 */
export const button = (label, onclick, className = "") => make("button", { type: "button", onclick, className }, label);

/**
 * The text, with what stands in backticks as code.
 * @param {string} text
 * @param {(code: string) => Node} [asCode]
 */
export function rich(text, asCode = (code) => make("code", {}, code)) {
  return text.split(/`([^`]*)`/).map((piece, index) => (index % 2 === 1 ? asCode(piece) : piece));
}

/**
 * Shows or takes away the sign that a section waits for an answer.
 * @param {string} section its id
 * @param {boolean} isBusy
 */
export function setBusy(section, isBusy) {
  part(section).classList.toggle("busy", isBusy);
}

/**
 * Dims a section and puts it out of use while it belongs to earlier rules, or ends that.
 * @param {HTMLElement} section
 * @param {boolean} isStale
 */
export function setStale(section, isStale) {
  section.classList.toggle("stale", isStale);
  section.inert = isStale;
}

/**
 * Scrolls to a section, and gives it the focus.
 * @param {string} id
 */
export function goTo(id) {
  part(id).tabIndex = -1;
  part(id).focus({ preventScroll: true });
  part(id).scrollIntoView({ block: "start" });
}

/**
 * Makes some buttons one stop for the Tab key, with the arrow keys moving between them.
 * @param {(HTMLElement | null)[]} buttons row by row, with null for a gap
 * @param {number} columns
 * @param {HTMLElement | null | undefined} first
 */
export function navigateByArrowKeys(buttons, columns, first) {
  /** @type {Record<string, number>} */
  const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
  /** @param {HTMLElement | null | undefined} stop */
  function stopAt(stop) {
    for (const each of buttons) {
      if (each) each.tabIndex = each === stop ? 0 : -1;
    }
  }
  stopAt(first);
  buttons.forEach((each, index) => {
    each?.addEventListener("focus", () => stopAt(each));
    each?.addEventListener("keydown", (event) => {
      const step = steps[event.key];
      if (!step) return;
      event.preventDefault();
      let next = index + step;
      while (buttons[next] === null) next += step;
      buttons[next]?.focus();
    });
  });
}

/**
 * About spellings that may have been meant otherwise.
 * @param {string[] | undefined} warnings
 */
export function warningBlocks(warnings) {
  return (warnings ?? []).map((text) => make("p", { className: "warning" }, ...rich(`Warning: ${text}`)));
}

/**
 * A paragraph that is less prominent than the rest.
 * @param {string} text
 */
export const quiet = (text) => make("p", { className: "quiet" }, ...rich(text));

/** A statement of more characters than this would take many lines, so it gets the style for long ones. */
const LONG_STATEMENT = 130;

const BADGES = {
  proved: "✓ Proved",
  exact: "Computed",
  computed: "Partial",
  conjectured: "? Conjectured",
  unknown: "Unknown",
  false: "✗ False",
  rejected: "✗ Rejected",
};

/**
 * A statement, under a badge that says how far it can be trusted.
 * @param {keyof BADGES} status
 * @param {string} note
 * @param {string} statement
 */
export function finding(status, note, statement) {
  const badge = make("span", { className: "badge" }, BADGES[status]);
  const className = statement.length > LONG_STATEMENT ? "statement long" : "statement";
  // No line breaks within "n mod 7".
  const text = sentence(statement).replaceAll(" mod ", "\u00a0mod\u00a0");
  return make(
    "div",
    { className: `finding ${status}` },
    make("p", {}, badge, make("span", { className: "quiet" }, note)),
    make("p", { className }, ...rich(text)),
  );
}
