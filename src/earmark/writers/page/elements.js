// Building the page's elements. Speech only ever becomes a text node, never markup.

const DOUBTFUL = 0.4; // a word that the recogniser gave less confidence is marked
const SPEAKER_COLOURS = 8; // --speaker-0 and so on in the style sheet
const BLOCK = 50; // entries that the browser lays out, or skips, together

const byId = (id) => document.getElementById(id);
const fromTemplate = (id) => byId(id).content.firstElementChild.cloneNode(true);
const isDoubtful = ([, , , confidence]) => (confidence ?? 1) < DOUBTFUL;
const speakerColour = (number) => `var(--speaker-${number % SPEAKER_COLOURS})`;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Fill `label` with the entry's speaker, or remove it. */
function showSpeaker(label, name, entry) {
  if (!name) return label.remove();
  label.textContent = name;
  label.style.setProperty("--speaker", speakerColour(entry.voice));
}

/** Where in `text` the doubtful `words` are. A tidied text lacks some of the words, but keeps their order. */
function doubtfulRanges(text, words) {
  const ranges = [];
  if (!words.some(isDoubtful)) return ranges;
  let position = 0;
  for (const word of words) {
    const core = word[0].match(/[\p{L}\p{N}](.*[\p{L}\p{N}\p{M}])?/u)?.[0];
    const start = position + text.slice(position).search(LETTER);
    const end = start + (core?.length ?? 0);
    const isPrefix = /^[\p{Script=Latin}]{2}$/u.test(text.slice(end - 1, end + 1));
    if (!core || isPrefix || text.slice(start, end).toLowerCase() !== core.toLowerCase()) continue;
    if (isDoubtful(word)) ranges.push([start, end]);
    position = end;
  }
  return ranges;
}

/** Fill `paragraph` with `text`, marking its doubtful words and the matches of `pattern`. */
function showText(paragraph, text, words, pattern) {
  const doubts = doubtfulRanges(text, words);
  const matches = pattern ? [...text.matchAll(pattern)].map((match) => [match.index, match.index + match[0].length]) : [];
  const edges = [...new Set([0, text.length, ...doubts.flat(), ...matches.flat()])].sort((a, b) => a - b);
  const within = (ranges, place) => ranges.some(([start, end]) => start <= place && place < end);
  const pieces = edges.slice(0, -1).map((start, number) => {
    let piece = text.slice(start, edges[number + 1]);
    if (within(doubts, start)) piece = element("span", { className: "doubt", title: "May be misheard" }, piece);
    return within(matches, start) ? element("mark", {}, piece) : piece;
  });
  paragraph.replaceChildren(...pieces);
}

/** A list of any length that stays quick: it is redrawn block by block, a few blocks between frames. */
class Blocks {
  #stale = new Set();
  #laidOut = [];
  #timer = 0;

  constructor(container, entries, draw) {
    this.draw = draw;
    this.blocks = [];
    for (let first = 0; first < entries.length; first += BLOCK) {
      const box = element("div", { className: "block" });
      box.setAttribute("role", "none");
      this.blocks.push({ box, entries: entries.slice(first, first + BLOCK) });
    }
    container.replaceChildren(...this.blocks.map((block) => block.box));
    addEventListener("beforeprint", () => this.#work(Infinity));
  }

  /** Redraw everything, beginning where `entry` is. */
  refresh(entry) {
    const first = Math.floor((entry?.place ?? 0) / BLOCK);
    this.#stale = new Set([...this.blocks.slice(first), ...this.blocks.slice(0, first)]);
    this.#work(12);
  }

  /** Redraw the block of `entry` now, if it is still waiting. */
  ensure(entry) {
    this.#redraw(this.blocks[Math.floor(entry.place / BLOCK)]);
  }

  /** Give the blocks around `entry` their real heights, so that a scroll to it is not undone when they appear. */
  layOutAround(entry) {
    const number = Math.floor(entry.place / BLOCK);
    for (const block of this.#laidOut) block.box.classList.remove("near");
    this.#laidOut = this.blocks.slice(Math.max(number - 1, 0), number + 2);
    for (const block of this.#laidOut) {
      this.#redraw(block);
      block.box.classList.add("near");
    }
  }

  #redraw(block) {
    if (this.#stale.delete(block)) this.draw(block.box, block.entries);
  }

  #work(milliseconds) {
    clearTimeout(this.#timer);
    const deadline = performance.now() + milliseconds;
    for (const block of this.#stale) {
      this.#redraw(block);
      if (performance.now() > deadline) break;
    }
    if (this.#stale.size) this.#timer = setTimeout(() => this.#work(milliseconds));
  }
}

/** Call `act(entry, action)` for a click on an item of `list`, unless the reader is selecting text. */
function onItemClick(list, entries, act) {
  list.addEventListener("click", ({ target }) => {
    const item = target.closest("[data-place]");
    const action = target.closest("[data-action]")?.dataset.action;
    if (!item || target.closest("a") || (!action && !getSelection().isCollapsed)) return;
    act(entries[item.dataset.place], action ?? "open");
  });
}

let toastTimer = 0;

function toast(message, undo) {
  const show = (text, action) => {
    byId("toast-text").textContent = text;
    byId("toast").classList.toggle("shown", Boolean(text));
    byId("undo").hidden = !action;
  };
  show(message, undo);
  byId("undo").onclick = () => {
    show("");
    undo();
  };
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => show(""), 7000);
}
