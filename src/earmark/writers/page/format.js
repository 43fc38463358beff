// Times, lengths and words, counted and spelled as in earmark's other outputs.

const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}ー]/gu;
const LETTER = /[\p{L}\p{N}]/u;

const sum = (items, measure) => items.reduce((total, item) => total + measure(item), 0);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const counted = (number, unit) => `${number.toLocaleString("en")} ${unit}${number === 1 ? "" : "s"}`;
const oneLine = (text) => text.replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, " ").trim();

function clock(seconds) {
  const whole = Math.floor(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

function countWords(text) {
  const characters = text.match(UNSPACED)?.length ?? 0;
  if (!characters) return text.match(/\S+/g)?.length ?? 0;
  const others = text.replace(UNSPACED, " ").split(/[\s、。，：；！？]+/);
  return characters + others.filter((token) => LETTER.test(token)).length;
}

/** Such as "6 of 58 minutes". */
function share(part, whole) {
  const rounded = (seconds) => (seconds < 100 ? [Math.round(seconds), "second"] : [Math.round(seconds / 60), "minute"]);
  const [kept, all] = [rounded(Math.min(part, whole)), rounded(whole)];
  return `${kept[1] === all[1] ? kept[0] : counted(...kept)} of ${counted(...all)}`;
}
