// Many pages send a form by script, from a press on its button, and fire no submit event.

import { anyButtons, findAll, realButtons, type Form } from "./containers.ts";

const sendWords = /\b(envi[ae]|send|submit|inscrev|cadastr|solicit|finaliz|conclu|quero|garant|receb)/i;
// Signing in, searching, paying, and moving between steps. A button with no words is an icon.
const otherWords =
  /^\W*(entrar$|acessar$|log ?in|sign in|search|busca|pesquis|consult|continu|next|pr.xim|avan|volt|cancel|limp|$)|c.digo|senha|compra|pa(y|ga)/i;

const textOn = (button: HTMLElement) => button.innerText || ((button as Partial<HTMLInputElement>).value ?? "");

export const saysSend = (button: HTMLElement) => sendWords.test(textOn(button));

/** Returns the last button that is not plainly for something else. A real button is preferred. */
export function sendButtonOf(form: Form): HTMLElement | undefined {
  const selector = form.querySelector(realButtons) ? realButtons : anyButtons;
  return findAll(form, selector)
    .filter((button) => !otherWords.test(textOn(button)))
    .pop();
}

/** Leaves what stays the same under a mask, in JSON and in a query. */
const lettersAndDigits = (text: unknown) => String(text).replace(/%..|\W/g, "");

/** Reports whether a request's body holds what was typed. One value of several is only a check of that field. */
export function carries(body: unknown, typed: string[]): boolean {
  const text = lettersAndDigits(new URLSearchParams(body as string));
  const found = typed.filter((value) => text.includes(lettersAndDigits(value)));
  return found.length >= (typed.length > 1 ? 2 : 1);
}
