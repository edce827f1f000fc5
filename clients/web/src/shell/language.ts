/** Message catalogues. Each area has its own, in a `words` folder. */

import { computed, effect } from "@preact/signals";
import { remembered } from "./storage";

export const LANGUAGES = { en: "English", hr: "Hrvatski" };
export type Language = keyof typeof LANGUAGES;

export const chosenLanguage = remembered("language", "");

export const language = computed<Language>(() => {
  const wanted = [chosenLanguage.value, ...navigator.languages.map((tag) => tag.slice(0, 2))];
  return wanted.find((tag): tag is Language => Object.hasOwn(LANGUAGES, tag)) ?? "en";
});

effect(() => {
  document.documentElement.lang = language.value;
});

/**
 * Words that follow the chosen language. A message is a string, or a function of its facts.
 * Declare the Croatian as `typeof en`, so that a missing or stray key does not compile.
 */
export function catalogue<Words extends object>(en: Words, hr: NoInfer<Words>): Readonly<Words> {
  return new Proxy(en, { get: (_, key) => ({ en, hr })[language.value][key as keyof Words] });
}

/** A number with its noun: `plural(3, { one: "bod", few: "boda", other: "bodova" })`. */
export function plural(count: number, forms: { one: string; few?: string; other: string }): string {
  const form = new Intl.PluralRules(language.value).select(count);
  return `${count} ${(form === "one" || form === "few" ? forms[form] : undefined) ?? forms.other}`;
}

export function decimal(value: number, digits = 1, { signed = false } = {}): string {
  return value.toLocaleString(language.value, {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    signDisplay: signed ? "exceptZero" : "auto",
  });
}

export function percent(share: number, digits = 0): string {
  return `${decimal(100 * share, digits)}%`;
}

type Time = { seconds: bigint } | undefined;

export function moment(
  time: Time,
  style: Intl.DateTimeFormatOptions = { dateStyle: "medium", timeStyle: "short" },
): string {
  const region = navigator.languages.find((tag) => tag.startsWith(language.value));
  const locale = region ?? language.value;
  return time ? new Date(Number(time.seconds) * 1000).toLocaleString(locale, style) : "";
}

export function day(time: Time): string {
  return moment(time, { dateStyle: "medium" });
}

/** For searching, so that "babic" finds Babić. */
export function foldForSearch(text: string): string {
  return text
    .normalize("NFD")
    .replace(/[\p{M}'’]/gu, "")
    .toLowerCase()
    .replaceAll("đ", "d")
    .trim();
}
