// What can be quoted, and which of it is in the summary now. Nothing here touches the page.

/**
 * One entry for each utterance or, without a transcript, for each pick, in spoken order.
 * `said` is the utterance, and `pick` is what is saved if the entry is chosen.
 */
function readEntries({ summary, wordings, secondsPerWord }) {
  const entries = (summary.transcript?.utterances ?? []).map((said, index) => {
    const { text, speaker, start, end, draft = false } = said;
    const [score, wording] = [summary.scores?.[index] ?? null, wordings[index] ?? null];
    return { said, pick: { index, text, speaker, start, end, score, wording, reason: null, draft } };
  });
  for (const pick of summary.picks) {
    const own = summary.transcript && entries[pick.index];
    if (own && !own.original) Object.assign(own, { pick, original: true });
    else entries.push({ said: null, pick, original: true });
  }
  entries.sort((a, b) => a.pick.index - b.pick.index);
  const voices = new Map();
  entries.forEach((entry, place) => {
    const { pick } = entry;
    if (pick.speaker && !voices.has(pick.speaker)) voices.set(pick.speaker, voices.size);
    entry.place = place;
    entry.quote = oneLine(pick.wording || pick.text);
    entry.size = countWords(entry.quote);
    entry.voice = voices.get(pick.speaker) ?? 0;
    entry.score = summary.scores?.[pick.index] ?? pick.score ?? 0;
    entry.start = pick.start;
    entry.end = pick.end > pick.start ? pick.end : pick.start + secondsPerWord * Math.max(entry.size, 1);
  });
  return entries;
}

/** The first `count` entries by rank, less those dropped, plus those pinned. Sends "change". */
class Choice extends EventTarget {
  constructor(entries, spare) {
    super();
    const picks = entries.filter((entry) => entry.original).sort((a, b) => b.score - a.score);
    const utterances = entries.filter((entry) => entry.said);
    this.entries = entries;
    this.ranked = [...picks, ...spare.map((index) => utterances[index])];
    this.initial = picks.length;
    this.reset();
  }

  get edited() {
    return this.count !== this.initial || this.verdicts.size > 0;
  }

  /** The counts that the slider stops at: every one at first, then 4% apart, so that ten hours fit on it. */
  get stops() {
    const stops = new Set([this.initial, this.ranked.length]);
    for (let count = 1; count < this.ranked.length; count += Math.max(Math.floor(count / 25), 1)) stops.add(count);
    return [...stops].sort((a, b) => a - b);
  }

  has(entry) {
    return this.#members.has(entry);
  }

  reset() {
    this.verdicts = new Map();
    this.resize(this.initial);
  }

  resize(count) {
    this.count = count;
    this.#update();
  }

  /** `verdict` is "pinned", "dropped", or undefined to leave the entry to the slider. */
  judge(entry, verdict) {
    if (verdict) this.verdicts.set(entry, verdict);
    else this.verdicts.delete(entry);
    this.#update();
  }

  #members = new Set();

  #update() {
    this.#members = new Set(this.ranked.slice(0, this.count));
    for (const [entry, verdict] of this.verdicts) {
      if (verdict === "pinned") this.#members.add(entry);
      else this.#members.delete(entry);
    }
    this.chosen = this.entries.filter((entry) => this.#members.has(entry));
    this.dispatchEvent(new Event("change"));
  }
}

/** Such as "6 of 58 minutes, 12 quotes". */
function describe(chosen, summary, duration) {
  const timed = chosen.filter(({ pick }) => pick.start !== null && pick.end !== null);
  const parts = [counted(chosen.length, "quote") + (summary.query ? ` about “${oneLine(summary.query)}”` : "")];
  if (duration && timed.length) {
    parts.unshift(share(sum(timed, ({ pick }) => pick.end - pick.start), duration));
  } else if (summary.word_count) {
    parts.unshift(`${sum(chosen, (entry) => entry.size).toLocaleString("en")} of ${counted(summary.word_count, "word")}`);
  }
  return parts.join(", ");
}

function asText({ pick, quote }) {
  const time = pick.start === null ? "" : `[${clock(pick.start)}] `;
  return `${time}${pick.speaker ? `${oneLine(pick.speaker)}: ` : ""}${quote}${pick.draft ? " (draft)" : ""}`;
}
