// The full transcript, with the summary highlighted in it, and its search.

class Transcript {
  #rows = new Map();
  #pattern = null;
  #matches = [];
  #found = new Set();
  #matchNumber = 0;
  #marked = {}; // by attribute, the row that has it
  #tabStop = null;
  #scrolledAt = -Infinity;

  /** `play(entry, byButton)` is called when the reader clicks a line, and `searched(entries)` with the matches. */
  constructor(choice, play, searched) {
    Object.assign(this, { choice, searched, list: byId("rows") });
    this.entries = choice.entries.filter((entry) => entry.said);
    this.blocks = new Blocks(this.list, choice.entries, (box, entries) => this.#draw(box, entries));
    this.blocks.refresh();
    choice.addEventListener("change", () => this.blocks.refresh(this.near));
    onItemClick(this.list, choice.entries, (entry, action) => {
      this.#setTabStop(entry);
      if (action === "keep") choice.judge(entry, choice.has(entry) ? "dropped" : "pinned");
      else play(entry, action === "play");
    });
    this.#setTabStop(this.entries[0]);
    this.list.addEventListener("keydown", (event) => this.#onKey(event));
    for (const type of ["wheel", "touchmove", "pointerdown"]) {
      this.list.addEventListener(type, () => (this.#scrolledAt = performance.now()), { passive: true });
    }
    byId("search").addEventListener("input", () => this.#search(byId("search").value));
    byId("search").addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !event.isComposing) this.#step(event.shiftKey ? -1 : 1);
    });
    byId("found-previous").addEventListener("click", () => this.#step(-1));
    byId("found-next").addEventListener("click", () => this.#step(1));
    const doubts = ({ said }) => said.words.some(isDoubtful);
    byId("doubt-key").hidden = !this.entries.some(doubts);
    byId("draft-key").hidden = !this.entries.some(({ said }) => said.draft);
    byId("transcript").classList.toggle("untimed", this.entries.every(({ said }) => said.start === null));
  }

  /** Mark the line that is being heard, and follow it unless the reader is busy elsewhere in the transcript. */
  follow(entry) {
    const busy = this.#pattern || performance.now() - this.#scrolledAt < 4000;
    if (this.#mark("aria-current", entry) && entry && !busy) this.reveal(entry);
  }

  /** Show the context of `entry`. */
  point(entry) {
    this.#mark("data-pointed", entry);
    this.reveal(entry);
  }

  /** Scroll the transcript, and not the page, to `entry`. */
  reveal(entry) {
    const row = this.#row(entry);
    if (!row) return;
    this.near = entry;
    if (!this.list.contains(document.activeElement)) this.#setTabStop(entry);
    this.blocks.layOutAround(entry);
    const [line, box] = [row.getBoundingClientRect(), this.list.getBoundingClientRect()];
    const outside = line.top < box.top + 20 || line.bottom > box.bottom - 20;
    if (outside) this.list.scrollTop += line.top - box.top - box.height / 4;
  }

  #row(entry) {
    if (entry) this.blocks.ensure(entry);
    return this.#rows.get(entry);
  }

  #mark(attribute, entry) {
    const row = this.#row(entry);
    if (row === this.#marked[attribute]) return false;
    this.#marked[attribute]?.removeAttribute(attribute);
    row?.setAttribute(attribute, "true");
    this.#marked[attribute] = row;
    return true;
  }

  #draw(box, entries) {
    for (const entry of entries.filter(({ said }) => said)) {
      if (!this.#rows.has(entry)) this.#rows.set(entry, box.appendChild(this.#build(entry)));
      const row = this.#rows.get(entry);
      const [picked, pattern] = [this.choice.has(entry), this.#found.has(entry) ? this.#pattern : null];
      if (picked !== row.classList.contains("picked")) {
        row.classList.toggle("picked", picked);
        row.lastChild.setAttribute("aria-pressed", picked);
      }
      if (pattern === row.pattern) continue;
      row.pattern = pattern;
      const text = row.querySelector(".text");
      showText(text, oneLine(entry.said.text), entry.said.words, pattern);
      if (entry.said.draft) text.append(" ", element("span", { className: "draft", lang: "en" }, "draft"));
    }
  }

  #build(entry) {
    const { speaker, start } = entry.said;
    const row = fromTemplate("row-template");
    const [label, time] = row.children;
    const continues = speaker === this.choice.entries[entry.place - 1]?.said?.speaker;
    row.dataset.place = entry.place;
    showSpeaker(label, speaker && !continues && oneLine(speaker), entry);
    if (start === null) time.remove();
    else time.textContent = clock(start);
    return row;
  }

  #search(query) {
    const literal = oneLine(query).replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/['’]/g, "['’]");
    const pattern = literal ? new RegExp(literal.replaceAll(" ", "\\s+"), "giu") : null;
    const matches = ({ said }) => said.text.search(pattern) >= 0 || said.speaker?.search(pattern) >= 0;
    this.#pattern = pattern;
    this.#matches = pattern ? this.entries.filter(matches) : [];
    this.#found = new Set(this.#matches);
    this.#matchNumber = 0;
    this.blocks.refresh(this.#matches[0] ?? this.near);
    for (const id of ["found-previous", "found-next"]) byId(id).disabled = !this.#matches.length;
    this.searched(this.#found);
    this.#step(0);
  }

  #step(direction) {
    const count = this.#matches.length;
    this.#matchNumber = count && (this.#matchNumber + direction + count) % count;
    byId("found").value = count ? `${this.#matchNumber + 1} of ${count}` : this.#pattern ? "No matches" : "";
    this.point(this.#matches[this.#matchNumber]);
  }

  /** One line at a time takes the Tab key, and the arrows move between lines. */
  #setTabStop(entry) {
    for (const [row, index] of [[this.#tabStop, -1], [this.#row(entry), 0]]) {
      row?.querySelectorAll("button").forEach((button) => (button.tabIndex = index));
    }
    this.#tabStop = this.#row(entry);
  }

  #onKey(event) {
    const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity }[event.key];
    const row = event.target.closest(".row");
    if (!step || !row) return;
    event.preventDefault();
    const number = this.entries.indexOf(this.choice.entries[row.dataset.place]);
    this.#setTabStop(this.entries[clamp(number + step, 0, this.entries.length - 1)]);
    (this.#tabStop.querySelector(`.${event.target.className}`) ?? this.#tabStop.lastChild).focus();
  }
}
