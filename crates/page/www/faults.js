// Tells of a fault, marks the box that has it, and offers its mends.

import { button, make, rich, sentence } from "./dom.js";

/** @import { Fault } from "./replies.js" */

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Box */

/**
 * Puts a text into a box as if it were typed, so that the browser's own undo takes it out again.
 * @param {Box} box
 * @param {string} text
 */
export function typeOver(box, text) {
  box.focus({ preventScroll: true });
  box.select();
  document.execCommand("insertText", false, text);
}

/**
 * Takes the mark off each box within an element.
 * @param {Element} holder
 */
export function unmarkBoxes(holder) {
  for (const box of holder.querySelectorAll("[aria-invalid]")) box.removeAttribute("aria-invalid");
}

/**
 * The box that a fault names, or else the usual one.
 * @param {Fault} fault
 * @param {Box | undefined} usual
 */
function boxOf(fault, usual) {
  const named = document.getElementById(fault.box ?? "");
  return named instanceof HTMLInputElement || named instanceof HTMLTextAreaElement ? named : usual;
}

/**
 * The words of a fault. Its box is marked, and each suggestion is a button that puts it there.
 * @param {Fault} fault
 * @param {Box} [usual] the box that is at fault unless another is named
 */
export function faultWords(fault, usual) {
  const box = boxOf(fault, usual);
  box?.setAttribute("aria-invalid", "true");
  box?.closest("details")?.setAttribute("open", "");
  return rich(sentence(fault.message), (code) => {
    const mend = fault.mends?.find(({ shown }) => shown === code);
    if (!mend || !box) return make("code", {}, code);
    const apply = () => {
      typeOver(box, mend.text);
      box.form?.requestSubmit();
    };
    return button(code, apply, "mend");
  });
}

/**
 * A paragraph with the words of a fault.
 * @param {Fault} fault
 * @param {Box} [usual]
 */
export const complaint = (fault, usual) => make("p", { className: "fault" }, ...faultWords(fault, usual));
